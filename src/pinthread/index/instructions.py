"""Which vector instructions the compiled code will use.

The choice follows Numba's target, which is part of its cache key. So `NUMBA_CPU_NAME=haswell` with
an empty `NUMBA_CPU_FEATURES` gives AVX2, and `NUMBA_CPU_NAME=generic` the portable path.
"""

import subprocess
import sys
import warnings
from functools import cache
from pathlib import Path
from typing import Any

from numba import TypingError, types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from pinthread.index.compiling import kernel

UNTRIED = ("avx512", "neon")
"""Paths that we have never run. Each must first agree with the portable one."""

# A target given by name alone lists no features.
_AVX2_NAMES = ("haswell", "broadwell", "skylake", "alderlake", "znver", "x86-64-v3")
_AVX512_NAMES = ("skylake-avx512", "icelake", "sapphirerapids", "znver4", "znver5", "x86-64-v4")


@cache
def target_path() -> str:
    """The best of "avx512", "avx2", "neon" and "portable" for Numba's target."""
    triple, name, features = cpu_target.target_context.codegen().magic_tuple()
    if triple.startswith(("aarch64", "arm64")):
        return "neon"
    if "+avx512bw" in features or (not features and name.startswith(_AVX512_NAMES)):
        return "avx512"
    if "+avx2" in features or (not features and name.startswith(_AVX2_NAMES)):
        return "avx2"
    return "portable"


@cache
def native() -> bool | None:
    """True to use the target's path, None for the portable one.

    The two differ in type, so Numba compiles and caches a kernel for each.
    """
    path = target_path()
    if path == "portable":
        return None
    if path in UNTRIED and not _has_passed():
        warnings.warn(f"The {path} path failed its check; using the portable one.", stacklevel=2)
        return None
    return True


def _has_passed() -> bool:
    """A pass is remembered as compiled code, so it lasts as long as the kernels that it covers."""
    try:
        return bool(_remembered())
    except TypingError:
        return False


@kernel
def _remembered() -> bool:
    return _check_while_compiling()  # type: ignore[call-arg]


@intrinsic
def _check_while_compiling(_: Any) -> Any:
    if passes_check():
        return types.boolean(), lambda *_: cgutils.true_bit
    return None


def passes_check() -> bool:
    """Compare the paths in another process, since a bad instruction kills the one that runs it."""
    command = [sys.executable, "-m", "pinthread.index.check"]
    package_parent = Path(__file__).parents[2]  # `-m` looks here, however we were imported.
    return subprocess.run(command, cwd=package_parent, capture_output=True).returncode == 0
