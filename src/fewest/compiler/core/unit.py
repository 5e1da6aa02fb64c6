"""All that is translated for one problem: its functions and constants."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from fewest.compiler.core.builder import Builder, Frame
from fewest.compiler.core.facts import Key, Point, Reader, Restart
from fewest.compiler.core.outside import Outside
from fewest.compiler.core.unions import convert, join
from fewest.compiler.core.values import NEVER, POINTER, Keywords, Type, Unsupported, Value, leaves_of, split
from fewest.compiler.ir.function import CONSTANT, Unreachable, result_type
from fewest.compiler.ir.runtime import CONTEXT_CELLS, SMALL_BITS, Context, Field, Policy
from fewest.compiler.loading.places import NOWHERE, Line

MOST_PASSES = 40
SELF = "self"  # stands for a function's name until its text is known


class Specialization(Reader):
    """One real function: a body for one signature."""

    def __init__(self, body: Callable[..., Value], parameters: list[Type]) -> None:
        super().__init__()
        self.body, self.parameters, self.point = body, parameters, Point()
        self.is_cold = self.is_active = self.mutates = self.is_recursive = self.is_initializer = False
        self.name = self.text = ""
        self.result: Type = NEVER
        self.begin()

    def begin(self) -> None:
        self.callees: dict[Specialization, None] = {}
        self.declarations: set[str] = set()
        self.gaps: dict[tuple[Line, str], None] = {}  # the line and description of each path that trips
        self.effects: dict[tuple[Line, str], None] = {}

    def widen_result(self, b: Builder, seen: Type) -> Type:
        """Its recursive calls were translated with the result's type so far."""
        wider = join(b, self.result, seen)
        if wider != self.result:
            self.result = wider
            self.invalidate()
        return wider

    def notes(self) -> Any:
        return dict(self.callees), dict(self.gaps), dict(self.effects)

    def restore(self, notes: Any) -> None:
        """Forget what was noted of code that has been discarded."""
        self.callees, self.gaps, self.effects = notes

    @property
    def result_type(self) -> str:
        return result_type(self.result.leaves)

    def reachable(self, found: dict[Specialization, None], seen: set[Specialization]) -> None:
        """Add it after all that it calls."""
        if self not in seen:
            seen.add(self)
            for callee in self.callees:
                callee.reachable(found, seen)
            found[self] = None


