"""A server's context window. Its tokenizer is out of reach, so sizes are estimated and learnt."""

import math
import re
from dataclasses import dataclass

from pinthread.models.chat.protocol import ASSUMED_CONTEXT_TOKENS, Prompt

TOKENS_PER_MESSAGE = 6
SMALLEST_CONTEXT_TOKENS = 500
"""A smaller count of prompt tokens is no truncation: some servers leave cached ones out."""

# About one token each, and rather too many than too few.
_PIECE = re.compile(r"[A-Za-z]{1,6}|\S")
_OVERFLOW = re.compile(
    r"context[ _](?:length|size|window|limit)|max.model.len|n_ctx|too many tokens"
    r"|(?:prompt|input|request) is too long|maximum (?:number of|model) (?:tokens|length)",
    re.I,
)
_LIMIT = re.compile(r"(?:context length is|context size \(|takes at most|n_ctx\W+) ?(\d{3,})", re.I)


def is_overflow(complaint: str) -> bool:
    return bool(_OVERFLOW.search(complaint))


@dataclass
class Window:
    tokens: int = ASSUMED_CONTEXT_TOKENS
    is_assumed: bool = True
    scale: float = 1
    """The most by which the server's count has exceeded the estimate."""

    def size(self, prompt: Prompt) -> int:
        """The prompt's tokens, estimated."""
        return math.ceil(self.scale * _pieces(prompt))

    def refused(self, prompt: Prompt, reply_tokens: int, complaint: str) -> None:
        """Learn from a server that rejected the prompt as too long."""
        needed = self.size(prompt) + reply_tokens
        told = _LIMIT.search(complaint)
        self._shrink(int(told[1]) if told and int(told[1]) < needed else needed * 3 // 4)

    def held(self, prompt: Prompt, counted: int, written: int | None) -> bool:
        """Learn from the usage: whether the server took in all of the prompt, and had room left.

        `counted` are the prompt's tokens. `written` are the reply's, if it stopped short.
        """
        if written is not None:
            self._shrink(counted + written)
            return False
        if counted < SMALLEST_CONTEXT_TOKENS:
            return True
        # Every word takes a token at least, and a context is nearly always a power of two.
        words = sum(len(message.content.split()) for message in prompt.messages)
        is_full = counted >= 1024 and counted.bit_count() == 1 and counted < self.size(prompt)
        if counted < 0.9 * words or (is_full and self.is_assumed):
            self._shrink(max(counted, self.size(prompt) // 2))
            return False
        self.scale = max(self.scale, counted / _pieces(prompt))
        return True

    def _shrink(self, tokens: int) -> None:
        self.tokens, self.is_assumed = min(self.tokens, tokens), False


def _pieces(prompt: Prompt) -> int:
    return sum(len(_PIECE.findall(each.content)) + TOKENS_PER_MESSAGE for each in prompt.messages)
