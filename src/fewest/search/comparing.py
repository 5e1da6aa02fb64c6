"""`compare`: every algorithm on one problem, side by side."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from html import escape
from time import perf_counter
from typing import Any, NamedTuple, Unpack

from fewest.algorithms.catalog import CATALOG
from fewest.costs import exceeds
from fewest.errors import InputError, Interrupted
from fewest.keywords import checks_keywords
from fewest.limits.limiter import Limits
from fewest.messages import Message
from fewest.problem import AnyOf, Cost, DominanceOf, MovesOf, MoveT, Problem, StateT
from fewest.result import Result
from fewest.search.checks import check_function, check_problem
from fewest.search.options import EngineName, Ties, can_go_backward, check_options
from fewest.search.solving import solve
from fewest.show.table import Column, html_table, text_line
from fewest.show.text import plain_number, printable
from fewest.yields import in_own_forms

SECONDS_EACH = 2.0
REPEATING_SECONDS, MOST_REPEATS = 0.02, 15


class Contestant(NamedTuple):
    algorithm: Any
    heuristic: str | None = None


class Row(NamedTuple):
    algorithm: str
    heuristic: str | None
    result: Result


class Comparison(list[Row]):
    """A row for each algorithm and heuristic. It prints as a table."""

    def __repr__(self) -> str:
        return "\n".join(table_lines(self, [row.heuristic for row in self], known=self))

    def _repr_html_(self) -> str:
        notes = "".join(f"<p>{escape(note)}</p>" for note in _notes(self))
        return html_table(_columns([]), map(_cells, self)) + notes


@checks_keywords(Limits)
def compare(
    start: StateT | AnyOf[StateT],
    moves: MovesOf[StateT, MoveT],
    goal: Callable[[StateT], object] | object,
    heuristics: Mapping[str, Callable[[StateT], Cost]] | None = None,
    *,
    heuristic: Callable[[StateT], Cost] | None = None,
    backward: MovesOf[StateT, Any] | None = None,
    key: Callable[[StateT], Hashable] | None = None,
    dominance: DominanceOf[StateT] | None = None,
    yields: str | None = None,
    engine: EngineName = "auto",
    ties: Ties = "deepest",
    max_cost: Cost = None,
    **limits: Unpack[Limits],
) -> Comparison:
    """Run each algorithm that suits the problem, and those that take a heuristic with each of `heuristics`.

    The limits hold for each run, and `max_seconds` is 2 unless given.

    >>> [row.algorithm for row in compare(1, lambda n: [("add 1", n + 1)], 4) if row.result.optimal]
    ['bfs', 'iddfs', 'dijkstra']
    """
    problem = in_own_forms(Problem(start, moves, goal, heuristic, backward, key, dominance), yields)
    entrants, run = own_contest(problem, heuristics, engine=engine, ties=ties, max_cost=max_cost, **limits)
    rows = Comparison()
    try:
        for row in race(entrants, run):
            rows.append(row)
    except KeyboardInterrupt:
        raise Interrupted(rows) from None
    return Comparison(_judged(row, rows) for row in rows)


def own_contest(
    problem: Problem, heuristics: Mapping[str, Any] | None, **options: Any
) -> tuple[list[Contestant], Callable[[Contestant], Result]]:
    """The contestants for a user's problem, and what runs one."""
    if not isinstance(heuristics, Mapping | None):
        raise InputError(Message("heuristics-not-dict", "heuristics must be a dict from names to functions"))
    guides = {str(name): function for name, function in (heuristics or {}).items()}
    if problem.heuristic is not None and problem.heuristic not in guides.values():
        guides.setdefault("heuristic", problem.heuristic)
    options = {"max_seconds": SECONDS_EACH} | options
    check_problem(problem)
    check_options(**options)
    for name, function in guides.items():
        check_function(f"heuristics[{name!r}]", function)

    def run(contestant: Contestant) -> Result:
        guided = problem._replace(heuristic=None if contestant.heuristic is None else guides[contestant.heuristic])
        return solve(**guided._asdict(), algorithm=contestant.algorithm, **options)

    return contestants(can_go_backward(problem), guides, guides), run


