"""NumPy arrays of bools, integers and float64, laid out as NumPy has them. See also `prelude/ndarrays/`."""

from collections.abc import Callable, Hashable, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from fewest.compiler.core.bits import Reader, Writer
from fewest.compiler.core.builder import Builder
from fewest.compiler.core.registry import describes, inlined, primitive, union_primitive
from fewest.compiler.core.values import NONE, POINTER, Consumer, Puller, Type, Value, const
from fewest.compiler.ir.function import HEADER
from fewest.compiler.ir.runtime import SMALL_BITS, Cause
from fewest.compiler.loading.libraries import array_address, array_bytes, array_from
from fewest.compiler.types import objects
from fewest.compiler.types.containers import LASTING, ReferenceType
from fewest.compiler.types.iterators import iterator
from fewest.compiler.types.numeric.integers import INT, SMALL, boolean, index, small
from fewest.compiler.types.numeric.numbers import unsupported_unless
from fewest.compiler.types.numeric.scalars import SCALARS, cast, scalar_type
from fewest.compiler.types.protocols import counting_puller, iterate
from fewest.compiler.types.sequences import spans
from fewest.compiler.types.sequences.lists import wrapped_position
from fewest.compiler.types.sequences.shuffled import collect
from fewest.compiler.types.sequences.tuples import TupleType, items_of, tuple_of
from fewest.compiler.types.survey import Survey

MOST_AXES = 4
OF_CONSTANTS = "@array.header"
SMALL_WHOLE, MOST_SUMMED = 2.0**20, 4096  # so many such numbers, or their squares, add up exactly in any order
Array = Any


class Axis(NamedTuple):
    size: str
    stride: str  # in bytes


class ArrayType(ReferenceType):
    """A header that all views of the same memory share, where the first item is, and the axes.

    The header says whether the memory is frozen, and whether it is sure to be laid out as NumPy's would be.
    One with no axes is a cell: the place of an item, which the user's code never sees.
    """

    cls = np.ndarray
    # An outside array is never written to, and a header stands for memory, not for one object.
    carried_in, carried_back, identity = Type.carried_in, Type.carried_back, Type.identity

    def __init__(self, scalar: Any, ndim: int) -> None:
        super().__init__(scalar, ndim)
        self.scalar, self.ndim, self.itemsize = scalar, ndim, np.dtype(scalar).itemsize
        self.leaves = ("ptr", "ptr", *["i64"] * (2 * ndim))
        self.is_copied_exactly = scalar is not np.float64 or ndim == 1

    @property
    def family(self) -> Hashable:
        return self

    def parts(self, b: Builder) -> Sequence[Type]:
        return (scalar_type(self.scalar),)

    def is_canonical(self, b: Builder) -> bool:
        return False

    def new(self, b: Builder, sizes: Sequence[str]) -> Value:
        axes, total = _in_rows(b, self, sizes)
        for number in (*sizes, *(stride for _, stride in axes), total):
            b.guard(b.emit(f"icmp ult i64 {number}, {1 << SMALL_BITS - 1}"), Cause.LIMIT)
        header = b.allocate(b.emit(f"add i64 {total}, 16"))
        b.store(("i64", "i64"), ["0", str(int(self.ndim == 1))], header, HEADER)
        return view(Value(self, (header,)), b.offset(header, 16), axes)

    def literal(self, b: Builder, obj: Any) -> Value:
        """NumPy's own memory."""

        def find_data(b: Builder) -> Value:
            address = objects.as_i64(b, objects.call(b, const(array_address), [const(obj)]))
            return Value(POINTER, (b.emit(f"inttoptr i64 {address} to ptr"),))

        b.declarations.add(f"{OF_CONSTANTS} = internal global [2 x i64] [i64 {LASTING}, i64 1]")
        data = b.unit.precomputed(b, (array_address, const(obj).type), find_data).reg
        axes = [Axis(str(size), str(stride)) for size, stride in zip(obj.shape, obj.strides, strict=True)]
        return view(Value(self, (OF_CONSTANTS,)), data, axes)

    def require_exact_copy(self, b: Builder, value: Value) -> None:
        """NumPy adds up floats in the order in which they lie."""
        b.run(_require_sure_or_whole, boolean(_is_sure(b, value)), value)

    def box(self, b: Builder, value: Value) -> str:
        start, size = memory(b, value)
        data = objects.wrap(objects.new(b, "PyByteArray_FromStringAndSize", f"ptr {start}", f"i64 {size}"))
        strides = tuple_of([Value(INT, (axis.stride,)) for axis in axes_of(value)])
        return objects.call(b, const(array_from), [data, const(self.scalar), shape_of(b, value), strides])

    def unbox(self, b: Builder, pointer: str) -> Value:
        def numbers(name: str) -> Sequence[str]:
            found = objects.call(b, const(getattr), [objects.wrap(pointer), const(name)])
            return objects.unbox(b, found, TupleType(tuple, (INT,) * self.ndim)).regs

        data = objects.call(b, const(array_bytes), [objects.wrap(pointer), const(self.scalar)])
        b.expect(b.emit(f"icmp ne ptr {data}, {objects.box(b, NONE)}"))
        made = self.new(b, numbers("shape"))
        b.move(made.regs[1], objects.api(b, "ptr", "PyBytes_AsString", f"ptr {data}"), _size_in_bytes(b, made))
        _note_if_sure(b, made, _has_strides(b, made, numbers("strides")))
        return made

    def pack(self, b: Builder, value: Value, bits: Writer) -> None:
        for number, (size, _) in enumerate(axes_of(value)):
            bits.part(number).put(size)
        items = collect(b, flat(b, value))
        items.type.pack(b, items, bits)

    def unpack(self, b: Builder, bits: Reader) -> Value:
        shape = tuple_of([small(bits.part(number).take()) for number in range(self.ndim)])
        return built(b, const(self.scalar), shape, spans.SpanType(tuple, scalar_type(self.scalar)).unpack(b, bits))

    def rebuilt(self, b: Builder, value: Value, change: Callable[[Value], Value]) -> Value:
        return copy_of(b, value)

    def count(self, b: Builder, value: Value) -> Value:
        return items_of(shape_of(b, value))[0]

    def puller(self, b: Builder, value: Value) -> Puller:
        return counting_puller(b, lambda: value.regs[2], lambda position: read(b, _row(b, value, position)))


