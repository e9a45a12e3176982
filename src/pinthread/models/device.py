"""Where the torch models of this process run."""

from functools import cache


@cache
def device() -> str:
    """The GPU, as "cuda" or "mps", when torch can use one; otherwise "cpu"."""
    import torch

    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"
