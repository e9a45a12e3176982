"""Exact nearest neighbours among a library's vectors."""

from dataclasses import dataclass

import numpy as np

from pinthread.models.embed import DIMENSIONS, Space, embed_query
from pinthread.store.database import Database
from pinthread.store.passages import VECTOR_TYPE

BATCH_ROWS = 4096


@dataclass(frozen=True, slots=True)
class Vectors:
    """Every vector in memory. All arrays have one row for each passage, in order of id."""

    passage_ids: np.ndarray
    content_ids: np.ndarray
    spaces: np.ndarray
    matrix: np.ndarray

    @classmethod
    def load(cls, database: Database) -> "Vectors":
        cursor = database.execute(
            """SELECT passage_id, content_id, space, vector
               FROM vectors JOIN passages ON passages.id = passage_id ORDER BY passage_id"""
        )
        keys = [np.empty((0, 3), np.int64)]
        blocks = [np.empty((0, DIMENSIONS), VECTOR_TYPE)]
        while rows := cursor.fetchmany(BATCH_ROWS):
            keys.append(np.array([row[:3] for row in rows], np.int64))
            packed = b"".join(row[3] for row in rows)
            blocks.append(np.frombuffer(packed, VECTOR_TYPE).reshape(-1, DIMENSIONS))
        passage_ids, content_ids, spaces = np.concatenate(keys).T
        return cls(passage_ids, content_ids, spaces, np.concatenate(blocks, dtype=np.float32))

    def nearest(self, query: str, allowed: np.ndarray, limit: int) -> dict[int, float]:
        """Cosines by passage id, best first, among the rows where `allowed` is true."""
        cosines = np.full(len(allowed), -np.inf, np.float32)
        for space in Space:
            # A space with nothing in scope costs nothing: its model is not even downloaded.
            if (rows := allowed & (self.spaces == space)).any():
                # `einsum` stays on this thread. BLAS would leave threads spinning on the cores
                # that the reranker needs next.
                products = np.einsum("ij,j->i", self.matrix, embed_query(query, space))
                cosines[rows] = products[rows]
        limit = min(limit, int(allowed.sum()))
        best = np.argpartition(-cosines, limit - 1)[:limit] if limit else np.empty(0, int)
        best = best[np.lexsort((best, -cosines[best]))]
        return dict(zip(self.passage_ids[best].tolist(), cosines[best].tolist(), strict=True))
