"""Cuts the unfinished boards into short tasks, the earliest board first, and keeps an executor busy with them."""

from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from queue import Empty, SimpleQueue
from time import perf_counter
from typing import NamedTuple

import numpy as np

from fewest.limits.watch import LimitReached, Watch
from fewest.tiles.tuned.kernels.records import ATTEMPT, Array
from fewest.tiles.tuned.ladder import Ladder
from fewest.tiles.tuned.plans import Kind
from fewest.tiles.tuned.proof import Bundle, Pass, Proof
from fewest.tiles.tuned.tasks import Report, Task, run

NODES_PER_SECOND = 25e6  # roughly, which is enough to size a task
LOCAL_TASK_SECONDS, REMOTE_TASK_SECONDS = 0.03, 1.0
HANDLING_SECONDS = 0.001  # one thread hands out all the tasks, and must not get one back more often than this
SHARED_TASK_SHARE = 0.4  # for part of a board, as that work is wasted once another part holds the solution
SHORT_TASK_SHARE = 0.025  # for a task whose open nodes idle workers are waiting for
SILENT_SECONDS = 3.0
BOARDS_PER_TASK_SECOND = 4000
LONG_BOARD_TASKS = 3  # a board that has had this many is shared out, even though other boards are waiting


class Order(NamedTuple):
    """A task, and what it was cut from."""

    task: Task
    proofs: list[Proof]
    bundle: int | None = None


