"""A weighted graph as a textbook exercise gives it: lines of `A B 3`, and lines of estimates such as `A 4`."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from math import inf
from typing import NamedTuple

from fewest.errors import InputError
from fewest.messages import Message
from fewest.problem import Cost, Problem
from fewest.web.subjects import graph_text
from fewest.web.subjects.graph_text import ARROW, MAX_NAME, NUMBER, PUNCTUATION, QUOTES, TWO_WAY_ARROW, Edge

MAX_NODES, MAX_EDGES = 200, 1_000
GAP = rf"(?:{PUNCTUATION}|[\s{{}}{QUOTES}\u2013\u2014→]|->|=>|-(?=\s))"  # between the names and numbers of a list
H_OF = r"\b[hH] ?(?=\([^()\n]*\)[ \t=:,;]*[-+.\d])"  # but not the node of `H (4)`
FIRST_HEADINGS = {"from", "source", "node", "state", "de", "origem", "nó", "estado"}
SECOND_HEADINGS = {"to", "target", "para", "destino"}


class Graph(NamedTuple):
    edges: dict[str, dict[str, Cost]]  # from each node, in the order in which they were typed

    def node(self, name: str) -> str:
        """The node that is spelled so, in any letter case."""
        for node in self.edges:
            if node.casefold() == name.casefold():
                return node
        raise InputError(Message("graph-unknown-node", "no edge touches “{node}”", node=name[:MAX_NAME]))

    def listed(self, line: str, after: str = "") -> Iterator[tuple[str, str]]:
        """Each node that a line names, and the text after it that matches `after`. The longest name that fits wins."""
        names = "|".join(map(re.escape, sorted(self.edges, key=len, reverse=True)))
        entry = re.compile(rf"{GAP}*?({names}){f'{GAP}+?' if after else ''}({after})(?:{GAP}+?|$)", re.IGNORECASE)
        rest = " ".join(line.split())
        while not re.fullmatch(f"{GAP}*", rest):
            if not (found := entry.match(rest)):
                raise self._not_listed(rest, after)
            yield self.node(found[1]), found[2]
            rest = rest[found.end() :]

    def _not_listed(self, rest: str, after: str) -> InputError:
        name = re.split(PUNCTUATION + (r"|\s(?=[-+.]?\d\S*$)" if after else ""), rest.lstrip(" ,;"))[0]
        self.node(name.strip(f" {QUOTES}"))
        return InputError(Message("graph-estimate-form", "write an estimate as a name and a number, such as A 4"))

    def ends(self, text: str, usual: str, position: int) -> list[str]:
        """The nodes that a text lists. For none, the one called `usual`, or else the one at `position`."""
        named = [node for _, line in graph_text.lines(text) for node, _ in self.listed(line)]
        usual_ones = [node for node in self.edges if node.casefold() == usual]
        return list(dict.fromkeys(named)) or usual_ones or [[*self.edges][position]]

    def problem(self, start: str, goals: list[str], estimates: dict[str, Cost]) -> Problem:
        into: dict[str, dict[str, Cost]] = {node: {} for node in self.edges}
        for node, targets in self.edges.items():
            for target, cost in targets.items():
                into[target][node] = cost
        return Problem(
            start,
            lambda node: [(target, target, cost) for target, cost in self.edges[node].items()],
            goals[0] if len(goals) == 1 else lambda node: node in goals,
            lambda node: estimates.get(node, 0),
            lambda node: [(node, source, cost) for source, cost in into[node].items()],
        )


def read_edges(text: str, one_way: bool, thousands: str = ",") -> Graph:
    """`A B` costs 1. An arrow, as in `A -> B 3`, overrules `one_way`. Of two like edges the cheaper counts."""
    edges: dict[str, dict[str, Cost]] = {}
    spellings: dict[str, str] = {}
    typed: dict[int, Edge] = {}
    for number, line in _below_heading(text, columns=3):
        with _at_line(number):
            edge = typed[number] = graph_text.edge(line)
            cost = graph_text.amount(edge.cost, thousands)
        source, target = (spellings.setdefault(name.casefold(), name) for name in edge[:2])
        edges.setdefault(source, {})
        edges.setdefault(target, {})
        is_one_way = {ARROW: True, TWO_WAY_ARROW: False}.get(edge.mark, one_way)
        for one, other in [(source, target)] if is_one_way else [(source, target), (target, source)]:
            if cost < edges[one].get(other, inf):
                edges[one][other] = cost
        if len(edges) > MAX_NODES or len(typed) > MAX_EDGES:
            raise InputError(
                Message(
                    "graph-too-large",
                    "a graph may have at most {nodes:,} nodes and {edges:,} edges",
                    nodes=MAX_NODES,
                    edges=MAX_EDGES,
                )
            )
    if not edges:
        raise InputError(Message("graph-empty", "give one edge a line, such as A B 3"))
    _check_numbered_names(typed, spellings)
    return Graph(edges)


def read_estimates(text: str, graph: Graph, thousands: str = ",") -> dict[str, Cost]:
    """Lines such as `A 4`, `A: 4` or `h(A) = 4`. A line may hold several."""
    estimates: dict[str, Cost] = {}
    for number, line in _below_heading(re.sub(H_OF, "", text), columns=2):
        with _at_line(number):
            for node, written in graph.listed(line, NUMBER):
                if estimates.setdefault(node, amount := graph_text.amount(written, thousands)) != amount:
                    raise InputError(Message("graph-two-estimates", "“{node}” has two estimates", node=node))
    return estimates


def _below_heading(text: str, columns: int) -> Iterator[tuple[int, str]]:
    lines = list(graph_text.lines(text))
    first = lines[0][1] if lines else ""
    cells = [cell.strip(QUOTES).casefold() for cell in graph_text.cells(first)[0]]
    names_columns = len(cells) == columns or cells[-1] in SECOND_HEADINGS
    is_heading = cells[0] in FIRST_HEADINGS and names_columns and not re.search(r"\d", first)
    return iter(lines[is_heading:])


def _check_numbered_names(typed: dict[int, Edge], names: Iterable[str]) -> None:
    """Beside a Terminal 1, `A, Terminal 2` hardly means a Terminal at a cost of 2."""
    stems = {found[1] for name in names if (found := re.fullmatch(r"(.+) \d+", name))}
    for number, edge in typed.items():
        if edge.may_end_name and edge.target.casefold() in stems:
            doubt = Message(
                "graph-cost-or-name",
                "{cost} could be the cost, or part of the name “{name} {cost}”; put a comma before the cost",
                cost=edge.cost,
                name=edge.target,
            )
            raise graph_text.at_line(number, doubt)


@contextmanager
def _at_line(number: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise graph_text.at_line(number, str(error)) from None