class Unit:
    """A subclass supplies the language: how to call, and how Python's objects become values."""

    def __init__(self, policy: Policy, outside: Outside) -> None:
        self.policy, self.outside, self.point = policy, outside, Point()
        self.needed: frozenset[Any] = frozenset()  # the expressions that look like labels and are not
        self.is_exhaustive = False  # whether to go on after what does not compile, to report it all
        self.classes_made_anew: Callable[[], set[type]] = set  # by the moves
        self.objects: list[Any] = []  # that the code refers to
        self.tables: dict[int, str] = {}  # the names of those that are converted, by number
        self.lines = {NOWHERE: 0}  # at which the code may trip, with their numbers
        self.converted: list[tuple[Any, Type]] = []  # those objects, with their types
        self.has_effects, self.is_trial = bool(outside.writes), False
        self.fields: list[Field] = []
        self.context_cells = CONTEXT_CELLS
        self._object_numbers: dict[int, int] = {}
        self._field_numbers: dict[Key, int] = {}
        self._functions: dict[Key, Specialization] = {}
        self._names: dict[Key, str] = {}

    def call(self, b: Builder, callee: Value, args: list[Value], keywords: Keywords) -> Value:
        raise NotImplementedError

    def call_natively(self, b: Builder, function: Any, args: list[Value], keywords: Keywords) -> Value | None:
        raise NotImplementedError

    def call_out(self, b: Builder, function: Any, args: list[Value], keywords: Keywords | None = None) -> Value:
        """Have Python make a call when the code runs."""
        raise NotImplementedError

    def call_hash(self, b: Builder, function: Any, value: Value) -> Value:
        """Call a class's own `__hash__`, in which the built-in `hash` is the compiler's."""
        raise NotImplementedError

    def fold(self, b: Builder, function: Any, args: list[Value]) -> Value | None:
        """Have Python make a call now, if the arguments allow that."""
        raise NotImplementedError

    def items_of(self, b: Builder, obj: Any) -> Value:
        """What a loop over a constant runs on."""
        raise NotImplementedError

    def run_statements(self, b: Builder, scope: Any, statements: Any) -> None:
        raise NotImplementedError

    def variable(
        self, b: Builder, name: str, reader: Any, owner: Any, key: Any, unset: Callable[[], Value] | None = None
    ) -> Value:
        """What a global, a cell, a default or an attribute of an outside object holds."""
        raise NotImplementedError

    def set_variable(self, b: Builder, reader: Any, owner: Any, name: str, item: Value) -> None:
        raise NotImplementedError

    def outside_value(self, b: Builder, obj: Any) -> Value:
        """A constant, or the copy of an object that is written to."""
        raise NotImplementedError

    def type_of(self, b: Builder, obj: Any) -> Type:
        raise NotImplementedError

    def lifted(self, b: Builder, obj: Any) -> Value:
        raise NotImplementedError

    def is_known(self, type_: Type) -> bool:
        """False for an object that only Python can look into."""
        raise NotImplementedError

    def cast(self, b: Builder, value: Value, target: Type) -> Value:
        """Convert between families, which works only to and from such objects."""
        raise NotImplementedError

    def for_trials(self) -> Unit:
        """One whose code is never run."""
        raise NotImplementedError

    def remember(self, key: Key, make: Callable[[], Any]) -> Any:
        if key not in self.point.notes:
            self.point.notes[key] = make()
        return self.point.notes[key]

    def line_number(self, line: Line) -> int:
        return self.lines.setdefault(line, len(self.lines))

    def name(self, key: Key) -> str:
        return self._names.setdefault(key, f"f{len(self._names)}")

    def field(self, path: Key, field: Field | None) -> int:
        """The number of a field of the layout. Packing it says what it is like."""
        number = self._field_numbers.setdefault(path, len(self.fields))
        if number == len(self.fields):
            self.fields.append(Field(False, 0, SMALL_BITS))
        self.fields[number] = field or self.fields[number]
        return number

    def number_of(self, obj: Any) -> int:
        number = self._object_numbers.setdefault(id(obj), len(self.objects))
        if number == len(self.objects):
            self.objects.append(obj)
        return number

    def pointer_to(self, b: Builder, obj: Any) -> str:
        number = self.number_of(obj)
        return b.load(POINTER.leaves, b.offset(b.read_context(Context.OBJECTS, "ptr"), number, 8), CONSTANT)[0]

    def precomputed(self, b: Builder, key: Key, compute: Callable[[Builder], Value]) -> Value:
        """A value that is computed once for each search, and kept in the context."""

        def place(b: Builder, type_: Type) -> str:
            cells = -(-type_.stride // 8)
            return b.offset("%context", self.remember((Unit.precomputed, key, cells), lambda: self.reserve(cells)), 8)

        def initialize(inner: Builder) -> Value:
            value = compute(inner)
            inner.store(value.type.leaves, value.regs, place(inner, value.type), CONSTANT)
            return value

        function = self.specialization((Unit.precomputed, key), initialize, [])
        function.is_cold = function.is_initializer = True
        self.settle(function, b.frame)
        b.depend_on(function)
        if function.result is NEVER:
            raise Unreachable
        return Value(function.result, b.load(function.result.leaves, place(b, function.result), CONSTANT))

    def reserve(self, cells: int) -> int:
        """The first of so many cells of the context."""
        self.context_cells += cells
        return self.context_cells - cells

    def specialization(self, key: Key, body: Callable[..., Value], parameters: list[Type]) -> Specialization:
        if key not in self._functions:
            self._functions[key] = Specialization(body, parameters)
        return self._functions[key]

    def settle(self, function: Specialization, caller: Frame) -> None:
        """Translate it again and again, until all that it assumes is true."""
        if function.is_active:
            raise Unsupported("a constant that holds itself does not compile", "use numbers to refer to nodes")
        frame = Frame(function.point, caller.line, caller.calls)
        for _ in range(MOST_PASSES):
            if not function.is_stale:
                return
            function.is_stale, function.is_active = False, True
            try:
                self._translate(function, frame)
            except Restart as restart:
                function.is_stale = True
                if restart.reader is not function:
                    raise
            finally:
                function.is_active = False
        raise Unsupported("a value keeps changing its form", "keep each variable to a few types")

    def _translate(self, function: Specialization, frame: Frame) -> None:
        function.begin()
        b, leaves = Builder(self, function, frame), leaves_of(function.parameters)
        registers, result = [f"%a{position}" for position in range(len(leaves))], Value(NEVER)

        def body() -> None:
            nonlocal result
            result = function.body(b, *split(function.parameters, registers))
            if function.is_recursive:
                result = convert(b, result, function.widen_result(b, result.type))
            b.finish(result.type.leaves, result.regs)

        b.attempt(body)
        function.declarations, function.mutates = b.declarations, b.mutations > 0
        if not function.is_recursive:
            function.result = result.type
        if function.is_stale:
            return
        parameters = "".join(f", {leaf} {register}" for leaf, register in zip(leaves, registers, strict=True))
        attributes = "noinline optnone" if function.is_cold else ""
        head = f"{function.result_type} @{SELF}(ptr noalias %context{parameters}) nounwind {attributes}"
        text = f"define internal fastcc {head} {{\n{b.body(function.result.leaves)}\n}}"
        if not function.is_recursive:
            function.name = self.name(text)  # functions with the same code are one
        function.text = text.replace(f"@{SELF}(", f"@{function.name}(", 1)


def reachable(roots: Iterable[Specialization]) -> Sequence[Specialization]:
    found: dict[Specialization, None] = {}
    seen: set[Specialization] = set()
    for root in roots:
        root.reachable(found, seen)
    return [*found]
