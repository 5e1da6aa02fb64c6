"""Has Python make a call when the code runs. What has no translation costs speed on that one operation."""

import operator
from types import BuiltinFunctionType, MethodDescriptorType, WrapperDescriptorType
from typing import Any

from fewest.compiler.core import order
from fewest.compiler.core.builder import Builder
from fewest.compiler.core.unions import holds
from fewest.compiler.core.values import NONE, Const, Keywords, Type, Unsupported, Value, const, is_const
from fewest.compiler.frontend.calling import callbacks, purity
from fewest.compiler.frontend.calling.folding import UNCHANGING
from fewest.compiler.ir.runtime import Cause
from fewest.compiler.loading.readers import without_writes
from fewest.compiler.loading.support import is_unchanging, lookup
from fewest.compiler.types import objects
from fewest.compiler.types.choices import ChoiceType, show
from fewest.compiler.types.containers import OUTLIVES
from fewest.compiler.types.functions import PartialType
from fewest.compiler.types.hashed.bitsets import is_set
from fewest.compiler.types.hashed.dicts import keys_seen
from fewest.compiler.types.instances import InstanceType
from fewest.compiler.types.iterators import is_iterator
from fewest.compiler.types.numeric.floats import FLOAT, FloatType, signs_of_zeros
from fewest.compiler.types.numeric.integers import BOOL, INT
from fewest.compiler.types.objects import OBJECT, SHARED_OBJECT, ObjectType, is_object
from fewest.compiler.types.protocols import freeze, require_pythons_hash
from fewest.compiler.types.sequences.characters import TEXT
from fewest.compiler.types.sequences.tuples import TupleType

BUILT_IN_FUNCTIONS = (BuiltinFunctionType, MethodDescriptorType, WrapperDescriptorType)
RESULTS: dict[Any, Type] = {
    **dict.fromkeys((len, int, hash, ord), INT),
    **dict.fromkeys((bool, isinstance, hasattr, callable, operator.contains, all, any), BOOL),
    **dict.fromkeys((str, repr, format, ascii, bin, hex, oct, chr), TEXT),
    float: FLOAT,
    float.as_integer_ratio: TupleType(tuple, (INT, INT)),
}


def call_out(b: Builder, function: Any, args: list[Value], keywords: Keywords) -> Value:
    name = purity.name_of(function)
    if not purity.is_pure(function):
        advice = "remove it, or do it before or after the search"
        b.refuse(f"calling {name} may have an effect, or may give another result each time", advice)
        return Value(OBJECT, ("null",))
    for target in purity.changed(function, args, keywords):
        _check_change(b, target, name)
    if purity.module_of(function) == "itertools" and any(map(is_iterator, args)):  # it would be read too early
        raise Unsupported(f"{name} of a generator does not compile", "make it a list first")
    if function is hash:
        require_pythons_hash(b)
    result = _known_result(function, args)
    if not result and purity.makes_a_copy(function):
        result = OBJECT
        if name != "deepcopy" and not purity.module_of(function).startswith("numpy"):
            _note_parts(b, args)
            for arg in args:  # a shallow copy holds on to Python's copies of the items
                if any(holds(b, item, lambda part: part.is_mutable) for item in arg.type.parts(b)):
                    freeze(b, arg)
    elif name in purity.CHANGERS:
        _note_parts(b, args[1:])
    return _call(b, const(function), args, keywords, result)


def call_object(b: Builder, callee: Value, args: list[Value], keywords: Keywords) -> Value:
    if not _is_shared(b, callee):  # it may be a method that keeps them
        _note_parts(b, [*args, *keywords.values()])
    return _call(b, callee, args, keywords, None)


def attribute_of_object(b: Builder, owner: Value, name: Value) -> Value:
    """A method is judged here, by its name."""
    word = name.obj.strip("_") if isinstance(name.type, Const) else ""
    if (purity.is_changer(word) or word in purity.STREAM_METHODS) and name.obj != "__add__":
        _check_change(b, owner, word)
    if word in purity.COPIERS:
        _note_parts(b, [owner])
    return _call(b, const(getattr), [owner, name], {}, OBJECT if word in purity.COPIERS else None)


def _note_parts(b: Builder, values: list[Value]) -> None:
    """They, or their parts, may end up within an object that the call owns."""
    if any(_is_shared(b, value) and value.cls.__module__ != "numpy" for value in values):
        objects.hold_shared(b).revise(True)


def _check_change(b: Builder, target: Value, name: str) -> None:
    b.mutations += 1
    if is_object(target) and not _is_shared(b, target):
        return
    if isinstance(target.type, (Const, ChoiceType)):
        b.refuse(*OUTLIVES)
    else:
        raise Unsupported(f"{name} on this object does not compile", "change a copy of it")