@describes(np.ndarray)
def _describe(survey: Survey, arrays: Sequence[Any]) -> Type | None:
    (dtype, ndim), *others = {(array.dtype, array.ndim) for array in arrays}
    is_known = type(arrays[0]) is np.ndarray and dtype.isnative and dtype.type in SCALARS and 0 < ndim <= MOST_AXES
    return ArrayType(dtype.type, ndim) if is_known and not others else None


def form_of(value: Value) -> ArrayType:
    assert isinstance(value.type, ArrayType)
    return value.type


def is_array(value: Value) -> bool:
    return value.cls is np.ndarray


def axes_of(array: Value) -> list[Axis]:
    return [*map(Axis, array.regs[2::2], array.regs[3::2])]


def view(array: Value, data: str, axes: Sequence[Axis]) -> Value:
    return Value(ArrayType(form_of(array).scalar, len(axes)), (array.reg, data, *chain.from_iterable(axes)))


def _row(b: Builder, array: Value, position: str) -> Value:
    (_, stride), *rest = axes_of(array)
    return view(array, b.offset(array.regs[1], b.emit(f"mul i64 {position}, {stride}")), rest)


def _in_rows(b: Builder, type_: ArrayType, sizes: Sequence[str]) -> tuple[list[Axis], str]:
    """The axes of items that lie side by side, row by row, and the bytes that they take."""
    strides = [str(type_.itemsize)]
    for size in reversed(sizes):
        strides.insert(0, b.emit(f"mul i64 {strides[0]}, {size}"))
    return [*map(Axis, sizes, strides[1:])], strides[0]


def _size_in_bytes(b: Builder, array: Value) -> str:
    return _in_rows(b, form_of(array), array.regs[2::2])[1]


def _sizes(b: Builder, shape: Value) -> list[str]:
    row = spans.sequence(b, shape)
    return [index(b, spans.item_at(b, row, str(axis))) for axis in range(int(spans.length(b, row)))]


def _has_strides(b: Builder, array: Value, strides: Sequence[str]) -> str:
    pairs = zip(axes_of(array), strides, strict=True)
    return b.all_of(*(b.emit(f"icmp eq i64 {axis.stride}, {stride}") for axis, stride in pairs))


def _is_in_rows(b: Builder, array: Value) -> str:
    axes, _ = _in_rows(b, form_of(array), array.regs[2::2])
    return _has_strides(b, array, [axis.stride for axis in axes])


def _is_sure(b: Builder, array: Value) -> str:
    return b.emit(f"icmp ne i64 {b.load(('i64',), b.offset(array.reg, 8), HEADER)[0]}, 0")


