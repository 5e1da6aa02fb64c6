"""Gives a workspace containers that note what an algorithm does with them."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import count
from random import Random
from typing import Any

from fewest.algorithms.containers import Entry, Handle, Heap
from fewest.algorithms.idastar import Deepening
from fewest.algorithms.record import Plan
from fewest.engine.protocol import Engine
from fewest.problem import Cost, Step
from fewest.search.run import Observer, Run
from fewest.search.tracing import treap
from fewest.search.tracing.steps import Node, StateList, TraceStep


class Log(Observer):
    """What the searches of one trace share."""

    def __init__(self) -> None:
        self.unread: deque[TraceStep] = deque()
        self.plan: Plan[Any]  # of the search under way
        self.round = 0
        self.bound: Cost = 0
        self.step_numbers, self.node_ids, self.clock = count(1), count(), count()
        self.rank = Random(0).random

    def begin(self, run: Run[Any]) -> None:
        run.longest_slice, self.plan = 1, run.plan
        for workspace in run.engine.sides:
            Recorder(run.engine, workspace, self)

    def pause(self, run: Run[Any]) -> None:
        self.bound = run.report.priority


class NodeList:
    """A sorted list with one node for each state."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._tree: treap.Tree = None
        self._entries: dict[Handle, tuple[Any, Node]] = {}

    def put(self, state: Handle, key: Any, node: Node) -> None:
        self.take(state)
        self._entries[state] = key, node
        self._tree = treap.inserted(self._tree, key, self._log.rank(), node)

    def take(self, state: Handle) -> Node | None:
        if state not in self._entries:
            return None
        key, node = self._entries.pop(state)
        self._tree = treap.removed(self._tree, key)
        return node

    def snapshot(self) -> StateList:
        return StateList(self._tree, len(self._entries))


class Recorder:
    """For one side of an interpreted search."""

    def __init__(self, engine: Engine[Any], workspace: Any, log: Log) -> None:
        self._engine, self.workspace, self._log = engine, workspace, log
        self._backward = workspace is not engine.workspace
        self._roots, moves = set(workspace.starts()), workspace.moves
        self._is_fresh = False  # whether nothing has been taken since the lists started afresh
        for name, kind in engine.declared(*OPEN_LISTS).items():
            setattr(workspace, name, OPEN_LISTS[kind.form](self))
        workspace.moves = lambda state: self._expand(state, moves(state))
        workspace.moves_reversed = lambda state: self._expand(state, reversed([*moves(state)]))
        self._taken: Node | None = None  # the last to leave the open list
        self._step: Step | None = None  # the one that the algorithm is looking at
        self._added: dict[Handle, Node] = {}
        self._start_afresh()

    def note_opened(self, state: Handle, order: tuple[Any, ...]) -> None:
        """`state` went into a container. The open list is sorted by `order`, and then by age."""
        if self._step is not None:
            assert self._taken
            node = self._added[state] = self._node(state, self._taken, self._step)
        elif self._taken and state not in self._roots:
            node = self._taken  # beam search moves its best candidates to the next layer
        else:
            if not self._is_fresh:
                self._log.round += not self._backward
                self._start_afresh()
                self._is_fresh = True
            node = self._node(state, None, (None, state))
        self._closed.take(state)
        self._open.put(state, (*order, next(self._log.clock)), node)

    def note_taken(self, state: Handle) -> None:
        """`state` left a container. An entry that a better one has replaced is no longer on the open list."""
        self._taken, self._is_fresh = self._open.take(state), False

    def _start_afresh(self) -> None:
        self._open, self._closed = NodeList(self._log), NodeList(self._log)

    def _node(self, state: Handle, parent: Node | None, step: Step) -> Node:
        workspace = self.workspace
        g, depth = (parent.g + workspace.cost(step), parent.depth + 1) if parent else (0, 0)
        h = workspace.estimate(state)
        f = workspace.settings.g_weight * g + workspace.settings.h_weight * h
        return Node(next(self._log.node_ids), self._engine.state(state), g, h, f, step[0], parent, depth)

    def _cut_off(self, parent: Node, step: Step) -> Node | None:
        """The child that a step leads to, if only the limit kept it off the open list."""
        workspace, state = self.workspace, step[1]
        is_best_path = workspace.costs.get(state) == parent.g + workspace.cost(step)
        if state in self._added or not is_best_path:
            return None
        child = self._node(state, parent, step)
        return child if child.f > workspace.bound else None

    def _expand(self, state: Handle, steps: Iterable[Step]) -> Iterator[Step]:
        node, log = self._taken, self._log
        assert node
        self._closed.put(state, next(log.clock), node)
        self._added.clear()
        deepens, over = isinstance(self.workspace, Deepening), list[Node]()
        for self._step in steps:
            yield self._step
            if deepens and (child := self._cut_off(node, self._step)):
                over.append(child)
        self._step = None
        log.unread.append(
            TraceStep(
                number=next(log.step_numbers),
                state=node.state,
                g=node.g,
                h=node.h,
                f=node.f,
                open=self._open.snapshot(),
                closed=self._closed.snapshot(),
                node=node,
                added=tuple(self._added.values()),
                over=tuple(over),
                algorithm=log.plan.algorithm.name,
                round=log.round,
                bound=self.workspace.bound if deepens else log.bound,
                backward=self._backward,
            )
        )


class _Queue(deque[Handle]):
    def __init__(self, owner: Recorder) -> None:
        self._owner = owner

    def append(self, state: Handle) -> None:
        super().append(state)
        self._owner.note_opened(state, (0,))

    def popleft(self) -> Handle:
        self._owner.note_taken(state := super().popleft())
        return state


class _Stack(list[tuple[Handle, Cost, int]]):
    """An entry whose last field is not 0 is only a marker, for iterative deepening."""

    def __init__(self, owner: Recorder) -> None:
        self._owner = owner

    def append(self, entry: tuple[Handle, Cost, int]) -> None:
        super().append(entry)
        state, _, is_marker = entry
        if not is_marker:
            self._owner.note_opened(state, (-len(self),))

    def pop(self, index: Any = -1) -> tuple[Handle, Cost, int]:
        state, _, is_marker = entry = super().pop(index)
        if not is_marker:
            self._owner.note_taken(state)
        return entry


class _Heap(Heap):
    """Its states are listed after those of the queue, where beam search uses both."""

    def __init__(self, owner: Recorder) -> None:
        super().__init__()
        self._owner = owner

    def push(self, entry: Entry) -> None:
        super().push(entry)
        self._owner.note_opened(entry[4], (1, *entry[:3]))

    def pop_least(self) -> Entry:
        entry = super().pop_least()
        if entry[3] <= self._owner.workspace.costs[entry[4]]:  # otherwise a cheaper path has replaced it
            self._owner.note_taken(entry[4])
        return entry

    def clear(self) -> None:
        while self:
            self._owner.note_taken(super().pop_least()[4])


OPEN_LISTS = {"queue": _Queue, "stack": _Stack, "heap": _Heap}
