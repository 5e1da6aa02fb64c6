"""What a trace shows of each expansion."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Generic

from fewest.problem import Cost, MoveT, State, StateT
from fewest.search.tracing import treap

STATES_PRINTED = 8


@dataclass(eq=False, slots=True)
class Node:
    """One place in the search tree. A state that is reached again more cheaply gets a new node."""

    id: int  # unique in its trace
    state: State
    g: Cost
    h: Cost
    f: Cost
    move: Any  # from the parent
    parent: Node | None = field(repr=False)
    depth: int  # the number of moves from the root

    def moves(self, last: int | None = None) -> list[Any]:
        """The moves from the root, or only the `last` few, which is quick however long the path is."""
        node, moves = self, list[Any]()
        while node.parent and len(moves) != last:
            moves.append(node.move)
            node = node.parent
        return moves[::-1]


class StateList(Sequence[StateT]):
    """The open or the closed list at one moment. Its length and the states near either end are quick to get."""

    def __init__(self, tree: treap.Tree, length: int) -> None:
        self._tree, self._length = tree, length

    def nodes(self, backwards: bool = False) -> Iterator[Node]:
        """The same list with each state's g, h, f and parent."""
        return treap.items(self._tree, backwards)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[StateT]:
        return (node.state for node in self.nodes())

    def __reversed__(self) -> Iterator[StateT]:
        return (node.state for node in self.nodes(backwards=True))

    def __getitem__(self, index: int | slice) -> Any:
        wanted = range(self._length)[index]
        if isinstance(wanted, int):
            return self[wanted : wanted + 1][0]
        if not wanted:
            return []
        first, last = sorted((wanted[0], wanted[-1]))
        if last < self._length - first:
            return [*islice(self, first, last + 1)][:: wanted.step]
        return [*islice(reversed(self), self._length - 1 - last, self._length - first)][:: -wanted.step]

    def __eq__(self, other: object) -> bool:
        return [*self] == [*other] if isinstance(other, (list, tuple, StateList)) else NotImplemented

    def __repr__(self) -> str:
        more = [f"... and {self._length - STATES_PRINTED:,} more"] if self._length > STATES_PRINTED else []
        return f"[{', '.join([*map(repr, self[:STATES_PRINTED]), *more])}]"


@dataclass(frozen=True, slots=True, kw_only=True)
class TraceStep(Generic[StateT, MoveT]):
    """One expansion, with the lists as they stand after it. It stays as it is when the search goes on."""

    number: int  # from 1
    state: StateT
    g: Cost
    h: Cost
    f: Cost
    open: StateList[StateT]  # the next to be expanded comes first
    closed: StateList[StateT]  # in the order of expansion, so it ends with `state`
    node: Node = field(repr=False)
    added: tuple[Node, ...] = field(repr=False)  # the children that went on the open list
    over: tuple[Node, ...] = field(repr=False)  # in iterative deepening, those whose f was over the limit
    algorithm: str = field(repr=False)
    round: int = field(repr=False)  # from 1; it rises when the search starts afresh, as iterative deepening does
    bound: Cost = field(repr=False)  # how far the search has got; in iterative deepening, this round's limit on f
    backward: bool = field(repr=False)  # in bidirectional search, whether all this is of the search from the goal

    @property
    def moves(self) -> list[MoveT]:
        """The moves that lead to `state`."""
        return self.node.moves()

    @property
    def parent(self) -> Node | None:
        return self.node.parent
