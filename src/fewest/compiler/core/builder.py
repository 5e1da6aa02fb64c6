"""The state of one translation of one function."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn, TypeAlias

from fewest.compiler.core.facts import Fact, Key, Point
from fewest.compiler.core.values import NEVER, Const, Keywords, Type, Unsupported, Value, const, regs_of
from fewest.compiler.ir.function import Function, Unreachable
from fewest.compiler.ir.runtime import MOST_DEPTH, MOST_STACK_BYTES, Cause, Context
from fewest.compiler.loading.places import NOWHERE, Line

if TYPE_CHECKING:
    from fewest.compiler.core.unit import Specialization, Unit

Variable: TypeAlias = tuple[Point, str]  # the call that it belongs to, and its name
Handler: TypeAlias = Callable[[type], Callable[[], NoReturn] | None]  # for an exception's class, the jump to make


class Frame(NamedTuple):
    """Where the translation is. A generator's consumer runs inside its loops, but in the consumer's own frame."""

    point: Point
    line: Line = NOWHERE  # the nearest of the user's own
    calls: tuple[Any, ...] = ()  # those in progress, outermost first
    handlers: tuple[Handler, ...] = ()
    changing: tuple[Variable, ...] = ()  # what the body of a loop that starts here is known to set
    weight: int = 0  # roughly, the size of that body
    turns: tuple[Any, ...] = ()  # of the loops over sets that are in progress: see `order.py`

    @property
    def library(self) -> str:
        return getattr(self.calls[-1], "library", "") if self.calls else ""

    def report(self, text: str) -> tuple[Line, str]:
        """What goes on within a library is nothing that the user could change."""
        if self.library:
            text = f"calling {self.library} does not compile; call it before the search, and look its results up"
        return self.line, text

    def handler_of(self, error: type) -> Callable[[], NoReturn] | None:
        for handler in reversed(self.handlers):
            if jump := handler(error):
                return jump
        return None


class Builder(Function):
    def __init__(self, unit: Unit, function: Specialization, frame: Frame) -> None:
        super().__init__()
        self.unit, self.function, self.frame = unit, function, frame
        self.variables: dict[Variable, Value] = {}
        self.node: Key = None  # the syntax being translated
        self.mutations = 0  # how many changes to containers and enclosing variables have been emitted
        self.subset_tests: dict[Value, tuple[Any, Value]] | None = None  # if wanted, the operands of each result
        self._callers_line = frame.line  # of one among many that may share this function
        self._visits: dict[Key, int] = {}

    def call(self, callee: Value, args: list[Value], keywords: Keywords) -> Value:
        return self.unit.call(self, callee, args, keywords)

    def run(self, function: Any, /, *args: Value, **keywords: Value) -> Value:
        return self.unit.call(self, const(function), [*args], keywords)

    def run_natively(self, function: Any, *args: Value) -> Value | None:
        """None where only Python could make the call."""
        return self.unit.call_natively(self, function, [*args], {})

    def outline(self, key: Key, body: Callable[..., Value], *args: Value, is_cold: bool = False) -> Value:
        """Call `body(builder, *args)` as a real function, which is translated once for each key and signature."""
        function = self.unit.specialization((key, *(arg.type for arg in args)), body, [arg.type for arg in args])
        if function.is_active:  # as for a tree, whose type holds itself
            if not function.is_recursive:
                function.is_recursive, function.name, function.result = True, self.unit.name(function), NEVER
            return self.call_recursively(function, args)
        function.body, function.is_cold = body, is_cold  # an older body may refer to calls that are over
        self.unit.settle(function, self.frame)
        return self.call_function(function, function.result, args)

    def call_recursively(self, function: Specialization, args: Sequence[Value]) -> Value:
        """It may go deeper than `MOST_DEPTH` as long as that takes little of the stack, and Python would too."""
        self.write_context(Context.DEPTH, depth := self.emit(f"add i64 {self.read_context(Context.DEPTH)}, 1"))

        def mind_the_stack() -> None:
            here = self.emit(f"ptrtoint ptr {self.slot('i8')} to i64")
            used = self.emit(f"sub i64 {self.read_context(Context.STACK)}, {here}")
            self.guard(self.emit(f"icmp slt i64 {used}, {MOST_STACK_BYTES}"), Cause.LIMIT)
            self.guard(self.emit(f"icmp slt i64 {depth}, {self.read_context(Context.DEEPEST)}"), Cause.LIMIT)

        self.when(self.emit(f"icmp sge i64 {depth}, {MOST_DEPTH}"), mind_the_stack)
        result = self.call_function(function, function.result, args)
        self.write_context(Context.DEPTH, self.emit(f"sub i64 {depth}, 1"))
        return result

    def call_function(self, function: Specialization, result: Type, args: Sequence[Value]) -> Value:
        self.depend_on(function)
        self.mutations += function.mutates
        leaves = [leaf for arg in args for leaf in arg.type.leaves]
        if outer_floor := self.frame.turns and self.read_context(Context.FLOOR, "ptr"):
            self.write_context(Context.FLOOR, self.floor(), "ptr")
        registers = self.invoke(function.name, leaves, regs_of(args), result.leaves)
        if outer_floor:
            self.write_context(Context.FLOOR, outer_floor, "ptr")
        if result is NEVER:
            raise Unreachable
        return Value(result, tuple(registers))

    @contextmanager
    def framed(self, **changes: Any) -> Iterator[None]:
        """With a changed frame. If the path ends within, `attempt` restores it, once it has noted the line."""
        frame, self.frame = self.frame, self.frame._replace(**changes)
        yield
        self.frame = frame

    def floor(self) -> str:
        """Changing what lies below this in the arena would make the order of a loop over a set matter."""
        return self.frame.turns[-1].floor if self.frame.turns else self.read_context(Context.FLOOR, "ptr")

    def depend_on(self, function: Specialization) -> None:
        function.callers.add(self.function)
        self.function.callees[function] = None

    def point(self, key: Key) -> Point:
        """A new program point, which will be the same one in the next translation."""
        place = self.frame.point, self.node, key
        self._visits[place] = visit = self._visits.get(place, 0) + 1
        return self.frame.point.child((self.node, key, visit))

    def read(self, fact: Fact) -> Any:
        return fact.read(self.function)

    def lift(self, value: Value) -> Value:
        """A constant as a value in registers, unless it is the only one of its type."""
        return self.unit.lifted(self, value.handle) if type(value.type) is Const else value

    def all_of(self, *bits: str) -> str:
        return reduce(lambda one, other: self.emit(f"and i1 {one}, {other}"), bits or ["true"])

    def any_of(self, *bits: str) -> str:
        return reduce(lambda one, other: self.emit(f"or i1 {one}, {other}"), bits or ["false"])

    def negated(self, bit: str) -> str:
        return self.emit(f"xor i1 {bit}, true")

    # Leaving the common path

    def line_number(self) -> int:
        return 0 if self.frame.line == self._callers_line else self.unit.line_number(self.frame.line)

    def expect(self, bit: str) -> None:
        self.guard(bit, Cause.FORM)

    def misfit(self) -> NoReturn:
        self.trip(Cause.FORM)

    def throw(self, error: type) -> NoReturn:
        if jump := self.frame.handler_of(error):
            jump()
        self.trip(Cause.RAISES)

    def check(self, bit: str, error: type) -> None:
        """Raise the error unless `bit` is set."""
        if not self.frame.handler_of(error):
            self.guard(bit, Cause.RAISES)
            return
        passed, self.block = self.fork(bit)
        self.attempt(lambda: self.throw(error))
        self.block = passed

    def attempt(self, path: Callable[[], object]) -> bool:
        frame, node = self.frame, self.node
        try:
            path()
        except Unreachable as end:
            if isinstance(end, Unsupported):
                self.function.gaps[self.frame.report(str(end))] = None
            return False
        finally:
            self.frame, self.node = frame, node
        return True

    def refuse(self, what: str, advice: str) -> None:
        """Note a side effect. The translation goes on, to find any others."""
        self.function.effects[self.frame.report(f"{what}; {advice}")] = None