def _note_if_sure(b: Builder, array: Value, bit: str) -> None:
    if form_of(array).ndim > 1:
        b.store(("i64",), [b.resize(bit, 1, 64, signed=False)], b.offset(array.reg, 8), HEADER)


@inlined
def _require_sure_or_whole(is_sure: bool, array: Array) -> None:
    unsupported_unless(is_sure or adds_exactly(array))


@inlined
def adds_exactly(array: Array) -> bool:
    return array.size <= MOST_SUMMED and all(abs(item) < SMALL_WHOLE and item == int(item) for item in flat(array))


def memory(b: Builder, array: Value) -> tuple[str, str]:
    """Its items side by side, and the number of their bytes."""
    start = b.slot("ptr", array.regs[1])
    is_scattered = b.negated(_is_in_rows(b, array))
    b.when(is_scattered, lambda: b.do(f"store ptr {copy_of(b, array).regs[1]}, ptr {start}"))
    return b.emit(f"load ptr, ptr {start}"), _size_in_bytes(b, array)


@primitive
def shape_of(b: Builder, array: Value) -> Value:
    return tuple_of([const(int(size)) if size.isdigit() else Value(SMALL, (size,)) for size, _ in axes_of(array)])


@primitive
def scalar_of(b: Builder, array: Value) -> Value:
    return const(form_of(array).scalar)


@primitive
def read(b: Builder, array: Value) -> Value:
    """The item in a cell. Any other array is itself."""
    if form_of(array).ndim:
        return array
    item, bits = scalar_type(form_of(array).scalar), 8 * form_of(array).itemsize
    if item.cls is np.float64:
        register = b.emit(f"load double, ptr {array.regs[1]}, align 1")
        b.guard(b.emit(f"fcmp ord double {register}, 0.0"), Cause.UNSUPPORTED)
        return Value(item, (register,))
    register = b.emit(f"load i{bits}, ptr {array.regs[1]}, align 1")
    if item.cls is np.bool_:
        return Value(item, (b.emit(f"icmp ne i8 {register}, 0"),))
    is_signed = issubclass(item.cls, np.signedinteger)
    if bits == 64 and not is_signed:
        b.guard(b.emit(f"icmp sge i64 {register}, 0"), Cause.UNSUPPORTED)
    return Value(item, (b.resize(register, bits, 64, signed=is_signed),))


@union_primitive
def write(b: Builder, cell: Value, item: Value) -> Value:
    scalar, bits = form_of(cell).scalar, 8 * form_of(cell).itemsize
    register = cast(b, item, scalar).reg
    if scalar is not np.float64:
        register = b.resize(register, 1 if scalar is np.bool_ else 64, bits, signed=False)
    b.do(f"store {'double' if scalar is np.float64 else f'i{bits}'} {register}, ptr {cell.regs[1]}, align 1")
    return NONE


@primitive
def cells(b: Builder, *arrays: Value) -> Value:
    """Row by row, a tuple with a cell of each of these arrays of one shape."""

    def run(b: Builder, parts: list[Value], consume: Consumer) -> None:
        def descend(position: Value) -> None:
            run(b, [_row(b, part, index(b, position)) for part in parts], consume)

        if not form_of(parts[0]).ndim:
            consume(tuple_of(parts))
            return
        with b.framed(weight=1000):  # LLVM unrolls it if that pays
            iterate(b, b.run(range, small(parts[0].regs[2])), descend)

    return iterator(b, [*arrays], run)


@primitive
def flat(b: Builder, array: Value) -> Value:
    def run(b: Builder, sources: list[Value], consume: Consumer) -> None:
        iterate(b, cells(b, *sources), lambda found: consume(read(b, items_of(found)[0])))

    def count(b: Builder, sources: list[Value]) -> Value:
        return small(b.emit(f"udiv i64 {_size_in_bytes(b, sources[0])}, {form_of(array).itemsize}"))

    return iterator(b, [array], run, count=count)


@primitive
def built(b: Builder, scalar: Value, shape: Value, items: Value) -> Value:
    """A new array. There must be just as many items as it holds."""
    sizes = _sizes(b, shape)
    made = ArrayType(scalar.obj, len(sizes)).new(b, sizes)
    place = b.slot("ptr", made.regs[1])

    def add(item: Value) -> None:
        write(b, view(made, data := b.emit(f"load ptr, ptr {place}"), []), item)
        b.do(f"store ptr {b.offset(data, form_of(made).itemsize)}, ptr {place}")

    with b.framed(weight=b.frame.weight + 25):
        iterate(b, items, add)
    return made


