"""Dataclasses to JSON values, and back."""

from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

T = TypeVar("T")


class Plain:
    """Base of the dataclasses that users see, in Python and as `--json` output."""

    __slots__ = ()

    def to_dict(self) -> dict[str, Any]:
        """Return only what JSON can hold, so the result equals its own round trip."""
        return {field.name: _plain(getattr(self, field.name)) for field in fields(self)}  # type: ignore[arg-type]


def from_plain(kind: type[T], value: dict[str, Any]) -> T:
    """The inverse of `to_dict`."""
    from pydantic import TypeAdapter

    return TypeAdapter(kind).validate_python(value)


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return value.to_dict()  # type: ignore[union-attr]
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value
