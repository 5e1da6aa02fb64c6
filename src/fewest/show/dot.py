"""The state graph with the solution marked, for Graphviz."""

from itertools import pairwise

from fewest.errors import InputError
from fewest.messages import Message
from fewest.show.graph import state_graph
from fewest.show.panels import FAINT, HOME, TRAY
from fewest.show.presenter import Presenter
from fewest.show.text import Answer, plain_number

MOST_STATES = 2_000
MARKED = f'color="{HOME}", fontcolor="{HOME}", penwidth=3'
# Graphviz reads backslash codes and HTML entities even inside quotes.
ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;", "\n": "\\n"})


def render(answer: Answer, presenter: Presenter) -> str:
    if presenter.puzzle is None:
        raise InputError("this result does not hold its problem, so it has no state graph")
    graph = state_graph(problem := presenter.problem(), MOST_STATES)
    if graph is None:
        raise InputError(
            Message(
                "dot-too-large",
                "a .dot file holds at most {most:,} states, and this puzzle has more; try .html or .svg",
                most=MOST_STATES,
            )
        )
    key = problem.key or (lambda state: state)
    path = [graph.numbers[key(state)] for state in answer.states]
    taken = {pair: presenter.move_text(move) for pair, move in zip(pairwise(path), answer.moves, strict=True)}
    heading = _quoted(presenter.title(), presenter.summary(answer))
    lines = [
        f'graph [label={heading}, labelloc=t, fontname="Helvetica"]',
        f'node [shape=box, style="rounded,filled", color="{FAINT}", fillcolor="{TRAY}", fontname="Courier"]',
        f'edge [color="{FAINT}", fontcolor="{FAINT}", fontname="Helvetica", fontsize=10]',
    ]
    for number, state in enumerate(graph.states):
        is_end = number < graph.layers[0] or number in path[-1:]
        marks = (f", {MARKED}" if number in path else "") + (", peripheries=2" if is_end else "")
        lines.append(f"{number} [label={_quoted(presenter.state_text(state))}{marks}]")
    for source, target, move, cost in graph.edges:
        text = presenter.move_text(move)
        label = _quoted(text if cost == 1 else f"{text} ({plain_number(cost)})")
        # Only edges that lead away from the start place the states, so that each row is one distance.
        marks = ", constraint=false" if target <= source else ""
        marks += f", {MARKED}" if taken.get((source, target)) == text else ""
        lines.append(f"{source} -> {target} [label={label}{marks}]")
    return "digraph states {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _quoted(*lines: str) -> str:
    return '"' + "\n".join(filter(None, lines)).translate(ESCAPES) + '"'
