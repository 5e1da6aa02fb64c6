"""Runs the twin of a function on stand-ins, and reads what it has made of them."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

from fewest.costs import step_cost
from fewest.permutations.proof.sandbox import Sandbox
from fewest.permutations.proof.stand_ins import Change, Item, Text, Unproved, refuse
from fewest.permutations.shapes import MOST_MOVES, MOST_PLACES, Shape
from fewest.permutations.stickers import Turn, Twist
from fewest.problem import Cost, Moves, State
from fewest.yields import Reordered, as_given


class MoveProof:
    """For the states that the start can reach. It and its methods raise anything at all if there is no proof."""

    def __init__(self, moves: Moves, start: State, shape: Shape) -> None:
        self._start, self._shape, self._derived = start, shape, list[Item]()
        self._children: list[list[Item]] = []
        self.costs: list[Cost] = []
        for step in islice(self._twin_result(moves), MOST_MOVES + 1):
            child, items = _read(step[1])
            if child != shape or sorted(item.place for item in items) != [*range(shape.size)]:
                raise Unproved
            self._children.append(items)
            self.costs.append(step_cost(step))
        if not 0 < len(self.costs) <= MOST_MOVES:
            raise Unproved

    def turns(self) -> list[Turn]:
        """They have no twists if no item was computed with."""
        if not self._derived:
            return [Turn(_places(child), []) for child in self._children]
        values = self._values()
        return [
            Turn(_places(child), [_twist((each, item.of(each)) for each in values[item.place]) for item in child])
            for child in self._children
        ]

    def on_patterns(self, abstract: Callable[[State], Any]) -> tuple[Shape, list[Turn]]:
        """Each item of a pattern must show one place, and a move must bring to that place another that is shown."""
        shape, shown = _read(self._twin_result(abstract))
        values, numbers = self._values(), {item.place: number for number, item in enumerate(shown)}
        if len(numbers) < len(shown):
            raise Unproved

        def twist(after: Item, brought: Item) -> Twist:
            before = shown[numbers[brought.place]]
            return _twist((before.of(each), after.of(brought.of(each))) for each in values[brought.place])

        turns = []
        for child in self._children:
            sources = bytes(numbers[child[item.place].place] for item in shown)
            turns.append(Turn(sources, [twist(item, child[item.place]) for item in shown]))
        return shape, turns

    def _twin_result(self, function: Callable[[State], Any]) -> Any:
        twin = Sandbox().enter(as_given(function))
        state = self._shape.state((Item(place, self._derived) for place in range(self._shape.size)), Text)
        return (Reordered(twin, function.words) if type(function) is Reordered else twin)(state)

    def _values(self) -> list[list[Any]]:
        """Those that can stand in each place. Whatever a twin has put off is now done with each of them."""
        departures: list[dict[tuple[int, Change], None]] = [{} for _ in range(self._shape.size)]
        for child in self._children:
            for place, item in enumerate(child):
                departures[item.place][place, item.of] = None
        found: list[dict[object, Any]] = [{} for _ in departures]
        pending = [*enumerate(self._shape.items(self._start) or ())]
        for place, value in pending:
            if (typed := (type(value), value)) not in found[place]:
                found[place][typed] = value
                if len(found[place]) > MOST_PLACES:
                    raise Unproved
                pending += [(target, change(value)) for target, change in departures[place]]
        for item in self._derived:
            for value in found[item.place].values():
                item.of(value)
        return [[*each.values()] for each in found]


def _places(items: list[Item]) -> bytes:
    return bytes(item.place for item in items)


def _twist(pairs: Iterable[tuple[Any, Any]]) -> Twist:
    """Equal items must become equal ones."""
    twist: Twist = {}
    return twist if all(twist.setdefault(before, after) == after for before, after in pairs) else refuse()


def _read(value: Any) -> tuple[Shape, list[Any]]:
    """The shape and the items of what a twin has made."""
    if type(value) is Item:
        return Shape(), [value]
    kind, parts = (str, value.letters) if type(value) is Text else (tuple, value) if type(value) is tuple else refuse()
    read = [*map(_read, parts)]
    return Shape(kind, tuple(shape for shape, _ in read)), [item for _, items in read for item in items]
