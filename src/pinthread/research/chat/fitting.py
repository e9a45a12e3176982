"""Show a model as much as its context holds, and less if a server proves that to be too much."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from pinthread.evidence.runs import Tool
from pinthread.models.chat import Chat, ContextOverflowError, Prompt, Reply
from pinthread.research.tools import Tools
from pinthread.store.search import Found

REFITS = 4

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Request(Generic[T]):
    items: Sequence[T]
    """What to show, the most needed first."""
    prompt: Callable[[Sequence[T]], Prompt]

    def fitting(self, chat: Chat) -> Sequence[T]:
        """The items that fit. At least one, so that a model with no room says so."""

        def overflows(count: int) -> bool:
            return chat.room(self.prompt(self.items[:count])) < 0

        if not overflows(len(self.items)):
            return self.items
        return self.items[: max(1, bisect_left(range(1, len(self.items)), True, key=overflows))]


@dataclass(frozen=True, slots=True)
class Errand:
    """One recorded tool call to a chat model. Each prompt that it sends is a model call."""

    tools: Tools
    chat: Chat
    tool: Tool
    query: str
    given: Iterable[Found] = ()

    def ask(self, prompt: Prompt) -> Reply:
        """The reply to a prompt from which nothing can be left out."""
        [(_, reply)] = self.send([Request([prompt], lambda only: only[0])])
        return reply

    def send(self, requests: Sequence[Request[T]]) -> list[tuple[Sequence[T], Reply]]:
        """For each request, the items that were shown, and the reply."""
        return self._fitted(lambda: [(each, each.fitting(self.chat)) for each in requests])

    def send_in_parts(self, request: Request[T]) -> list[tuple[Sequence[T], Reply]]:
        """Show every item, in as many prompts as that takes."""

        def parts() -> list[tuple[Request[T], Sequence[T]]]:
            found, left = [], request.items
            while left:
                found.append(Request(left, request.prompt).fitting(self.chat))
                left = left[len(found[-1]) :]
            return [(request, part) for part in found]

        return self._fitted(parts)

    def _fitted(
        self, fit: Callable[[], list[tuple[Request[T], Sequence[T]]]]
    ) -> list[tuple[Sequence[T], Reply]]:
        with self.tools.call(self.tool, self.query, dict.fromkeys(self.given)) as call:
            call.model_calls, refits = 0, 0
            while True:
                fitted = fit()
                call.model_calls += len(fitted)
                try:
                    replies = self.chat.reply([request.prompt(shown) for request, shown in fitted])
                except ContextOverflowError:
                    refits += 1
                    if refits > REFITS:
                        raise
                else:
                    call.result = "\n".join(reply.text for reply in replies)
                    return [(s, reply) for (_, s), reply in zip(fitted, replies, strict=True)]
