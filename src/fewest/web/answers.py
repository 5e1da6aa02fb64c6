"""What the page may ask. Those that search check the question at once, and return a job for `Searches` to run."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial

from fewest import tiles
from fewest.errors import InputError
from fewest.limits.limiter import Limiter, Limits
from fewest.show.graph import Graph, state_graph
from fewest.show.languages import WRITTEN
from fewest.show.presenter import presenter_of
from fewest.tiles.board import Shape
from fewest.web.asking import Question, blaming
from fewest.web.searches import Job, Record
from fewest.web.subjects import playable, subject
from fewest.web.subjects.rivers import RiverSubject
from fewest.web.subjects.subject import Playable
from fewest.web.subjects.tiles import MAX_SIDE

ADVICE_SECONDS = 0.5
GRAPH_SECONDS = 10
MAX_GRAPH_STATES = 5_000
MAX_GRAPH_LINES = 15_000
MAX_SCRAMBLE_MOVES = 1_000


def describe(question: Question) -> Record:
    """A puzzle as the page draws it, and what is known of it without a search."""
    shown = subject(question)
    return shown.facts() | {
        "identity": shown.identity(),
        "setting": shown.presenter.setting(),
        "algorithms": shown.algorithms(),
    }


def scramble(question: Question) -> Record:
    """A board for the `preferred` goal if that fits the size, and otherwise for `goal`."""
    rows, cols = (question.count(name, 1, MAX_SIDE) for name in ("rows", "cols"))
    moves = question.count("moves", 0, MAX_SCRAMBLE_MOVES) if question.has("moves") else None
    Shape(rows, cols).checked()

    def scrambled(goal: str) -> Record:
        return {"board": str(tiles.scramble(rows, cols, goal=goal, moves=moves)), "goal": goal}

    if preferred := question.text("preferred", ""):
        with suppress(InputError):
            return scrambled(preferred)
    with blaming("goal"):
        return scrambled(question.text("goal", "blank-last"))


def cross(question: Question) -> Record:
    return RiverSubject(question).follow(question.rows_of_counts("moves"))


def solve(question: Question) -> Job:
    puzzle = playable(question)
    return _way_on(puzzle, puzzle.seconds)


def advise(question: Question) -> Job:
    """The best way on that a moment's search finds: for hints, and for the distance still to go."""
    return _way_on(playable(question), ADVICE_SECONDS)


def _way_on(puzzle: Playable, seconds: float) -> Job:
    """Its words are in every language, so that a solution outlasts a change of language."""

    def job(limits: Limits) -> Iterator[Record]:
        result = puzzle.solve(limits | {"max_seconds": seconds})
        presenters = {code: presenter_of(puzzle.puzzle, language) for code, language in WRITTEN.items()}
        captions = map(
            cache(lambda move: {code: each.move_text(move) for code, each in presenters.items()}), result.moves
        )
        yield puzzle.verdict(result) | {"moves": list(zip(puzzle.numbered_moves(result), captions, strict=True))}

    return job


def graph(question: Question) -> Job:
    """The states of a river puzzle in layers, and the pairs that a crossing joins. They are null if too many."""
    puzzle = RiverSubject(question)

    def job(limits: Limits) -> Iterator[Record]:
        with Limiter(**limits | {"max_seconds": GRAPH_SECONDS}) as limiter:
            found = state_graph(puzzle.problem(), MAX_GRAPH_STATES, partial(_keep_to, limiter))
        if found is None:
            yield {"states": None, "most": MAX_GRAPH_STATES}
        else:
            states = [(state, puzzle.presenter.picture(state)) for state in found.states]
            yield {"states": states, "layers": found.layers} | _lines(found)

    return job


def _keep_to(limiter: Limiter) -> None:
    limiter.check()
    limiter.report()  # which is where a cancel is heard


def _lines(found: Graph) -> Record:
    """Where all the crossings would be a blot, only the one that first reaches each state."""
    pairs = {(min(edge[:2]), max(edge[:2])) for edge in found.edges}
    if len(pairs) <= MAX_GRAPH_LINES:
        return {"pairs": sorted(pairs), "whole": True}
    parents = {edge.target: edge.source for edge in reversed(found.edges) if edge.target}
    return {"pairs": sorted((parent, child) for child, parent in parents.items()), "whole": False}
