"""Values, and what every type of value must say of itself."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from fewest.compiler.core.outside import CURRENT
from fewest.compiler.ir.function import Unreachable, placed
from fewest.compiler.loading.outlines import CONTAINERS, LONGEST_ATOM
from fewest.compiler.loading.support import own_attribute, sentinel

if TYPE_CHECKING:
    from fewest.compiler.core.bits import Reader, Writer
    from fewest.compiler.core.builder import Builder
    from fewest.compiler.core.flow import Junction

MOST_NESTING = 12
Consumer: TypeAlias = Callable[["Value"], object]
Puller: TypeAlias = Callable[["Junction"], "Value"]  # gives the next item, or leads to the junction if there is none
Keywords: TypeAlias = dict[str, "Value"]


class Unsupported(Unreachable):
    """The path trips here, so Python will expand any state that takes it."""

    def __init__(self, what: str, advice: str = "") -> None:
        super().__init__(f"{what}; {advice}" if advice else what)


class Value(NamedTuple):
    type: Type
    regs: tuple[str, ...] = ()  # a register or a literal for each leaf of the type

    @property
    def reg(self) -> str:
        return self.regs[0]

    @property
    def cls(self) -> Any:
        return self.type.cls

    @property
    def obj(self) -> Any:
        """Of a constant."""
        return self.type.obj  # type: ignore[attr-defined]

    @property
    def handle(self) -> Any:
        """Of a constant."""
        return self.type.handle  # type: ignore[attr-defined]


class Type:
    """A way to hold the values of exactly one Python class.

    A subclass says how they are stored, packed and handed to Python. Their operators and methods are registered with
    `implements`, under the real class's own attributes, so whatever a subclass overrides is never taken for them.
    """

    cls: Any
    leaves: tuple[str, ...] = ()  # the LLVM types of its registers
    is_storable = True  # false for what only the translator can follow, such as a generator
    is_mergeable = True  # with another type, where paths meet
    is_mutable = False
    is_copied_exactly = True  # by `box`; if not, it has `require_exact_copy`
    absorbs = 0  # in a join, a type of a higher rank takes the place of the other
    depth = 0

    def __init__(self, *key: Hashable, parts: Iterable[Type] = ()) -> None:
        self._key = type(self), *key
        self._hash = hash(self._key)
        for part in parts:
            self.depth = max(self.depth, part.depth + 1)
            self.is_storable = self.is_storable and part.is_storable
            self.is_mergeable = self.is_mergeable and part.is_mergeable
        if self.depth > MOST_NESTING:
            raise Unsupported("a value is nested ever deeper", "keep it in a flat tuple")

    def __eq__(self, other: Any) -> bool:
        return self is other or (isinstance(other, Type) and self._hash == other._hash and self._key == other._key)

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return f"{type(self).__name__}{self._key[1:]}"

    @property
    def stride(self) -> int:
        return placed(self.leaves)[1]

    @property
    def family(self) -> Hashable:
        """Types of one family join into one type, and those of several into a union."""
        return self.cls

    def parts(self, b: Builder) -> Sequence[Type]:
        return ()

    # Inference

    def general(self, b: Builder) -> Type:
        """Without the details that would change on each turn of a loop."""
        return self

    def join(self, b: Builder, other: Any) -> Type:
        """A type that holds the values of both. The other is of this family, and is no constant."""
        return self

    def accepts(self, other: Type) -> bool:
        """Whether the other's registers can be taken for this type's as they are."""
        return self == other

    def convert(self, b: Builder, value: Value) -> Value:
        """From another type of this family. It trips if the value does not fit."""
        raise self.lacks("mixing forms of")

    def covering(self, b: Builder, child: Any) -> Type:
        """As a state's type: widened where a child of that type is sure not to fit. The rest is checked on packing."""
        return self.join(b, child)

    def is_one_field(self, b: Builder) -> bool:
        """Whether it packs as a single number."""
        return False

    def is_canonical(self, b: Builder) -> bool:
        """Whether equal values pack alike, if their parts do."""
        return True

    # Conversion

    def literal(self, b: Builder, obj: Any) -> Value | None:
        """A constant in registers, or None to have it converted when the program is loaded."""
        return None

    def plain(self, b: Builder, value: Value) -> Value:
        """The number, text or container that a built-in operation sees in it."""
        return value

    def stored(self, b: Builder, value: Value) -> Value:
        """In a form that a container can keep, if there is one."""
        return value

    def box(self, b: Builder, value: Value) -> str:
        """A Python object that the call owns."""
        raise self.lacks("giving Python")

    def require_exact_copy(self, b: Builder, value: Value) -> None:
        """Trip if a library could give another result for its box than for the object that Python would have."""

    def new_reference(self, b: Builder, value: Value) -> str | None:
        """A Python object that the caller owns, if that is quicker to get than by `box`."""
        return None

    def unbox(self, b: Builder, pointer: str) -> Value:
        """From a Python object of this type's class. It trips if the object does not fit."""
        raise self.lacks("taking from Python")

    def carried_in(self, b: Builder, pointer: str, convert: Callable[[], Value]) -> Value:
        """As `convert`, which unboxes it, for a part of an outside object that is written to."""
        return convert()

    def carried_back(self, b: Builder, value: Value, made: str) -> str:
        """The Python object for such a part, given one that has been made of it."""
        return made

    def pack(self, b: Builder, value: Value, bits: Writer) -> None:
        raise self.lacks("a state that holds")

    def unpack(self, b: Builder, bits: Reader) -> Value:
        raise self.lacks("a state that holds")

    def rebuilt(self, b: Builder, value: Value, change: Callable[[Value], Value]) -> Value:
        """A copy in new memory, with `change` applied to each part."""
        return value

    def each_part(self, b: Builder, value: Value, each: Consumer) -> None:
        """Call `each`, which sets no variable, with its parts."""

    def freeze(self, b: Builder, value: Value, each: Consumer) -> None:
        """Make any later change to it trip, and call `each` with its parts."""
        self.each_part(b, value, each)

    def prepare_to_last(self, b: Builder, value: Value) -> None:
        """It will outlive this call, so reading it later must never write to it."""

    # Behaviour that has no method of its own in Python

    def hash(self, b: Builder, value: Value) -> str:
        """64 bits that are the same for equal values of any type, in place of a built-in class's `__hash__`."""
        raise self.lacks("hashing")

    def identity(self, b: Builder, value: Value, other: Value) -> Value:
        """`is`, with another value of this class. Either may be a constant."""
        raise Unsupported(f"`is` on a {self.cls.__name__} does not compile", "use ==")

    def attribute(self, b: Builder, value: Value, name: str, otherwise: Callable[[], Value]) -> Value:
        """What the instance itself holds under this name."""
        return otherwise()

    def set_attribute(self, b: Builder, value: Value, name: str, item: Value) -> None:
        raise self.lacks("setting an attribute of")

    def call(self, b: Builder, value: Value, args: list[Value], keywords: Keywords) -> Value | None:
        """None unless this type is a function."""
        return None

    def iterate(self, b: Builder, value: Value, consume: Consumer) -> bool:
        """Emit a loop, if there is a better one than pulling item after item."""
        return False

    def puller(self, b: Builder, value: Value) -> Puller | None:
        return None

    def count(self, b: Builder, value: Value) -> Value | None:
        """How many items a loop over it will see: exactly if a constant, else probably."""
        return None

    def is_shuffled(self, b: Builder, value: Value) -> str | None:
        """Whether its items are in the order of a set, if they ever are."""
        return None

    def version(self, b: Builder, value: Value) -> str | None:
        """A number that rises with each change that would make a loop over it raise, if any would."""
        return None

    def lacks(self, action: str, advice: str = "use a tuple, a list, a dict or a plain class") -> Unsupported:
        return Unsupported(f"{action} a {self.cls.__name__} does not compile", advice)


