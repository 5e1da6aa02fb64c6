"""Cuts the unfinished boards into short tasks, the earliest board first, and merges what comes back."""

from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from fewest.limits.limiter import Limiter
from fewest.parallel.dispatcher import Dispatcher
from fewest.tiles.tuned.kernels.records import ATTEMPT, PATH_BYTES, Array
from fewest.tiles.tuned.plans import Kind, TablePlan
from fewest.tiles.tuned.proof import NO_VIEWS, Bundle, Pass, Proof
from fewest.tiles.tuned.sizing import TableSizer
from fewest.tiles.tuned.tasks import Task, TaskResult, run

NODES_PER_SECOND = 25e6  # roughly, which is enough to size a task
SHARED_TASK_SHARE = 0.4  # for part of a board, as that work is wasted once another part holds the solution
SHORT_TASK_SHARE = 0.025  # for a task whose open nodes idle workers are waiting for
BOARDS_PER_TASK_SECOND = 4000
LONG_BOARD_TASKS = 3  # a board that has had this many is shared out, even though other boards are waiting


class Job(NamedTuple):
    """A task, and what it was cut from."""

    task: Callable[[], TaskResult]
    plan: TablePlan
    proofs: list[Proof]
    bundle: int | None


class Scheduler:
    def __init__(self, workers: int | None, executor: Executor | None, limits: Limiter) -> None:
        self.dispatcher, self.limits = Dispatcher(workers, executor, self._merge), limits
        self.workers, self._slots = self.dispatcher.workers, self.dispatcher.slots
        self.sizers: dict[Kind, TableSizer] = {}
        self.unfinished: dict[Proof, None] = {}  # in order; the first is the one that the caller is waiting for
        self._task_seconds = min(self.dispatcher.task_seconds, limits.max_seconds / 8)

    def step(self, head: Proof, wait: float) -> None:
        """Hand out tasks and take in reports, waiting `wait` seconds at most for the first."""
        self.dispatcher.step(partial(self._next_job, head), wait)

    def drop(self, proof: Proof) -> None:
        self.unfinished.pop(proof, None)
        if proof.running:
            self.dispatcher.cancel(lambda job: job.proofs == [proof])

    def _job(self, task: Task, proofs: list[Proof], bundle: int | None = None) -> Job:
        for proof in proofs:
            proof.running.add(bundle)
        return Job(partial(run, task, self.sizers[task.plan.kind].held), task.plan, proofs, bundle)

    def _next_job(self, head: Proof) -> Job | None:
        waiting = (proof for proof in self.unfinished if self._may_run(proof, head))
        proof = next(waiting, None)
        if proof is None:
            return None
        plan, budget = self.sizers[proof.kind].plan, self._task_seconds * NODES_PER_SECOND
        shared = self._is_shared(proof)
        if shared:
            budget *= SHORT_TASK_SHARE if len(proof.bundles) < self.workers else SHARED_TASK_SHARE
        allowed = (self.limits.max_states - proof.expanded) / self._slots
        budget = max(1, int(min(budget, allowed)))
        if proof.bundles:
            key = next(key for key in proof.bundles if key not in proof.running)
            nodes, made_by, views = proof.bundles[key]
            task = Task(plan, _with_views(proof, views), budget, nodes, made_by != plan)
            return self._job(task, [proof], key)
        if plan.collection:
            return self._job(Task(plan, _with_views(proof, proof.views), budget, spent=proof.generated), [proof])
        count = 0 if shared or proof.current.backward else self._boards_per_task()
        alike = (other for other in islice(waiting, count) if other.kind == proof.kind and not other.current.backward)
        proofs = [proof, *(other for other in alike if not other.bundles)]
        return self._job(Task(plan, _attempts(proofs), budget), proofs)

    def _boards_per_task(self) -> int:
        """Tasks shrink as the boards run out, so that the workers finish together."""
        unclaimed = len(self.unfinished) - sum(len(job.proofs) for job in self.dispatcher.pending)
        return int(min(self._task_seconds * BOARDS_PER_TASK_SECOND, max(0, unclaimed) / self._slots))

    def _may_run(self, proof: Proof, head: Proof) -> bool:
        """A board's clock starts when its turn comes, so it gets only a small part of its time before that."""
        return (
            len(proof.running) < (len(proof.bundles) or 1)
            and (proof is head or proof.seconds < self.limits.max_seconds / 8)
            and proof.expanded + 1 <= self.limits.max_states
            and proof.kind in self.sizers
        )

    def _is_shared(self, proof: Proof) -> bool:
        few_boards = len(self.unfinished) < self._slots
        return self.workers > 1 and (few_boards or proof.seconds > LONG_BOARD_TASKS * self._task_seconds)

    def _merge(self, job: Job, report: TaskResult | None) -> None:
        for proof in job.proofs:
            proof.running.discard(job.bundle)
        if report is None:
            return
        boards, plan = report.boards, job.plan
        seconds_per_node = report.seconds / (int(boards["generated"].sum()) + len(boards))
        rows = boards[["solved", "expanded", "generated", *Pass._fields]].tolist()
        views = boards["views"][0].tobytes() if plan.collection else NO_VIEWS
        paths = boards["path"].tobytes()
        for index, (proof, (solved, expanded, generated, *reached)) in enumerate(zip(job.proofs, rows, strict=False)):
            if plan.collection and job.bundle is None:
                proof.views, proof.survey_at = views, proof.generated + int(boards["pause_at"][0])
            proof.expanded += expanded
            proof.generated += generated
            proof.seconds += (generated + 1) * seconds_per_node
            if proof not in self.unfinished:
                continue
            current = Pass(*reached)
            if solved:
                proof.offer_path(paths[index * PATH_BYTES : (index + 1) * PATH_BYTES], current.bound, current.backward)
            hands = self._dealt(proof, report.nodes) if index == len(rows) - 1 else ()
            proof.advance(job.bundle, current, [Bundle(nodes, plan, views) for nodes in hands])
            if not proof.searchable:
                self.drop(proof)
        if plan == (sizer := self.sizers[plan.kind]).plan:
            sizer.record(report.seconds, int(boards["solved"].sum()))

    def _dealt(self, proof: Proof, nodes: Array) -> list[Array]:
        """Nodes are dealt like cards, so that each hand gets its part of the large subtrees near the root."""
        wanted = self._slots - max(0, len(proof.bundles) - 1) if self._is_shared(proof) else 1
        hands = min(max(1, wanted), len(nodes))
        return [nodes[hand::hands] for hand in range(hands)]


def _with_views(proof: Proof, views: bytes) -> Array:
    board = _attempts([proof])
    board["views"].flat[:], board["pause_at"] = list(views), proof.survey_at - proof.generated
    return board


def _attempts(proofs: list[Proof]) -> Array:
    boards = np.zeros(len(proofs), ATTEMPT)
    boards["tiles"] = np.frombuffer(b"".join(proof.tiles for proof in proofs), np.uint8).reshape(len(proofs), -1)
    boards[list(Pass._fields)] = [tuple(proof.current) for proof in proofs]
    return boards