@primitive
def copy_of(b: Builder, array: Value) -> Value:
    def copy(b: Builder, array: Value) -> Value:
        return like(b, built(b, scalar_of(b, array), shape_of(b, array), flat(b, array)), array)

    return b.outline(copy_of, copy, array)


@primitive
def in_rows(b: Builder, array: Value) -> Value:
    """Notes that NumPy too makes this new array row by row."""
    _note_if_sure(b, array, "true")
    return array


@primitive
def like(b: Builder, array: Value, *models: Value) -> Value:
    """NumPy gives this new array the order of axes that the models have. That is row by row if their strides fall."""
    bits = []
    for model in models:
        if form_of(model).ndim > 1:
            steps = [b.external("i64", "llvm.abs.i64", f"i64 {axis.stride}", "i1 false") for axis in axes_of(model)]
            bits += [b.emit(f"icmp uge i64 {outer}, {inner}") for outer, inner in pairwise(steps)]
            bits.append(_is_sure(b, model))
    _note_if_sure(b, array, b.all_of(*bits))
    return array


@primitive
def reshaped(b: Builder, array: Value, shape: Value) -> Value:
    """Where NumPy might give either a view or a copy, neither array may change any more."""
    is_doubtful = b.negated(b.all_of(_is_sure(b, array), _is_in_rows(b, array)))
    b.when(is_doubtful, lambda: array.type.freeze(b, array, lambda part: None))
    return view(array, memory(b, array)[0], _in_rows(b, form_of(array), _sizes(b, shape))[0])


@primitive
def swapped(b: Builder, array: Value, one: Value, other: Value) -> Value:
    axes = axes_of(array)
    axes[one.obj], axes[other.obj] = axes[other.obj], axes[one.obj]
    return view(array, array.regs[1], axes)


@primitive
def broadcast(b: Builder, array: Value, shape: Value) -> Value:
    sizes, axes = _sizes(b, shape), []
    if (added := len(sizes) - form_of(array).ndim) < 0:
        b.trip(Cause.UNSUPPORTED)
    for size, (own, stride) in zip(sizes, [Axis("1", "0")] * added + axes_of(array), strict=True):
        is_same = b.emit(f"icmp eq i64 {own}, {size}")
        b.guard(b.any_of(is_same, b.emit(f"icmp eq i64 {own}, 1")), Cause.RAISES)
        axes.append(Axis(size, b.emit(f"select i1 {is_same}, i64 {stride}, i64 0")))
    return view(array, array.regs[1], axes)


def paired(b: Builder, operands: list[Value], combine: Callable[[Builder, list[Value]], Value]) -> tuple[Value, Value]:
    """The shape that arrays and scalars broadcast to, and what `combine` makes of their items at each place."""
    shapes = [items_of(shape_of(b, each)) for each in operands if is_array(each)]
    axes = range(-max(map(len, shapes)), 0)  # counted from the last, at which shapes line up
    shape = tuple_of([b.run(_common_size, *(sizes[axis] for sizes in shapes if -axis <= len(sizes))) for axis in axes])

    def run(b: Builder, sources: list[Value], consume: Consumer) -> None:
        def at_place(found: Value) -> None:
            items = (read(b, cell) for cell in items_of(found))
            consume(combine(b, [next(items) if is_array(each) else each for each in sources]))

        iterate(b, cells(b, *filter(is_array, sources)), at_place)

    return shape, iterator(b, [broadcast(b, each, shape) if is_array(each) else each for each in operands], run)


@inlined
def _common_size(size: int, *others: int) -> int:
    return _common_size(*others) if others and size == 1 else size


@primitive
def indexed(b: Builder, array: Value, keys: Value) -> Value:
    """The view, or the cell, that a tuple of integers and slices picks."""
    data, given, kept = array.regs[1], items_of(b.lift(keys)), []
    for key, (size, stride) in zip(given, axes_of(array), strict=False):
        if key.cls is slice:
            positions = b.run(_sliced, key, small(size))
            start, count, step = (index(b, each) for each in items_of(b.lift(positions)))
            kept.append(Axis(count, b.emit(f"mul i64 {stride}, {step}")))
        else:
            start = wrapped_position(b, size, key).reg
        data = b.offset(data, b.emit(f"mul i64 {start}, {stride}"))
    return view(array, data, kept + axes_of(array)[len(given) :])


def _sliced(key: slice, size: int) -> tuple[int, int, int]:
    start, stop, step = key.indices(size)
    return start, len(range(start, stop, step)), step
