"""How kernels are compiled, and how they are spread over threads."""

import os
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit

F = TypeVar("F", bound=Callable[..., Any])

# Sums may be reordered, so that they vectorise. Infinity keeps its meaning.
_OPTIONS: Any = {"nogil": True, "fastmath": {"reassoc", "contract", "nsz"}, "error_model": "numpy"}
INNER_OPTIONS: Any = {"_nrt": False, "forceinline": True}
_SOURCES = zlib.crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))


def kernel(function: F) -> F:
    """An entry point. Numba caches it beside the source or, failing that, in the user's cache."""
    # Numba notices a change only in the kernel's own file. The name is part of its key.
    function.__qualname__ += f"_{_SOURCES:08x}"
    return cast(F, njit(cache=True, **_OPTIONS)(function))


def inner(function: F) -> F:
    """Part of a kernel. It allocates nothing, so arrays pass without reference counting."""
    wrappers: Any = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(F, njit(**INNER_OPTIONS, **wrappers, **_OPTIONS)(function))


def view(function: F) -> F:
    """Returns part of an array, which an `inner` function may not. It is pasted into its caller."""
    return cast(F, njit(inline="always")(function))


def thread_count() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(work: Callable[[slice], object], count: int, threads: int, least: int = 16) -> None:
    """Call `work` on slices that cover `range(count)`, of `least` items or more."""
    size = min(max(least, -(-count // (8 * threads))), 4096)  # Short enough to notice Ctrl-C.
    parts = [slice(start, start + size) for start in range(0, count, size)]
    if threads == 1 or len(parts) <= 1:
        for part in parts:
            work(part)
    else:
        with ThreadPoolExecutor(min(threads, len(parts))) as pool:
            list(pool.map(work, parts))
