"""A weighted graph as a textbook exercise gives it: lines of `A B 3`, and lines of estimates such as `A 4`."""

import re
from collections.abc import Iterator
from fractions import Fraction
from math import inf
from typing import NamedTuple

from fewest.errors import InputError
from fewest.messages import Message
from fewest.problem import Cost, Problem

MAX_NODES, MAX_EDGES, MAX_NAME = 200, 1_000, 24
NUMBER = re.compile(r"[-+]?(\d{1,12}([.,]\d{0,12})?|\.\d{1,12})", re.ASCII)
ARROW = re.compile(r"(<-+>|↔)|(-+>|=>|→)")
DASH = re.compile(r"(?<=\s)[-\N{EN DASH}\N{EM DASH}]+(?=\s)|(?<=[^\W\d])[-\N{EN DASH}]+(?=\w)")
ESTIMATE_OF = re.compile(r"\bh\s*\(([^)]*)\)", re.IGNORECASE)
HEADINGS = {"from", "source", "node", "state", "de", "origem", "nó", "estado"}


class Graph(NamedTuple):
    edges: dict[str, dict[str, Cost]]  # from each node, in the order in which they were typed

    def node(self, name: str) -> str:
        """The node that is spelled so, in any letter case."""
        for node in self.edges:
            if node.casefold() == name.casefold():
                return node
        raise InputError(Message("graph-unknown-node", "no edge touches “{node}”", node=name[:MAX_NAME]))

    def ends(self, text: str, usual: str, position: int) -> list[str]:
        """The nodes that a text lists. For none, the one called `usual`, or else the one at `position`."""
        whole, nodes = text.strip(), [*self.edges]
        if not whole:
            return [next((node for node in nodes if node.casefold() == usual), nodes[position])]
        is_one = any(node.casefold() == whole.casefold() for node in nodes)
        return list(dict.fromkeys(map(self.node, [whole] if is_one else _cells(whole) or [whole])))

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


def read_edges(text: str, one_way: bool) -> Graph:
    """`A B` costs 1. An arrow, as in `A -> B 3`, overrules `one_way`. Of two like edges the cheaper counts."""
    edges: dict[str, dict[str, Cost]] = {}
    spellings: dict[str, str] = {}
    for count, (number, line) in enumerate(_lines(text), 1):
        arrow = ARROW.search(line)
        cells = _edge_cells(line, arrow)
        if count == 1 and _is_heading(cells, 3):
            continue
        if len(cells) not in (2, 3):
            raise _fault(number, Message("graph-edge-form", "write an edge as two names and a cost, such as A B 3"))
        if max(map(len, cells[:2])) > MAX_NAME:
            raise _fault(number, Message("graph-long-name", "a name may have at most {most} letters", most=MAX_NAME))
        source, target = (spellings.setdefault(name.casefold(), name) for name in cells[:2])
        cost: Cost = _amount(number, cells[2]) if cells[2:] else 1
        edges.setdefault(source, {})
        edges.setdefault(target, {})
        for one, other in [(source, target), (target, source)][: 1 if (arrow[2] if arrow else one_way) else 2]:
            if cost < edges[one].get(other, inf):
                edges[one][other] = cost
        if len(edges) > MAX_NODES or count > MAX_EDGES:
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
    return Graph(edges)


def read_estimates(text: str, graph: Graph) -> dict[str, Cost]:
    """Lines such as `A 4`, `A: 4` or `h(A) = 4`. A line may hold several."""
    estimates: dict[str, Cost] = {}
    for count, (number, line) in enumerate(_lines(text), 1):
        cells = _estimate_cells(line)
        if count == 1 and _is_heading(_cells(line), 2):
            continue
        if len(cells) % 2:
            raise _fault(
                number, Message("graph-estimate-form", "write an estimate as a name and a number, such as A 4")
            )
        for name, written in zip(cells[::2], cells[1::2], strict=True):
            try:
                node = graph.node(name)
            except InputError as error:
                raise _fault(number, str(error)) from None
            if estimates.setdefault(node, amount := _amount(number, written)) != amount:
                raise _fault(number, Message("graph-two-estimates", "“{node}” has two estimates", node=node))
    return estimates


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.replace("\ufeff", "").splitlines(), 1):
        if _cells(content := line.partition("#")[0]):
            yield number, content


def _edge_cells(line: str, arrow: re.Match[str] | None) -> list[str]:
    """A hyphen joins the two names of `A-B 3`, but is part of a name in `Saint-Denis Paris 3`."""
    if arrow:
        return [line[: arrow.start()].strip(" \t(\"'"), *_cells(line[arrow.end() :])]
    cells, parted = _cells(line), _cells(DASH.sub(" ", line, count=1))
    is_joined = len(cells) == 1 or (len(cells) == 2 and NUMBER.fullmatch(cells[1])) or "-" in cells or len(cells) > 3
    return parted if is_joined else cells


def _estimate_cells(line: str) -> list[str]:
    """Names and numbers by turns. A name goes on until a number comes."""
    cells: list[str] = []
    for cell in " ".join(_cells(ESTIMATE_OF.sub(r"\1", line))).split():
        if len(cells) % 2 and not NUMBER.fullmatch(cell):
            cells[-1] += f" {cell}"
        else:
            cells.append(cell)
    return cells


def _cells(line: str) -> list[str]:
    """Parted by commas, semicolons or tabs if there are any, so that names may have spaces; otherwise by spaces."""
    line = re.sub(r"""[()\[\]"']""", "", line).strip()
    has_decimal_comma = re.fullmatch(r"[^,]*[\s;:=|]\d+,\d+", line)
    parts = [
        part.strip() for part in re.split(r"[;:=|\t]" if has_decimal_comma else r"[,;:=|\t]", line) if part.strip()
    ]
    return parts if len(parts) > 2 else [word for part in parts for word in part.split()]


def _is_heading(cells: list[str], columns: int) -> bool:
    return len(cells) == columns and cells[0].casefold() in HEADINGS and not NUMBER.fullmatch(cells[-1])


def _amount(number: int, text: str) -> Cost:
    """Exact, so that 0.1 and 0.2 tie with 0.3."""
    if not NUMBER.fullmatch(text) or (amount := Fraction(text.replace(",", "."))) < 0:
        raise _fault(
            number, Message("graph-amount", "“{text}” is not a number that is 0 or more", text=text[:MAX_NAME])
        )
    return int(amount) if amount.denominator == 1 else amount


def _fault(number: int, cause: str) -> InputError:
    return InputError(Message("graph-line", "line {number}: {cause}", number=number, cause=cause))
