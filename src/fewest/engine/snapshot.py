"""A paused search as plain data, from which either engine can go on."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple, TypeAlias, cast

from fewest.algorithms.containers import COST, NUMBER, STATE, Kind
from fewest.costs import plain
from fewest.engine.protocol import Engine, TableEngine
from fewest.problem import State

Side: TypeAlias = dict[str, Any]
Converters: TypeAlias = dict[str, Callable[[Any], Any]]


class Snapshot(NamedTuple):
    """A side has what its workspace declares, by name, with each state as its position in `states`.

    A table is a list with an item or None for each state. Other containers are lists in their own order, a heap's from
    its least entry on. What a side lacks keeps its first value.
    """

    states: list[State]  # the starts of each side, and then the rest in the order in which they were seen
    sides: list[Side]
    nearest: list[State]  # the way to the state of least estimate


def variables_of(engine: Engine[Any], side: int = 0) -> Side:
    """Those that do not hold a state."""
    converters: Converters = {COST: engine.cost, NUMBER: plain}
    fields = {name: kind.fields[0] for name, kind in engine.declared("variable").items() if STATE not in kind.fields}
    return {name: converters[field](getattr(engine.sides[side], name)) for name, field in fields.items()}


def take(engine: Engine[Any]) -> Snapshot:
    views = [engine.handles(side) for side in range(len(engine.sides))]
    handles = [*dict.fromkeys(chain(*(side.starts() for side in engine.sides), *views))]
    numbers = {handle: number for number, handle in enumerate(handles)}
    # Iterative deepening may have forgotten a parent. Only its mark on the child counts then, so any will do.
    converters: Converters = {STATE: lambda handle: numbers.get(handle, 0), COST: plain, NUMBER: int}
    sides = [
        {name: _written(getattr(side, name), kind, handles, converters) for name, kind in engine.declared().items()}
        for side in engine.sides
    ]
    return Snapshot(engine.states(handles), sides, [*engine.nearest_path()])


def _written(held: Any, kind: Kind, handles: Sequence[Any], converters: Converters) -> Any:
    convert = converters[kind.fields[0]]
    if kind.form == "variable":
        return convert(held)
    if kind.form == "table":
        return [convert(held[handle]) if handle in held else None for handle in handles]
    return [*_converted(held, kind, converters)]


def load(snapshot: Snapshot, engine: Engine[Any], paced: Callable[[Any], Iterable[Any]] = iter) -> None:
    """The search must not have begun. `paced` passes on long runs of items, and may raise to end that."""
    handles = cast("TableEngine[Any]", engine).adopt(snapshot.states)
    converters: Converters = {STATE: handles.__getitem__, COST: engine.exactly, NUMBER: int}
    for saved, side in zip(snapshot.sides, engine.sides, strict=True):
        for name in saved.keys() & engine.declared().keys():
            kind = engine.declared()[name]
            convert = converters[kind.fields[0]]
            if kind.form == "variable":
                setattr(side, name, convert(saved[name]))
            elif kind.form == "table":
                table = getattr(side, name)
                for handle, item in paced(zip(handles, saved[name], strict=False)):
                    if item is not None:
                        table[handle] = convert(item)
            else:
                getattr(side, name).extend(paced(_converted(saved[name], kind, converters)))
    engine.workspace.nearest_path, engine.workspace.is_nearest_new = snapshot.nearest, False


def _converted(items: Iterable[Any], kind: Kind, converters: Converters) -> Iterable[Any]:
    if len(kind.fields) == 1:
        return map(converters[kind.fields[0]], items)
    columns = zip(kind.fields, zip(*items, strict=True), strict=False)
    return zip(*(map(converters[field], column) for field, column in columns), strict=True)
