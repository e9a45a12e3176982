"""A graph as one pointer. Numba takes 6 µs to unpack the tuple, which is a third of a search."""

from typing import Any

from numba import types
from numba.experimental import structref

from pinthread.index.compiling import kernel
from pinthread.index.graph import Graph


@structref.register
class _HandleType(types.StructRef):
    pass


class Handle(structref.StructRefProxy):
    """Kernels read its `graph`, which it keeps alive."""

    graph: Any


structref.define_proxy(Handle, _HandleType, ["graph"])


@kernel
def handle_of(graph: Graph) -> Handle:
    return Handle(graph)
