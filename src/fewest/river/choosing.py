"""From the arguments that users give to a `Puzzle`."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from fewest.errors import InputError
from fewest.river import checks, reading
from fewest.river.puzzle import LEFT, Boat, Kind, Puzzle, Rule, State

Source: TypeAlias = int | str | os.PathLike[str] | Mapping[str, Any] | Puzzle
SINGULARS = {"wolves": "wolf", "missionaries": "missionary", "cannibals": "cannibal"}


def describe(
    sheep: Source,
    wolves: int | None = None,
    *,
    boat: int | None = None,
    safe_boat: bool = False,
    start: Sequence[int | str] | None = None,
    names: Sequence[str] | None = None,
) -> Puzzle:
    """The puzzle for two counts; or for one built-in name, path, dict with a file's keys, or `Puzzle`.

    `boat` (the seats), `safe_boat`, `start` and `names` replace what the puzzle itself says. A name may give both of
    its forms, as in "goose/geese".
    """
    puzzle = _load(sheep) if wolves is None else _sheep_and_wolves(sheep, wolves)
    seats = puzzle.boat.seats if boat is None else checks.count("boat", boat, least=1)
    return puzzle._replace(
        kinds=puzzle.kinds if names is None else _renamed(puzzle, names),
        boat=puzzle.boat._replace(seats=seats, safe=bool(safe_boat) or puzzle.boat.safe),
        start=puzzle.start if start is None else _start(puzzle, start),
    )


def _sheep_and_wolves(sheep: object, wolves: object) -> Puzzle:
    flock = Kind("sheep", checks.count("sheep", sheep))
    pack = Kind("wolves", checks.count("wolves", wolves), singular=SINGULARS["wolves"])
    rule = Rule(victims=(0,), threats=(1,), outnumbered=True)
    return Puzzle((flock, pack), Boat(seats=2), (rule,), (flock.number, pack.number, LEFT))


def _load(source: Source) -> Puzzle:
    if isinstance(source, Puzzle):
        return source
    if isinstance(source, Mapping):
        return reading.from_data(source)
    if not isinstance(source, str | os.PathLike):
        raise InputError("give two counts (sheep and wolves), the name of a built-in puzzle, or a puzzle file")
    if isinstance(source, str) and source.isalpha():
        is_file = os.path.isfile(source)  # noqa: PTH113 - Path.is_file raises on a name that is too long
        if source.casefold() in reading.BUILT_IN or not is_file:
            return reading.built_in(source)
    return reading.read(source)


def _renamed(puzzle: Puzzle, names: Sequence[str]) -> tuple[Kind, ...]:
    if not isinstance(names, list | tuple) or len(names) != len(puzzle.kinds):
        checks.refuse("names", f"{len(puzzle.kinds)} names, one for each kind of traveller", names)
    kinds = []
    for kind, forms in zip(puzzle.kinds, names, strict=True):
        name = checks.name("each of names", forms)
        singular, _, plural = name.partition("/")
        if not (singular.isalpha() and plural.isalpha()):
            singular, plural = SINGULARS.get(name, ""), name
        kinds.append(kind._replace(name=plural, singular=singular))
    if len({kind.name.casefold() for kind in kinds}) < len(kinds):
        raise InputError("names must differ from each other")
    return tuple(kinds)


def _start(puzzle: Puzzle, start: Sequence[int | str]) -> State:
    if not isinstance(start, list | tuple) or len(start) != len(puzzle.kinds) + 1:
        kinds = ", ".join(kind.name for kind in puzzle.kinds)
        checks.refuse("start", f"the counts on the left bank ({kinds}) and then the boat's side", start)
    waiting = zip(puzzle.kinds, start[:-1], strict=True)
    counts = [checks.count(f"start: {kind.name}", count, most=kind.number) for kind, count in waiting]
    return (*counts, checks.side("start: the boat's side", start[-1]))
