"""Emits the packing and unpacking of states."""

from types import FunctionType
from typing import Any

from fewest.compiler.core.bits import Reader, Writer
from fewest.compiler.core.builder import Builder
from fewest.compiler.core.facts import Fact
from fewest.compiler.core.unions import UnionType, convert, covering, holds
from fewest.compiler.core.values import NONE, POINTER, Const, Type, Unsupported, Value, const
from fewest.compiler.ir.function import CONSTANT
from fewest.compiler.ir.runtime import Cause, Context, Head
from fewest.compiler.loading.support import is_unchanging, lookup
from fewest.compiler.prelude.copying import require_no_sharing
from fewest.compiler.types import objects
from fewest.compiler.types.choices import ChoiceType
from fewest.compiler.types.instances import InstanceType, notes_on_states, sharing_shows
from fewest.compiler.types.numeric.integers import INT
from fewest.compiler.types.objects import ObjectType
from fewest.compiler.types.protocols import freeze, hash_of, scrambled

# Values of different classes within one of these groups may be equal.
KIN: tuple[Any, ...] = ((int, float, complex), tuple, str, (set, frozenset), (bytes, bytearray), list, dict)


class States:
    """The type of a problem's states, which widens to hold the children that its moves make.

    Where equal states may pack differently, or there is a `key`, a packed state begins with a word for its hash.
    """

    def __init__(self, type_: Type, key: Any) -> None:
        self._type, self.key = Fact(type_), key

    def type(self, b: Builder) -> Type:
        return b.read(self._type)

    def are_compared(self, b: Builder) -> bool:
        return self.key is not None or is_ambiguous(b, self.type(b))

    def identity(self, b: Builder, state: Value) -> Value:
        return state if self.key is None else b.run(self.key, state)

    def admit(self, b: Builder, child: Value) -> Value:
        self._type.revise(covering(b, self._type.value, child.type))
        if self.minds_sharing(b):
            links = self.type(b) if self.is_lone_node(b) else None
            require_no_sharing(b, child, within_constants=False, skipped=links)
        return convert(b, child, self.type(b))

    def minds_sharing(self, b: Builder) -> bool:
        """Packing makes two objects of one that stands twice, which a deep copy of the state would show."""
        can_change = holds(b, self.type(b), lambda part: part.is_mutable and not is_unchanging(part.cls))
        return can_change and b.read(sharing_shows(b))

    def require_unchanged(self, b: Builder, state: Value, key: str) -> None:
        """After a call, which may have set attributes that do not count."""
        if b.read(notes_on_states(b)) and self.are_compared(b):
            b.guard(b.emit(f"icmp eq i64 {self._hash(b, state)}, {b.load(INT.leaves, key)[0]}"), Cause.EFFECT)

    def is_cut(self, b: Builder) -> bool:
        """Whether a packed state leaves out earlier ones that it links to."""
        return holds(b, self.type(b), lambda part: isinstance(part, InstanceType) and part.is_cut(b))

    def is_lone_node(self, b: Builder) -> bool:
        """Whether a state is a node, and is packed without any of those that it links to."""
        held = self.type(b)
        return isinstance(held, InstanceType) and held.is_cut(b) and not b.unit.policy.kept_links

    def words(self, b: Builder, layout: Context = Context.LAYOUT) -> str:
        return b.load(("i64",), b.offset(b.read_context(layout, "ptr"), Head.WORDS.value, 8), CONSTANT)[0]

    def pack(self, b: Builder, state: Value, key: str) -> None:
        b.outline(States.pack, self._pack, convert(b, state, self.type(b)), Value(POINTER, (key,)))

    def unpack(self, b: Builder, key: str, layout: Context = Context.LAYOUT, *, is_second: bool = False) -> Value:
        """Of two states, any parts may have been one object. The second's are marked so, as a constant's are."""
        pointers = Value(POINTER, (key,)), Value(POINTER, (b.read_context(layout, "ptr"),))
        return b.outline(States.unpack, self._unpack, *pointers, const(is_second and self.minds_sharing(b)))

    def _pack(self, b: Builder, state: Value, key: Value) -> Value:
        if self.key is None and isinstance(state.type, InstanceType) and lookup(state.cls, "__eq__") is object.__eq__:
            raise Unsupported(f"{state.cls.__name__} has no __eq__", "give a key, or make it a frozen dataclass")
        start = key.reg
        if is_compared := self.are_compared(b):
            b.store(INT.leaves, [self._hash(b, state)], start)
            start = b.offset(start, 8)
        end = b.offset(key.reg, self.words(b), 8)
        bits = Writer.open(b, b.read_context(Context.LAYOUT, "ptr"), start, end, is_canonical=not is_compared)
        state.type.pack(b, state, bits)
        bits.close(key.reg)
        return NONE

    def _hash(self, b: Builder, state: Value) -> str:
        return scrambled(b, any_hash(b, self.identity(b, state)))

    def _unpack(self, b: Builder, key: Value, layout: Value, lasts: Value) -> Value:
        bits = Reader.open(b, layout.reg, b.offset(key.reg, 8 * self.are_compared(b)))
        freeze(b, state := self.type(b).unpack(b, bits), lasts=lasts.obj)
        if isinstance(state.type, InstanceType) and state.type.is_cut(b):
            state.type.thaw_links(b, state)
        return state


def any_hash(b: Builder, value: Value) -> str:
    """Python's own, if the value holds one of Python's objects."""
    if objects.holds_object(b, value.type):
        return objects.as_i64(b, objects.call(b, const(hash), [value]))
    return hash_of(b, value)


def is_ambiguous(b: Builder, state: Type) -> bool:
    """Whether two states could be equal, and yet pack differently."""

    def test(part: Any) -> bool:
        if isinstance(part, UnionType):
            return _may_be_equal(part.options)
        if part.absorbs or isinstance(part, Const):
            return False
        has_own_equality = isinstance(lookup(part.cls, "__eq__"), FunctionType) and not isinstance(part, InstanceType)
        return not part.is_canonical(b) or has_own_equality or issubclass(part.cls, dict)

    return holds(b, state, test)


def _may_be_equal(options: tuple[Type, ...]) -> bool:
    groups: list[Any] = []
    for option in options:
        own = lookup(option.cls, "__eq__")
        if isinstance(option, ObjectType) or (isinstance(own, FunctionType) and own.__code__.co_filename != "<string>"):
            return True
        is_scalar = option.cls.__module__ == "numpy" and not isinstance(option, ChoiceType)
        groups += [kin for kin in KIN if issubclass(option.cls, kin) or (is_scalar and kin is KIN[0])]
    return len({*groups}) < len(groups)
