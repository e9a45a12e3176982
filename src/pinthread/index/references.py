"""Reference vectors: the fixed directions that stand in for an edge or a query in an angle test."""

from typing import Literal

import numpy as np

Kind = Literal["cross-polytope", "antipodal", "gaussian"]


def reference_vectors(kind: Kind, count: int, dim: int, rng: np.random.Generator) -> np.ndarray:
    """(count, dim). Of unit length, but for "gaussian", which is the baseline (CEOs)."""
    if kind == "gaussian":
        return rng.standard_normal((count, dim), np.float32)
    half = -(-count // 2)
    if kind == "antipodal":
        directions = rng.standard_normal((half, dim))
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    elif kind == "cross-polytope":  # The axes of random orthonormal bases.
        draws = (rng.standard_normal((dim, min(dim, half))) for _ in range(0, half, dim))
        directions = np.concatenate([np.linalg.qr(draw)[0].T for draw in draws])[:half]
    else:
        raise ValueError(f"references must be cross-polytope, antipodal or gaussian, not {kind!r}.")
    return np.concatenate([directions, -directions])[:count].astype(np.float32)
