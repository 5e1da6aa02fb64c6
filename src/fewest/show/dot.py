"""The state graph with the solution marked, for Graphviz."""

from itertools import pairwise
from typing import Any

from fewest import river, tiles
from fewest.errors import InputError
from fewest.messages import Message
from fewest.problem import Problem, State
from fewest.result import Result
from fewest.show import river_text, tile_text
from fewest.show.graph import state_graph
from fewest.show.languages import WRITTEN, Language
from fewest.show.panels import FAINT, HOME, TRAY
from fewest.show.story import move_text, plain_text, story_of
from fewest.show.text import plain_number

MOST_STATES = 2_000
MARKED = f'color="{HOME}", fontcolor="{HOME}", penwidth=3'
# Graphviz reads backslash codes and HTML entities even inside quotes.
ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;", "\n": "\\n"})


def render(result: Result, lang: str) -> str:
    puzzle, language = result.puzzle, WRITTEN[lang]
    if puzzle is None:
        raise InputError("this result does not hold its problem, so it has no state graph")
    problem = puzzle if isinstance(puzzle, Problem) else puzzle.problem()
    graph = state_graph(problem, max_states=MOST_STATES, progress=False)
    if graph is None:
        raise InputError(
            Message(
                "dot-too-large",
                "a .dot file holds at most {most:,} states, and this puzzle has more; try .html or .svg",
                most=MOST_STATES,
            )
        )
    path = [graph.numbers[state] for state in result.states]
    taken = {pair: move_text(puzzle, move, language) for pair, move in zip(pairwise(path), result.moves, strict=True)}
    story = story_of(result, language, 0, 0)
    lines = [
        f'graph [label={_quoted(story.title, story.summary)}, labelloc=t, fontname="Helvetica"]',
        f'node [shape=box, style="rounded,filled", color="{FAINT}", fillcolor="{TRAY}", fontname="Courier"]',
        f'edge [color="{FAINT}", fontcolor="{FAINT}", fontname="Helvetica", fontsize=10]',
    ]
    for state, number in graph.numbers.items():
        marks = (f", {MARKED}" if number in path else "") + (", peripheries=2" if number in (0, *path[-1:]) else "")
        lines.append(f"{number} [label={_quoted(_state_text(puzzle, state, language))}{marks}]")
    for source, target, move, cost in graph.edges:
        text = move_text(puzzle, move, language)
        label = _quoted(text if cost == 1 else f"{text} ({plain_number(cost)})")
        # Only edges that lead away from the start place the states, so that each row is one distance.
        marks = ", constraint=false" if target <= source else ""
        marks += f", {MARKED}" if taken.get((source, target)) == text else ""
        lines.append(f"{source} -> {target} [label={label}{marks}]")
    return "digraph states {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _state_text(puzzle: Any, state: State, language: Language) -> str:
    if isinstance(puzzle, tiles.Puzzle):
        width = max(map(len, rows := tile_text.board_text(state, puzzle.cols).split("\n")))
        return "\n".join(row.ljust(width) for row in rows)
    if not isinstance(puzzle, river.Puzzle):
        return plain_text(state)
    left, right = (river_text.group_text(puzzle, group, language) or "-" for group in puzzle.banks(state))
    boat = language.say("boat").lower()
    return f"{left}\n~~~\n{right} + {boat}" if state[-1] else f"{left} + {boat}\n~~~\n{right}"


def _quoted(*lines: str) -> str:
    return '"' + "\n".join(filter(None, lines)).translate(ESCAPES) + '"'