def contestants(
    has_way_back: bool, heuristics: Collection[str], for_rough: Collection[str], without: Collection[str] = ()
) -> list[Contestant]:
    """The blind algorithms, then the exact ones with each of `heuristics`, and the others with each of `for_rough`."""
    suited = [
        algorithm
        for algorithm in CATALOG.values()
        if (has_way_back or "backward" not in algorithm.needs)
        and not algorithm.weights
        and algorithm.name not in without
    ]
    blind = [Contestant(algorithm.name) for algorithm in suited if "heuristic" not in algorithm.uses]
    informed = [algorithm for algorithm in suited if "heuristic" in algorithm.uses]
    exact = [Contestant(each.name, name) for each in informed if each.is_bounding for name in heuristics]
    rough = [Contestant(each.name, name) for each in informed if not each.is_bounding for name in for_rough]
    return blind + exact + rough


def race(entrants: Iterable[Contestant], run: Callable[[Contestant], Result]) -> Iterator[Row]:
    rows: list[Row] = []
    for contestant in entrants:
        rows.append(_judged(Row(*contestant, _timed(run, contestant)), rows))
        yield rows[-1]


def table_lines(rows: Iterable[Row], heuristics: Iterable[str | None], known: Iterable[Row] = ()) -> Iterator[str]:
    """Each as soon as its row has come. The columns fit the rows that are `known` beforehand."""
    columns, seen = _columns(heuristics, known), list[Row]()
    yield text_line(columns, (column.heading for column in columns))
    for row in rows:
        seen.append(row)
        yield text_line(columns, _cells(row))
    yield from _notes(seen)


def _timed(run: Callable[[Contestant], Result], contestant: Contestant) -> Result:
    """One timing of a very short search is mostly noise, so it gets the least of several."""
    deadline = perf_counter() + REPEATING_SECONDS
    results = [run(contestant)]
    while perf_counter() < deadline and len(results) < MOST_REPEATS and results[-1].status != "stopped":
        results.append(run(contestant))
    return min(results, key=lambda result: (result.status != results[0].status, result.seconds))


def _judged(row: Row, others: Iterable[Row]) -> Row:
    """A claim that rests on the user's functions falls if another run found a better solution."""
    result, costs = row.result, [other.result.cost for other in others if other.result]
    if not (costs and result.assumes):
        return row
    reason = Message("compare-refuted", "another run found a solution of cost {cost}", cost=plain_number(min(costs)))
    if result.status == "unsolvable":
        return row._replace(result=replace(result, status="stopped", lower_bound=0, assumes="", reason=reason))
    if result and exceeds(result.cost, min(costs)):
        return row._replace(result=replace(result, optimal=False, lower_bound=0, assumes="", reason=reason))
    return row


def _columns(heuristics: Iterable[str | None], known: Iterable[Row] = ()) -> Sequence[Column]:
    return [
        Column("Algorithm", 13),
        Column("Heuristic", max([15, *(len(name or "") for name in heuristics)])),
        Column("Length", max([10, *(len(_cells(row)[2]) for row in known)]), is_number=True),
        Column("Optimal", 7),
        Column("Expanded", 13, is_number=True),
        Column("In memory", 13, is_number=True),
        Column("Seconds", 9, is_number=True),
        Column("Engine", 0),
    ]


def _cells(row: Row) -> list[str]:
    result = row.result
    mark = "*" if _is_conditional(result) else ""
    if result:
        cost = "" if result.cost == len(result.moves) else f" in {plain_number(result.cost)}"
        outcome = [f"{len(result.moves):,}{cost}", f"yes{mark}" if result.optimal else "no"]
    else:
        outcome = [result.status + mark, "-"]
    work = f"{result.expanded:,}", f"{result.stored:,}", f"{result.seconds:.6f}", result.engine
    return [row.algorithm, row.heuristic or "-", *outcome, *work]


def _notes(rows: Sequence[Row]) -> list[str]:
    """What the claims rest on, and why a heuristic proved nothing with an algorithm that could have."""
    assumptions = dict.fromkeys(row.result.assumes for row in rows if _is_conditional(row.result))
    exact = [row for row in rows if row.heuristic and CATALOG[row.algorithm].is_bounding]
    faults = {row.heuristic: row.result.reason for row in exact if _is_refuted(row.result)}
    notes = [f"* if {'; if '.join(assumptions)}"] if assumptions else []
    return notes + [printable(f"{name}: {reason}") for name, reason in faults.items()]


def _is_refuted(result: Result) -> bool:
    return bool(result) and not result.optimal and not result.lower_bound


def _is_conditional(result: Result) -> bool:
    return bool(result.assumes) and (result.optimal or result.status == "unsolvable")