class Scheduler:
    def __init__(self, workers: int, executor: Executor | None, limits: Watch) -> None:
        self.workers, self.remote, self.limits = workers, executor, limits
        self.ladders: dict[Kind, Ladder] = {}
        self.unfinished: dict[Proof, None] = {}  # in order; the first is the one that the caller is waiting for
        self._threads = ThreadPoolExecutor(workers, "fewest-search") if workers > 1 and not executor else None
        self._slots = 2 * workers if self._threads or executor else 1  # a second task waits for each worker
        seconds = REMOTE_TASK_SECONDS if executor else max(LOCAL_TASK_SECONDS, workers * HANDLING_SECONDS)
        self._task_seconds = min(seconds, limits.max_seconds / 8)
        self._orders: dict[Future[Report], Order] = {}
        self._done: SimpleQueue[Future[Report]] = SimpleQueue()
        self._last_heard = perf_counter()

    def close(self) -> None:
        for future in self._orders:
            future.cancel()
        if self._threads:
            self._threads.shutdown()

    def step(self, head: Proof, patience: float) -> None:
        """Hand out tasks and take in reports, waiting `patience` seconds at most for the first."""
        if not self._threads and not self.remote:
            if patience and (order := self._next_order(head)):
                self._take_in(order, run(order.task, self._ladder(order).held))
            return
        try:
            self._hand_out(head)
            self._collect(patience)
            self._ping_if_silent()
            self._hand_out(head)
        except Exception as error:
            if self.remote is None:
                raise
            raise LimitReached(f"the cluster failed: {error!r}") from error  # so that the best so far is not lost

    def drop(self, proof: Proof) -> None:
        self.unfinished.pop(proof, None)
        for future, order in self._orders.items() if proof.running else ():
            if order.proofs == [proof]:
                future.cancel()

    def _collect(self, patience: float) -> None:
        with suppress(Empty):
            future = self._done.get(timeout=patience)
            while True:
                order, self._last_heard = self._orders.pop(future), perf_counter()
                for proof in order.proofs:
                    proof.running.discard(order.bundle)
                if not future.cancelled():
                    self._take_in(order, future.result())
                future = self._done.get_nowait()

    def _ping_if_silent(self) -> None:
        """Dask leaves tasks pending for ever when it loses its scheduler, and tells only by refusing the next."""
        if self.remote and perf_counter() - self._last_heard > SILENT_SECONDS:
            self.remote.submit(int)
            self._last_heard = perf_counter()

    def _hand_out(self, head: Proof) -> None:
        executor = self.remote or self._threads
        while executor and len(self._orders) < self._slots and (order := self._next_order(head)):
            future = executor.submit(run, order.task, self._ladder(order).held)
            self._orders[future] = order
            for proof in order.proofs:
                proof.running.add(order.bundle)
            future.add_done_callback(self._done.put)

    def _ladder(self, order: Order) -> Ladder:
        return self.ladders[order.task.plan.kind]

    def _next_order(self, head: Proof) -> Order | None:
        waiting = (proof for proof in self.unfinished if self._may_run(proof, head))
        proof = next(waiting, None)
        if proof is None:
            return None
        plan, budget = self.ladders[proof.kind].plan, self._task_seconds * NODES_PER_SECOND
        shared = self._is_shared(proof)
        if shared:
            budget *= SHORT_TASK_SHARE if len(proof.bundles) < self.workers else SHARED_TASK_SHARE
        budget = max(1, int(min(budget, (self.limits.max_states - proof.expanded) / self._slots)))
        if proof.bundles:
            key = next(key for key in proof.bundles if key not in proof.running)
            nodes, made_by = proof.bundles[key]
            return Order(Task(plan, _attempts([proof]), budget, nodes, made_by != plan), [proof], key)
        count = 0 if shared else self._boards_per_task()
        others = (other for other in islice(waiting, count) if other.kind == proof.kind and not other.bundles)
        proofs = [proof, *others]
        return Order(Task(plan, _attempts(proofs), budget), proofs)

    def _boards_per_task(self) -> int:
        """Tasks shrink as the boards run out, so that the workers finish together."""
        unclaimed = len(self.unfinished) - sum(len(order.proofs) for order in self._orders.values())
        return int(min(self._task_seconds * BOARDS_PER_TASK_SECOND, max(0, unclaimed) / self._slots))

    def _may_run(self, proof: Proof, head: Proof) -> bool:
        """A board's clock starts when its turn comes, so it gets only a small part of its time before that."""
        return (
            len(proof.running) < (len(proof.bundles) or 1)
            and (proof is head or proof.seconds < self.limits.max_seconds / 8)
            and proof.expanded + 1 <= self.limits.max_states
            and proof.kind in self.ladders
        )

    def _is_shared(self, proof: Proof) -> bool:
        few_boards = len(self.unfinished) < self._slots
        return self.workers > 1 and (few_boards or proof.seconds > LONG_BOARD_TASKS * self._task_seconds)

    def _take_in(self, order: Order, report: Report) -> None:
        boards, plan = report.boards, order.task.plan
        seconds_per_node = report.seconds / (int(boards["generated"].sum()) + len(boards))
        rows = boards[["solved", "expanded", "generated", *Pass._fields]].tolist()
        for index, (proof, (solved, expanded, generated, *reached)) in enumerate(zip(order.proofs, rows, strict=False)):
            proof.expanded += expanded
            proof.generated += generated
            proof.seconds += (generated + 1) * seconds_per_node
            if proof not in self.unfinished:
                continue
            if solved:
                proof.offer_path(boards["path"][index].tobytes(), Pass(*reached).bound)
            left = report.nodes if index == len(boards) - 1 else report.nodes[:0]
            proof.advance(order.bundle, Pass(*reached), [Bundle(nodes, plan) for nodes in self._dealt(proof, left)])
            if not proof.searchable:
                self.drop(proof)
        if plan == self._ladder(order).plan:
            self._ladder(order).record(report.seconds, int(boards["solved"].sum()))

    def _dealt(self, proof: Proof, nodes: Array) -> list[Array]:
        """Nodes are dealt like cards, so that each hand gets its part of the large subtrees near the root."""
        wanted = self._slots - max(0, len(proof.bundles) - 1) if self._is_shared(proof) else 1
        hands = min(max(1, wanted), len(nodes))
        return [nodes[hand::hands] for hand in range(hands)]


def _attempts(proofs: list[Proof]) -> Array:
    boards = np.zeros(len(proofs), ATTEMPT)
    boards["tiles"] = np.frombuffer(b"".join(proof.tiles for proof in proofs), np.uint8).reshape(len(proofs), -1)
    boards[list(Pass._fields)] = [tuple(proof.current) for proof in proofs]
    return boards
