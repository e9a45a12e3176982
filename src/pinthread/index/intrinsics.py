"""The few operations that LLVM does not find by itself, written as its IR.

Each takes one-dimensional contiguous arrays, and sees only their bytes. All but `nibble_sums` are
in generic vector types, which LLVM lowers for any CPU.

Those that take `ahead` prefetch a line of it for each line that they read. A CPU drops some of the
prefetches that come in a burst, and at this pace scattered rows arrive half as fast again.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import overload

from pinthread.index.compiling import INNER_OPTIONS
from pinthread.index.instructions import target_path

# Callers pass no typing context, so the decorated function has another signature.
intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic

I8, I16, I32, I64, F32 = *map(ir.IntType, (8, 16, 32, 64)), ir.FloatType()

# A byte shuffle looks up every byte of a register in a table of 16, one table to each 16 bytes.
SHUFFLES = {
    "avx512": (64, "llvm.x86.avx512.pshuf.b.512"),
    "avx2": (32, "llvm.x86.avx2.pshuf.b"),
    "neon": (16, "llvm.aarch64.neon.tbl1.v16i8"),
}


class _Emitter:
    """An IR builder with the arguments of one call, and shorthand for vectors."""

    def __init__(self, context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        self.ir = builder
        self.arguments = [
            context.make_array(kind)(context, builder, value)
            if isinstance(kind, types.Array)
            else value
            for kind, value in zip(signature.args, arguments, strict=True)
        ]

    def at(self, array: Any, offset: Any, kind: Any) -> Any:
        """A pointer to `kind`, `offset` bytes into the array."""
        offset = I64(offset) if isinstance(offset, int) else offset
        start = self.ir.bitcast(array.data, I8.as_pointer())
        return self.ir.bitcast(self.ir.gep(start, [offset]), kind.as_pointer())

    def load(self, array: Any, offset: Any, element: Any, count: int) -> Any:
        return self.ir.load(self.at(array, offset, ir.VectorType(element, count)), align=1)

    def each_chunk(self, array: Any, width: int) -> Any:
        """A loop over the array's bytes, `width` at a time."""
        size = self.ir.mul(array.nitems, array.itemsize)
        return cgutils.for_range_slice(self.ir, I64(0), size, I64(width))

    def prefetch(self, array: Any, offset: Any) -> None:
        line = self.at(array, offset, I8)
        self.call("llvm.prefetch.p0", ir.VoidType(), line, I32(0), I32(3), I32(1))

    def total(self, element: Any, count: int) -> Any:
        return cgutils.alloca_once_value(self.ir, ir.VectorType(element, count)(None))

    def add_to(self, total: Any, value: Any) -> None:
        self.ir.store(self.ir.add(self.ir.load(total), value), total)

    def pick(self, first: Any, lanes: Any, second: Any = None) -> Any:
        lanes = list(lanes)
        return self.ir.shuffle_vector(first, second or first, ir.VectorType(I32, len(lanes))(lanes))

    def weave(self, first: Any, second: Any) -> Any:
        """A lane from each in turn."""
        size = first.type.count
        return self.pick(first, (lane + side for lane in range(size) for side in (0, size)), second)

    def spread(self, scalar: Any, count: int) -> Any:
        single = self.ir.insert_element(ir.VectorType(scalar.type, 1)(None), scalar, I32(0))
        return self.pick(single, [0] * count)

    def fold(self, vector: Any, count: int) -> Any:
        """Add the vector's halves until `count` lanes are left."""
        while (size := vector.type.count) > count:
            halves = (self.pick(vector, range(a, a + size // 2)) for a in (0, size // 2))
            vector = self.ir.add(*halves)
        return vector

    def call(self, name: str, result: Any, *arguments: Any) -> Any:
        kind = ir.FunctionType(result, [argument.type for argument in arguments])
        return self.ir.call(cgutils.get_or_insert_function(self.ir.module, kind, name), arguments)


@intrinsic
def borrowed(_: Any, fields: Any) -> Any:
    """The same tuple, with arrays that count no references. The caller keeps them alive.

    Otherwise each view of a shared array is an atomic write to one line, which threads fight over.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = arguments[0]
        for place, kind in enumerate(fields):
            if isinstance(kind, types.Array):
                array = context.make_array(kind)(
                    context, builder, builder.extract_value(result, place)
                )
                array.meminfo = array.meminfo.type(None)
                result = builder.insert_value(result, array._getvalue(), place)
        return result

    return fields(fields), emit


@intrinsic
def prefetch(_: Any, array: Any) -> Any:
    """Start loading the array into the cache, and do not wait."""

    def emit(*call: Any) -> None:
        e = _Emitter(*call)
        with e.each_chunk(e.arguments[0], 64) as (offset, _):
            e.prefetch(e.arguments[0], offset)

    return types.void(array), emit


@intrinsic
def shift_up(_: Any, array: Any) -> Any:
    """array[1:] = array[:-1], in place."""

    def emit(*call: Any) -> None:
        e = _Emitter(*call)
        [array] = e.arguments
        count = e.ir.sub(array.nitems, I64(1))
        cgutils.raw_memmove(e.ir, e.ir.gep(array.data, [I64(1)]), array.data, count, array.itemsize)

    return types.void(array), emit


@intrinsic
def byte_distance(_: Any, x: Any, y: Any, ahead: Any) -> Any:
    """The squared distance between two int8 vectors, over the length of x, a multiple of 32."""

    def emit(*call: Any) -> Any:
        e = _Emitter(*call)
        words, longs = ir.VectorType(I16, 16), ir.VectorType(I32, 16)
        total = e.total(I32, 8)
        with e.each_chunk(e.arguments[0], 32) as (offset, _):
            a, b = (e.load(array, offset, I8, 32) for array in e.arguments[:2])
            e.prefetch(e.arguments[2], offset)
            above = e.ir.icmp_signed(">", a, b)
            gaps = e.ir.bitcast(e.ir.sub(e.ir.select(above, a, b), e.ir.select(above, b, a)), words)
            for half in (e.ir.and_(gaps, words(255)), e.ir.lshr(gaps, words(8))):
                wide = e.ir.sext(half, longs)
                squares = e.ir.mul(wide, wide)
                # Even plus odd lanes is the pattern that becomes one multiply-and-add instruction.
                e.add_to(total, e.ir.add(*(e.pick(squares, range(odd, 16, 2)) for odd in (0, 1))))
        return e.ir.uitofp(e.ir.extract_element(e.fold(e.ir.load(total), 1), I32(0)), F32)

    return types.float32(x, y, ahead), emit


@intrinsic
def mix_quarters(_: Any, x: Any, signs: Any, y: Any) -> Any:
    """y[4i : 4i + 4] is the Hadamard transform of item i from each quarter of x * signs."""

    def emit(*call: Any) -> None:
        e = _Emitter(*call)
        x, signs, y = e.arguments
        quarter = x.nitems  # In bytes, as a float has four.
        with cgutils.for_range_slice(e.ir, I64(0), quarter, I64(32)) as (offset, _):
            starts = (e.ir.add(offset, e.ir.mul(quarter, I64(part))) for part in range(4))
            a, b, c, d = (e.ir.fmul(e.load(x, s, F32, 8), e.load(signs, s, F32, 8)) for s in starts)
            left, right = (e.weave(e.ir.fadd(p, q), e.ir.fsub(p, q)) for p, q in ((a, b), (c, d)))
            mixed = e.weave(e.ir.fadd(left, right), e.ir.fsub(left, right))
            e.ir.store(mixed, e.at(y, e.ir.mul(offset, I64(4)), mixed.type), align=1)

    return types.void(x, signs, y), emit


@intrinsic
def edge_estimates(_: Any, terms: Any, sums: Any, out: Any, zero: Any, gain: Any) -> Any:
    """out = a - b * (sums - zero) * gain, for 32 edges.

    `terms` is a and then b in bfloat16, which is the upper half of a float32. `sums` is uint16.
    """

    def emit(*call: Any) -> None:
        e = _Emitter(*call)
        terms, sums, out, *scalars = e.arguments
        zero, gain = (e.spread(scalar, 32) for scalar in scalars)
        longs, floats = ir.VectorType(I32, 32), ir.VectorType(F32, 32)
        a, b = (
            e.ir.bitcast(e.ir.shl(e.ir.zext(e.load(terms, at, I16, 32), longs), longs(16)), floats)
            for at in (0, 64)
        )
        t = e.ir.fmul(e.ir.fsub(e.ir.uitofp(e.load(sums, 0, I16, 32), floats), zero), gain)
        e.ir.store(e.ir.fsub(a, e.ir.fmul(b, t)), e.at(out, 0, floats), align=1)

    return types.void(terms, sums, out, types.float32, types.float32), emit


@intrinsic
def bits_below(_: Any, values: Any, limit: Any) -> Any:
    """Bit i says whether values[i] < limit, for 32 floats."""

    def emit(*call: Any) -> Any:
        e = _Emitter(*call)
        values, limit = e.arguments
        below = e.ir.fcmp_ordered("<", e.load(values, 0, F32, 32), e.spread(limit, 32))
        return e.ir.zext(e.ir.bitcast(below, I32), I64)

    return types.int64(values, types.float32), emit


@intrinsic
def bit_count(_: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, given: builder.ctpop(*given)


def nibble_sums(
    native: bool | None, codes: np.ndarray, table: np.ndarray, sums: np.ndarray, ahead: np.ndarray
) -> None:
    """sums[edge] = Σ over blocks of table[block, code of that edge in that block].

    A block has 16 bytes of each. Byte i of its codes holds edge i in its low half, and edge i + 16
    in its high half. This is the portable path; compiled with `native`, it is `_shuffled_sums`.
    """
    prefetch(ahead)
    sums[:] = 0
    for block in range(0, len(table), 16):
        for i in range(16):
            code = codes[(block + i) >> 2] >> (8 * (i & 3))  # The codes come as uint32.
            sums[i] += table[block + (code & 15)]
            sums[i + 16] += table[block + ((code >> 4) & 15)]


@overload(nibble_sums, strict=False, jit_options=INNER_OPTIONS)
def _choose_path(native: Any, codes: Any, table: Any, sums: Any, ahead: Any) -> Any:
    if isinstance(native, types.NoneType):
        return nibble_sums
    return lambda native, codes, table, sums, ahead: _shuffled_sums(codes, table, sums, ahead)


@intrinsic
def _shuffled_sums(_: Any, codes: Any, table: Any, sums: Any, ahead: Any) -> Any:
    def emit(*call: Any) -> None:
        e = _Emitter(*call)
        codes, table, sums, ahead = e.arguments
        width, shuffle = SHUFFLES[target_path()]
        octets, words = ir.VectorType(I8, width), ir.VectorType(I16, width // 2)
        # Widening bytes is slow, so each pair is added as one word, and its high byte again by
        # itself. The low bytes' sum is then the difference, even if the words have wrapped.
        totals = [[e.total(I16, width // 2) for _ in ("pairs", "high")] for _ in range(2)]
        with e.each_chunk(table, width) as (offset, _):
            packed, entries = (e.load(array, offset, I8, width) for array in (codes, table))
            e.prefetch(ahead, offset)
            halves = e.ir.and_(packed, octets(15)), e.ir.lshr(packed, octets(4))
            for half, (pairs, high) in zip(halves, totals, strict=True):
                found = e.ir.bitcast(e.call(shuffle, octets, entries, half), words)
                e.add_to(pairs, found)
                e.add_to(high, e.ir.lshr(found, words(8)))
        for offset, (pairs, high) in zip((0, 32), totals, strict=True):
            odd = e.ir.load(high)
            even = e.ir.sub(e.ir.load(pairs), e.ir.shl(odd, words(8)))
            edges = e.weave(e.fold(even, 8), e.fold(odd, 8))
            e.ir.store(edges, e.at(sums, offset, edges.type), align=1)

    return types.void(codes, table, sums, ahead), emit
