"""From the arguments that users give to a `Puzzle`."""

import os
from collections.abc import Mapping, Sequence
from itertools import islice
from string import ascii_uppercase
from typing import Any, TypeAlias

from fewest.errors import InputError
from fewest.keywords import checks_keywords
from fewest.messages import Message
from fewest.river import checks, reading
from fewest.river.model import LEFT, Boat, Kind, Rule, State
from fewest.river.puzzle import Puzzle

Source: TypeAlias = int | str | os.PathLike[str] | Mapping[str, Any] | Puzzle
SINGULARS = {"wolves": "wolf", "missionaries": "missionary", "cannibals": "cannibal"}


@checks_keywords()
def describe(
    sheep: Source,
    wolves: int | None = None,
    *,
    boat: int | None = None,
    safe_boat: bool = False,
    start: Sequence[int | str] | None = None,
    names: Sequence[str] | None = None,
    couples: int | None = None,
    times: Sequence[float] | None = None,
) -> Puzzle:
    """The puzzle for two counts; or for one built-in name, path, dict with a file's keys, or `Puzzle`.

    `boat` (the seats), `safe_boat`, `start` and `names` replace what the puzzle itself says. A name may give both of
    its forms, as in "goose/geese". `couples` resizes the built-in "husbands", and `times` the built-in "torch".
    """
    puzzle = _load(sheep) if wolves is None else _sheep_and_wolves(sheep, wolves)
    if couples is not None:
        puzzle = _with_couples(_only(puzzle, "husbands", "couples"), couples)
    if times is not None:
        puzzle = _with_times(_only(puzzle, "torch", "times"), times)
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


def _only(puzzle: Puzzle, name: str, option: str) -> Puzzle:
    if puzzle != reading.built_in(name):
        raise InputError(
            Message("river-resize", "{option} applies only to the built-in puzzle {name}", option=option, name=name)
        )
    return puzzle


def _with_couples(husbands: Puzzle, couples: int) -> Puzzle:
    count = checks.count("couples", couples, least=1, most=reading.MAX_KINDS // 2)
    kinds = tuple(Kind(f"{title} {_letters(couple)}") for couple in range(count) for title in ("Mr", "Mrs"))
    men = range(0, len(kinds), 2)
    rules = tuple(Rule((man + 1,), tuple(other for other in men if other != man), (man,)) for man in men if count > 1)
    title = husbands.title if kinds == husbands.kinds else "The jealous husbands"
    return husbands._replace(kinds=kinds, rules=rules, start=(*[1] * len(kinds), LEFT), title=title)


def _with_times(torch: Puzzle, times: Sequence[float]) -> Puzzle:
    if not isinstance(times, list | tuple | range) or not 1 <= len(times) <= reading.MAX_KINDS:
        checks.refuse(
            "times", Message("river-want-times", "a list of 1 to {most} numbers", most=reading.MAX_KINDS), times
        )
    key = Message("river-each-of", "each of {key}", key="times")
    kinds = tuple(Kind(_letters(number), time=checks.amount(key, time)) for number, time in enumerate(times))
    return torch._replace(kinds=kinds, start=(*[1] * len(kinds), LEFT))


def _letters(number: int) -> str:
    """A to Z, then AA, AB and so on."""
    rounds, last = divmod(number, len(ascii_uppercase))
    return (_letters(rounds - 1) if rounds else "") + ascii_uppercase[last]


def _load(source: Source) -> Puzzle:
    if isinstance(source, Puzzle):
        return source
    if isinstance(source, Mapping):
        return reading.from_data(source)
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            Message(
                "river-no-puzzle", "give two counts (sheep and wolves), the name of a built-in puzzle, or a puzzle file"
            )
        )
    if isinstance(source, str) and source.isalpha():
        is_file = os.path.isfile(source)  # noqa: PTH113 - Path.is_file raises on a name that is too long
        if source.casefold() in reading.BUILT_IN or not is_file:
            return reading.built_in(source)
    return reading.read(source)


def _renamed(puzzle: Puzzle, names: Sequence[str]) -> tuple[Kind, ...]:
    if not isinstance(names, list | tuple) or len(names) != len(puzzle.kinds):
        checks.refuse(
            "names",
            Message("river-want-names", "{count} names, one for each kind of traveller", count=len(puzzle.kinds)),
            names,
        )
    kinds = []
    for kind, forms in zip(puzzle.kinds, names, strict=True):
        name = checks.name(Message("river-each-of", "each of {key}", key="names"), forms)
        singular, _, plural = name.partition("/")
        if not (singular.isalpha() and plural.isalpha()):
            singular, plural = SINGULARS.get(name, ""), name
        kinds.append(kind._replace(name=plural, singular=singular))
    if len({kind.name.casefold() for kind in kinds}) < len(kinds):
        raise InputError(Message("river-same-names", "names must differ from each other"))
    return tuple(kinds)


def _start(puzzle: Puzzle, start: Sequence[int | str]) -> State:
    """From a whole state, or from just the left bank's counts and the boat's place."""
    size = len(puzzle.kinds)
    if not isinstance(start, list | tuple) or len(start) not in (size + 1, len(puzzle.start)):
        kinds = ", ".join(kind.name for kind in puzzle.kinds)
        wanted = Message(
            "river-want-start", "the counts on the left bank ({kinds}) and then the boat's side", kinds=kinds
        )
        checks.refuse("start", wanted, start)
    values, unplaced, state = iter(start[:-1]), list(puzzle.everyone), []
    for kind, value in zip([*range(size)] * (1 + puzzle.islands), values, strict=False):
        state.append(checks.count(f"start: {puzzle.kinds[kind].name}", value, most=unplaced[kind]))
        unplaced[kind] -= state[-1]
    key, boat = Message("river-start-side", "start: the boat's side"), start[-1]
    place = checks.side(key, boat) if isinstance(boat, str) else checks.count(key, boat, most=1 + puzzle.islands)
    if len(start) < len(puzzle.start):
        return puzzle.state_with(state, place)
    groups = puzzle.places(tuple(state))
    for kind in puzzle.limited:
        name, most = puzzle.kinds[kind].name, puzzle.kinds[kind].trips or 0
        for group in groups:
            left = [checks.count(f"start: {name}.trips", value, most=most) for value in islice(values, group[kind])]
            state += sorted(left, reverse=True)
    return (*state, place)
