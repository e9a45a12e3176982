"""A streamed reply, put together. The client hands on whatever JSON a server sends."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from pinthread.models.chat.reasoning import Completion


class _Wire(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class _Part(_Wire):
    type: str
    text: str = ""


class _Delta(_Wire):
    content: str | list[_Part] | None = None
    reasoning: Any = None
    reasoning_content: Any = None


class _Choice(_Wire):
    delta: _Delta | None = None
    finish_reason: str | None = None


class _Details(_Wire):
    reasoning_tokens: int | None = None


class Usage(_Wire):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    completion_tokens_details: _Details | None = None


class _Chunk(_Wire):
    choices: list[_Choice] | None = None
    usage: Usage | None = None


@dataclass(frozen=True, slots=True)
class Streamed:
    completion: Completion
    finish_reason: str
    usage: Usage


def gathered(chunks: Iterable[object]) -> Streamed:
    """Raises ValueError for a stream that is malformed, or that ends before its reply does."""
    text, reasoned, finish_reason, usage = "", False, None, Usage()
    for sent in chunks:
        try:
            chunk = _Chunk.model_validate(sent)
        except ValidationError:
            raise ValueError("its JSON is no chat completion") from None
        usage = chunk.usage or usage
        for choice in chunk.choices or ():
            finish_reason = choice.finish_reason or finish_reason
            delta = choice.delta or _Delta()
            reasoned |= bool(delta.reasoning or delta.reasoning_content)
            if isinstance(delta.content, list):
                text += "".join(part.text for part in delta.content if part.type == "text")
                reasoned |= any(part.type == "thinking" for part in delta.content)
            else:
                text += delta.content or ""
    if not finish_reason:
        raise ValueError("the stream ended before the reply did")
    reasoned |= bool((usage.completion_tokens_details or _Details()).reasoning_tokens)
    # JSON can spell half of a character, which nothing could store or print.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return Streamed(Completion(text, finish_reason == "length", reasoned), finish_reason, usage)
