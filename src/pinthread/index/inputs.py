"""Check and convert what callers pass, before anything is changed."""

from collections.abc import Iterator, Set
from typing import Any

import numpy as np

from pinthread.index.sketches import MAX_LENGTH, NOT_FINITE, ZERO

FLOAT32 = np.dtype(np.float32)
_INTEGER = int | np.integer
FAULTS = {
    NOT_FINITE: f"A vector has NaN or infinity in it, or is longer than {MAX_LENGTH:g}.",
    ZERO: "A vector is all zeros, and so has no cosine with anything.",
}


def as_vectors(given: Any, dim: int | None) -> np.ndarray:
    """float32 (n, dim) in C order. One vector alone becomes one row."""
    array = np.asarray(given)
    if array.dtype is FLOAT32 and array.ndim == 2 and array.shape[1] == dim and array.flags.carray:
        return array
    if array.dtype.kind not in "fiub":
        raise ValueError(f"Vectors must be real numbers, not {array.dtype}.")
    if array.ndim not in (1, 2) or array.shape[-1] != (dim or array.shape[-1] or 1):
        raise ValueError(f"Vectors must have the shape (n, {dim or 'dim'}), not {array.shape}.")
    with np.errstate(over="ignore"):  # What overflows is refused later, as infinite.
        array = np.array(array, np.float32, order="C")
    return array if array.ndim == 2 else array[np.newaxis]


def as_ids(given: Any) -> np.ndarray:
    """int64 (n,), from one id or any collection of them."""
    array = np.atleast_1d(list(given) if isinstance(given, Set | Iterator) else given)
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise ValueError(f"Ids must be a flat list of integers, not {array.dtype} {array.shape}.")
    ids = array.astype(np.int64)
    if (ids < 0).any():
        raise ValueError(f"Ids must be from 0 to 2**63 - 1, not {array[ids < 0][0]}.")
    return ids


def positive(name: str, value: Any) -> int:
    if not isinstance(value, _INTEGER) or value < 1:
        raise ValueError(f"{name} must be a whole number of at least 1, not {value!r}.")
    return int(value)