def _known_result(function: Any, args: list[Value]) -> Type | None:
    if getattr(function, "__objclass__", None) is str:
        try:
            return {str: TEXT, bool: BOOL, int: INT}.get(type(function("a", *["a"] * (len(args) - 1))))
        except (TypeError, ValueError):
            return None
    return RESULTS.get(function) if callable(getattr(function, "__hash__", None)) else None


def _call(b: Builder, callee: Value, args: list[Value], keywords: Keywords, result: Type | None) -> Value:
    given, b.unit.point.notes[call_out] = [*args, *keywords.values()], True
    has_objects = any(objects.holds_object(b, value.type) for value in given)
    is_method_of_shared = is_object(callee) and _is_shared(b, callee)
    for value in given:
        _check_copy(b, value, meets_objects=has_objects or is_object(callee))
        if not (is_const(callee) and purity.name_of(callee.handle) in purity.CARELESS):
            _mind_order(b, value)
    if _is_watched(b, callee, given):
        callee, args = const(without_writes), [callee, *args]
    pointer = objects.call(b, callee, args, keywords)
    for value in given:
        if isinstance(value.type, Const):
            keys_seen(b, value)
    if result:
        return objects.unbox(b, pointer, result)
    for value in given:  # the result may hold on to the copy that Python got, which would miss later changes
        freeze(b, value)
    is_shared = is_method_of_shared or any(_is_shared(b, value) for value in given)
    is_shared = is_shared or (has_objects and b.read(objects.hold_shared(b)))
    return Value(SHARED_OBJECT if is_shared else OBJECT, (pointer,))


def _is_watched(b: Builder, callee: Value, given: list[Value]) -> bool:
    """Whether it might write to Python's copy of an argument, for all that is known of it."""
    package = purity.package_of(callee.handle) if is_const(callee) else ""

    def may_be_written(part: Type) -> bool:
        if not part.is_mutable or is_unchanging(part.cls):
            return False
        return package != "numpy" or part.cls is bytearray  # NumPy converts the others, or its outputs are known

    return package not in purity.FULLY_KNOWN and any(holds(b, value.type, may_be_written) for value in given)


def _mind_order(b: Builder, value: Value) -> None:
    """Python's copy of a set need not have the order of the set that Python would have made."""
    order.mind(b, value.type.is_shuffled(b, value))
    if any(holds(b, part, is_set) for part in value.type.parts(b)):
        order.mind(b, order.of_set(b, "2"))


def _check_copy(b: Builder, value: Value, *, meets_objects: bool) -> None:
    """Python gets a copy of the value, which must do as well as the value itself."""

    def goes_by_identity(part: Type) -> bool:
        return isinstance(part, InstanceType) and lookup(part.cls, "__eq__") is object.__eq__

    if meets_objects and holds(b, value.type, goes_by_identity):
        raise Unsupported("giving Python an object without __eq__ does not compile", "make it a dataclass")
    if holds(b, value.type, lambda part: isinstance(part, InstanceType) and part.is_cut(b)):
        b.trip(Cause.FORGOTTEN)
    function = value.type.items[0] if isinstance(value.type, PartialType) else value.type
    callback = function.obj if isinstance(function, Const) else None
    if isinstance(callback, BUILT_IN_FUNCTIONS) and (not purity.is_pure(callback) or purity.changes_first(callback)):
        raise Unsupported(f"giving Python {purity.name_of(callback)} to call does not compile", "write a loop")
    callbacks.require_harmless(b, value)
    if holds(b, value.type, lambda part: isinstance(part, FloatType)):
        signs_of_zeros(b.unit).revise(True)
    _require_exact_copy(b, value)
    show(b, value)


def _require_exact_copy(b: Builder, value: Value) -> None:
    def deeply(b: Builder, value: Value) -> Value:
        value.type.require_exact_copy(b, value)
        value.type.each_part(b, value, lambda part: _require_exact_copy(b, part))
        return NONE

    if holds(b, value.type, lambda part: not part.is_copied_exactly):
        b.outline(_require_exact_copy, deeply, value)


def _is_shared(b: Builder, value: Value) -> bool:
    def outlives(part: Type) -> bool:
        if isinstance(part, ObjectType):
            return part.is_shared
        if isinstance(part, (Const, ChoiceType)):
            return not issubclass(part.cls, (*UNCHANGING, tuple)) and part.cls.__name__ not in ("function", "dtype")
        return part.is_mutable

    return holds(b, value.type, outlives)
