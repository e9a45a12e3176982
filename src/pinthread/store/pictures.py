"""Find pictures and moments of video by how they look."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from pinthread.models import see
from pinthread.store.database import Database
from pinthread.store.passages import VECTOR_TYPE
from pinthread.store.scope import Scope

MOMENTS_PER_FILE = 2
"""A video's key frames are alike, and would fill the list."""


class Pictures:
    """One state of the library."""

    def __init__(self, database: Database) -> None:
        rows = database.execute(
            """SELECT passage_id, content_id, vector
               FROM pictures JOIN passages ON passages.id = passage_id"""
        )
        table = np.fromiter(
            rows, [("id", "i8"), ("content", "i8"), ("vector", f"V{2 * see.DIMENSIONS}")]
        )
        self._ids, self._contents = table["id"].copy(), table["content"].copy()
        packed = table["vector"].copy().view(VECTOR_TYPE).reshape(-1, see.DIMENSIONS)
        self._vectors = packed.astype(np.float32)

    def any_in(self, scope: Scope) -> bool:
        return any(content in scope.copies for content in self._contents.tolist())

    def nearest(self, vector: np.ndarray, scope: Scope) -> Iterator[tuple[int, float]]:
        """Passage ids with their cosines, best first."""
        cosines = np.einsum("ij,j->i", self._vectors, vector)
        taken: Counter[int] = Counter()
        for row in np.argsort(-cosines, kind="stable"):
            content = int(self._contents[row])
            if content in scope.copies and taken[content] < MOMENTS_PER_FILE:
                taken[content] += 1
                yield int(self._ids[row]), float(cosines[row])
