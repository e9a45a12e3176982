"""Rows of JSON from a file, with errors that say where in the file to look."""

import gzip
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from pinthread.errors import PinthreadError

Model = TypeVar("Model", bound=BaseModel)


def read_bytes(path: Path) -> bytes:
    """The file's content, unpacked if it is gzipped."""
    try:
        data = path.read_bytes()
        return gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise PinthreadError(f"{path} is not a complete gzip file.") from error
    except OSError as error:
        raise PinthreadError(f"Cannot read {path}: {error.strerror}.") from error


def rows(data: bytes, path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield the place and the object of each row of JSON Lines, or of one JSON list."""
    data = data.removeprefix(b"\xef\xbb\xbf")
    if data.lstrip().startswith(b"["):
        unit, values = "item", list(enumerate(_parse(data, path, 1), 1))
    else:
        lines = enumerate(data.split(b"\n"), 1)
        unit, values = "line", [(n, _parse(line, path, n)) for n, line in lines if line.strip()]
    for number, value in values:
        place = f"{path}, {unit} {number}"
        if not isinstance(value, dict):
            raise PinthreadError(f"{place}: expected a JSON object.")
        yield place, value


def validated(model: type[Model], row: dict[str, Any], place: str) -> Model:
    """Check a row against a model. The first fault is reported, in one line."""
    try:
        return model.model_validate(row)
    except ValidationError as error:
        fault = error.errors()[0]
        field = ".".join(map(str, fault["loc"]))
        cause = "is missing" if fault["type"] == "missing" else f"is wrong: {fault['msg']}"
        raise PinthreadError(f'{place}: "{field}" {cause}.') from error


def _parse(data: bytes, path: Path, first_line: int) -> Any:
    try:
        return json.loads(data.decode())
    except UnicodeDecodeError as error:
        line = first_line + data.count(b"\n", 0, error.start)
        raise PinthreadError(f"{path}, line {line}: not UTF-8 text.") from error
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise PinthreadError(f"{path}, line {line}: not valid JSON ({error.msg}).") from error
