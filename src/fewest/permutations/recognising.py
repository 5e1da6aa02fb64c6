"""Finds the permutations that a move function applies. A sample only ever says no; yes takes a proof."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from fewest.costs import step_cost
from fewest.permutations.shapes import Shape, shapes_of
from fewest.problem import Cost, Moves, State
from fewest.yields import Reordered, as_given

MOST_MOVES = 255


class Permutations(NamedTuple):
    """What `moves` does to every state of one shape."""

    shape: Shape
    sources: tuple[bytes, ...]  # for each move, the place from which each place's item comes
    costs: tuple[Cost, ...]


class Selection(NamedTuple):
    """What a function makes of every state of one shape: a pattern, which shows some of the items."""

    shape: Shape
    places: list[int]
    labels: list[dict[Any, Any] | None]  # what each of them shows for an item, if not the item itself


def recognise(moves: Moves, state: State) -> Permutations | None:
    for shape in shapes_of(state):
        with suppress(Exception):
            if _might_permute(moves, state, shape):
                return _proved(moves, shape)
    return None


def recognise_selection(function: Callable[[State], Any], state: State, shape: Shape) -> Selection | None:
    """For the states that have this one's items."""
    with suppress(Exception):
        values = {(type(item), item): item for item in shape.items(state) or ()}
        if len({*values.values()}) == len(values):  # or else 1 and 1.0 might get different labels
            pattern, items = _read(_twin_result(function, shape, [*values.values()]))
            return Selection(pattern, [item.place for item in items], [item.labels for item in items])
    return None


def _might_permute(moves: Moves, state: State, shape: Shape) -> bool:
    """This spares most other problems the loading of the proof."""

    def children(parent: State) -> list[State]:
        return [step[1] for step in islice(moves(parent), MOST_MOVES + 1)]

    first, items = children(state), Counter(shape.items(state))
    keeps_items = all(Counter(shape.items(child)) == items for child in first)
    return keeps_items and 0 < len(first) <= MOST_MOVES and all(len(children(each)) == len(first) for each in first[:4])


def _proved(moves: Moves, shape: Shape) -> Permutations:
    """Raises anything at all if there is no proof."""
    sources, costs = list[bytes](), list[Cost]()
    for step in islice(_twin_result(moves, shape), MOST_MOVES + 1):
        child, items = _read(step[1])
        places = [item.place for item in items]
        if child != shape or sorted(places) != [*range(shape.size)] or len(sources) == MOST_MOVES:
            raise ValueError
        sources.append(bytes(places))
        costs.append(step_cost(step))
    return Permutations(shape, tuple(sources), tuple(costs))


def _twin_result(function: Callable[[State], Any], shape: Shape, values: Sequence[Any] = ()) -> Any:
    from fewest.permutations.proof.sandbox import Sandbox
    from fewest.permutations.proof.stand_ins import Item, Text

    items: Iterator[Item] = map(Item, range(shape.size))
    twin = Sandbox(values).enter(as_given(function))
    return (Reordered(twin, function.words) if type(function) is Reordered else twin)(shape.state(items, Text))


def _read(value: Any) -> tuple[Shape, list[Any]]:
    """The shape and the items of what a twin has made."""
    from fewest.permutations.proof.stand_ins import Item, Text, refuse

    if type(value) is Item:
        return Shape(), [value]
    kind, parts = (str, value.letters) if type(value) is Text else (tuple, value) if type(value) is tuple else refuse()
    read = [*map(_read, parts)]
    return Shape(kind, tuple(shape for shape, _ in read)), [item for _, items in read for item in items]
