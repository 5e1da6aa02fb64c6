"""The state of one translation of one function."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from fewest.compiler.assembly import Assembly
from fewest.compiler.effects import Effects
from fewest.compiler.outside import Outside
from fewest.compiler.place import Place
from fewest.compiler.tables import Tables
from fewest.compiler.values import Const, Float, Int, Leaf, Value

MOST_LOOP_TURNS = 1 << 26  # in one call, so that an endless loop cannot outlast Ctrl-C


class Variable(NamedTuple):
    owner: object  # one call, or one operation that keeps a counter
    place: Place  # with the name, this identifies it from one translation to the next
    name: str


class Effort(NamedTuple):
    """How much code a translation may make."""

    most_copies: int  # of a loop body, by unrolling it and the loops around it
    most_registers: int


class Builder(Assembly):
    # The evaluator sets this. Operations call back into it to inline their definitions in the prelude.
    call: Callable[[Value, list[Value], dict[str, Value]], Value]

    def __init__(self, int_bits: int, place: Place, effort: Effort, tables: Tables, outside: Outside) -> None:
        super().__init__(int_bits, place, effort.most_registers)
        self.tables, self.outside = tables, outside
        self.variables: dict[Variable, Value] = {}
        self.revised = False  # a fact on some `Place` has changed, so this translation will be thrown away
        self.loops: tuple[object, ...] = ()  # the run-time loops around the code being translated
        self.copies_left = effort.most_copies
        self.effects = Effects()
        self.lines_needing_text: set[str] = set()
        self.sets_iterated = 0
        self.spills: dict[Hashable, str] = {}
        self.turns_left = self.variable("i64", str(MOST_LOOP_TURNS))

    def run(self, function: Callable[..., Any], *arguments: Value, **keywords: Value) -> Value:
        """Inline a call of a Python function."""
        return self.call(Const(function), [*arguments], keywords)

    def temporary(self, name: str, value: Value) -> Variable:
        variable = Variable(object(), self.place, name)
        self.variables[variable] = value
        return variable

    @contextmanager
    def at(self, place: Place) -> Iterator[None]:
        before, self.place = self.place, place
        try:
            yield
        finally:
            self.place = before

    def type_name(self, leaf: Leaf) -> str:
        return self.int if isinstance(leaf, Int) else "double" if isinstance(leaf, Float) else "ptr"
