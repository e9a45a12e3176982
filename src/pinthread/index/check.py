"""Compare this CPU's vector instructions with the portable path."""

import sys

import numpy as np

from pinthread.index.compiling import kernel
from pinthread.index.intrinsics import nibble_sums


def paths_agree() -> bool:
    rng = np.random.default_rng(0)
    for blocks in (4, 16, 256):
        codes = rng.integers(2**32, size=4 * blocks, dtype=np.uint32)
        table = rng.integers(256, size=16 * blocks, dtype=np.uint8)
        if not _agree(codes, table):
            return False
    return True


@kernel
def _agree(codes: np.ndarray, table: np.ndarray) -> bool:
    fast, portable = np.empty(32, np.uint16), np.empty(32, np.uint16)
    nibble_sums(True, codes, table, fast, codes)
    nibble_sums(None, codes, table, portable, codes)
    return bool((fast == portable).all())


if __name__ == "__main__":
    sys.exit(not paths_agree())
