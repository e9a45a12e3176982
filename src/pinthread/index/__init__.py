"""Approximate nearest neighbours, on NumPy and Numba alone.

Follows Lu, Xiao and Ishikawa, "Probabilistic Kernel Function for Fast Angle Testing" (ICLR 2026):
their KS2 test routes the graph search of `Index`, and their KS1 test is `ProjectionIndex`.
"""

from pinthread.index.index import Index
from pinthread.index.projections import ProjectionIndex
from pinthread.index.storage import IndexFileError

__all__ = ["Index", "IndexFileError", "ProjectionIndex"]