class Const(Type):
    """One Python object, known while translating. Its `handle` is for passing it on, without looking into it."""

    def __init__(self, obj: Any) -> None:
        self.handle = obj
        self.cls = cls = type(obj)
        is_value = cls is int or (cls is str and len(obj) <= LONGEST_ATOM)
        self._key = Const, cls, obj if is_value else repr(obj) if cls is float else id(obj)
        self._hash = hash(self._key)

    @property
    def obj(self) -> Any:
        """The code then rests on all the items of a container."""
        if issubclass(self.cls, CONTAINERS):
            CURRENT.get().pin(self.handle)
        return self.handle

    def general(self, b: Builder) -> Type:
        held = b.unit.type_of(b, self.handle)
        return held if isinstance(held, Const) else held.general(b)

    def literal(self, b: Builder, obj: Any) -> Value:
        return Value(self)

    def plain(self, b: Builder, value: Value) -> Value:
        lifted = b.lift(value)
        return lifted if is_const(lifted) else lifted.type.plain(b, lifted)

    def box(self, b: Builder, value: Value) -> str:
        return b.unit.pointer_to(b, self.handle)

    def unbox(self, b: Builder, pointer: str) -> Value:
        b.expect(b.emit(f"icmp eq ptr {pointer}, {b.unit.pointer_to(b, self.handle)}"))
        return Value(self)

    def pack(self, b: Builder, value: Value, bits: Writer) -> None:
        pass

    def unpack(self, b: Builder, bits: Reader) -> Value:
        return Value(self)

    def attribute(self, b: Builder, value: Value, name: str, otherwise: Callable[[], Value]) -> Value:
        return b.unit.variable(b, name, own_attribute, self.handle, name, otherwise)


class Never(Type):
    """The type of the items of a container that nothing has been put in."""

    cls = type("nothing", (), {})

    def __init__(self) -> None:
        super().__init__()

    def unbox(self, b: Builder, pointer: str) -> Value:
        b.misfit()


class Unusable(Type):
    """What is left where the translator cannot follow a value. It may be passed around, but not looked at."""

    absorbs = 3

    def __init__(self, what: str, advice: str = "give each a variable of its own") -> None:
        super().__init__(what)
        self.what, self.advice = what, advice

    @property
    def cls(self) -> Any:
        raise Unsupported(f"{self.what} does not compile", self.advice)

    def convert(self, b: Builder, value: Value) -> Value:
        return Value(self)


class Raw(Type):
    """A bare machine value."""

    cls = type("pointer", (), {})

    def __init__(self, leaf: str) -> None:
        super().__init__(leaf)
        self.leaves = (leaf,)


def const(obj: Any) -> Value:
    return Value(Const(obj))


def is_const(value: Value) -> bool:
    return type(value.type) is Const


def plain(b: Builder, value: Value) -> Value:
    return value.type.plain(b, value)


def split(types: Iterable[Type], regs: Sequence[str]) -> list[Value]:
    """Values of these types, from registers that lie end to end."""
    values, start = [], 0
    for each in types:
        values.append(Value(each, tuple(regs[start : (start := start + len(each.leaves))])))
    return values


def leaves_of(types: Iterable[Type]) -> tuple[str, ...]:
    return tuple(leaf for each in types for leaf in each.leaves)


def regs_of(values: Iterable[Value]) -> tuple[str, ...]:
    return tuple(reg for value in values for reg in value.regs)


UNBOUND = sentinel("unbound")
NEVER, POINTER = Never(), Raw("ptr")
NONE, TRUE, FALSE, NOT_IMPLEMENTED = map(const, (None, True, False, NotImplemented))
