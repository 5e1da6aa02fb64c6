"""What the page may ask. Those that search check the question at once, and return a job for `Searches` to run."""

from collections.abc import Iterator
from typing import Any

from fewest import river, tiles
from fewest.limits.watch import Limits
from fewest.result import Result
from fewest.show import comparison, river_text
from fewest.show.graph import state_graph
from fewest.show.scene import scene, setting
from fewest.show.story import move_text
from fewest.show.text import plain_number
from fewest.tiles.goals import GOAL_NAMES, named_goal
from fewest.tiles.plain import MAX_TUNED_CELLS
from fewest.tiles.rules import can_reach
from fewest.web.asking import MAX_SIDE, Question
from fewest.web.searches import Job, Message

SOLVE_SECONDS, LARGE_BOARD_SECONDS = 60, 10
ADVICE_SECONDS = 0.5
COMPARE_SECONDS = 1.0  # for each algorithm
MAX_GRAPH_STATES = 400
MAX_FRAMES = 5_000
MAX_SCRAMBLE_MOVES = 1_000


def describe(question: Question) -> Message:
    """A puzzle as the page draws it, and what is known of it without a search."""
    puzzle, language = question.puzzle(), question.language
    drawn = setting(puzzle, language)
    if isinstance(puzzle, river.Puzzle):
        return {"setting": drawn, "rules": [*map(language.translate, river.rules(puzzle))]}
    goals = {name: named_goal(name, puzzle.shape) for name in GOAL_NAMES}
    return {
        "setting": drawn,
        "solvable": puzzle.unsolvable_reason() is None,
        "reachable": [name for name, goal in goals.items() if can_reach(puzzle.shape, puzzle.start, goal)],
    }


def scramble(question: Question) -> Message:
    rows, cols = (question.count(name, 1, MAX_SIDE) for name in ("rows", "cols"))
    moves = question.count("moves", 0, MAX_SCRAMBLE_MOVES) if question.has("moves") else None
    return {"board": str(tiles.scramble(rows, cols, goal=question.text("goal", "blank-last"), moves=moves))}


def cross(question: Question) -> Message:
    """Where carrying `load` leads from `state`, or the rule that forbids it."""
    puzzle = question.river_puzzle()
    load = question.counts("load", len(puzzle.kinds))
    if breach := puzzle.breach(puzzle.start, load):
        return {"breach": river_text.breach_text(puzzle, breach, question.language), "place": breach.place}
    return {"state": puzzle.after(puzzle.start, load), "cost": plain_number(puzzle.time(load))}


def solve(question: Question) -> Job:
    puzzle, language = question.puzzle(), question.language
    seconds = LARGE_BOARD_SECONDS if len(puzzle.start) > MAX_TUNED_CELLS else SOLVE_SECONDS

    def job(limits: Limits) -> Iterator[Message]:
        result = _solved(puzzle, limits | {"max_seconds": seconds})
        yield _verdict(result) | {"scene": scene(result, language, MAX_FRAMES, MAX_FRAMES * MAX_SIDE**2)}

    return job


def advise(question: Question) -> Job:
    """The best way on that a moment's search finds: for hints, and for the distance still to go."""
    puzzle, language = question.puzzle(), question.language

    def job(limits: Limits) -> Iterator[Message]:
        result = _solved(puzzle, limits | {"max_seconds": ADVICE_SECONDS})
        wording = {move: move_text(puzzle, move, language) for move in set(result.moves)}
        yield _verdict(result) | {"moves": [[move, wording[move]] for move in result.moves]}

    return job


def graph(question: Question) -> Job:
    """The states of a river puzzle in layers, and the pairs that a crossing joins. They are null if too many."""
    puzzle = question.river_puzzle()

    def job(limits: Limits) -> Iterator[Message]:
        found = state_graph(puzzle.problem(), **limits | {"max_states": MAX_GRAPH_STATES, "max_seconds": SOLVE_SECONDS})
        if found is None:
            yield {"states": None}
        else:
            pairs = sorted({(min(edge[:2]), max(edge[:2])) for edge in found.edges})
            yield {"states": list(found.numbers), "layers": found.layers, "pairs": pairs}

    return job


def compare(question: Question) -> Job:
    puzzle = question.puzzle()

    def job(limits: Limits) -> Iterator[Message]:
        yield {"contestants": comparison.contestants(puzzle)}
        for row in comparison.compare(puzzle, **limits | {"max_seconds": COMPARE_SECONDS}):
            yield {"row": row.record()}

    return job


def _solved(puzzle: river.Puzzle | tiles.Puzzle, limits: Limits) -> Result:
    return river.solve(puzzle, **limits) if isinstance(puzzle, river.Puzzle) else tiles.solve(puzzle, **limits)


def _verdict(result: Result) -> dict[str, Any]:
    return {name: getattr(result, name) for name in ("status", "cost", "optimal", "lower_bound", "seconds")}
