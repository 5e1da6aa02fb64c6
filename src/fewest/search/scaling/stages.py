"""One search of a call, as an entry of a checkpoint.

Its facts are `epoch`, `expanded`, `generated`, `stored` and `seconds`, the columns `priority` and `nearest`, what its
workspace has `declared`, and one of:

    image       with a part for each of its arrays; see `engine/image.py`
    variables   a column for each side of a `Snapshot`. The parts "states" and "SIDE.CONTAINER" are columns too.

One that has ended may be cut down to its answer, and then has an `end`. For columns, see `parallel/codec.py`.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from math import inf
from typing import Any

from fewest.algorithms.report import FOUND, Report
from fewest.engine import snapshot as snapshots
from fewest.engine.packing import COST_FORM, Image, Packing, Unpacker
from fewest.engine.protocol import Engine
from fewest.engine.snapshot import Snapshot, variables_of
from fewest.limits.limiter import Limiter
from fewest.parallel.journal import Json, blocks_of
from fewest.result import Statistics
from fewest.search.run import Run
from fewest.search.scaling.records import Record

ITEMS_IN_COLUMN, TRIED_STATES = 1 << 14, 100
# To pass through Python's values on its way to a file or back, roughly.
SECONDS_PER_STATE, BYTES_PER_STATE = 3e-6, 400
QUICK_SECONDS, FEW_STATES = 0.5, 20_000


class Stage:
    """Writing raises `Unstorable`. Reading raises `UnknownClass`, `Damaged` and `LimitReached`."""

    _loaded_seconds = 0.0

    def __init__(self, record: Record, key: str, limiter: Limiter) -> None:
        self.key, self._limiter = key, limiter
        self._journal, self._codec, self._epoch = record.journal, record.codec, record.epoch

    @property
    def facts(self) -> Json:
        return self._journal.facts(self.key)

    @property
    def expanded(self) -> int:
        return int(self.facts.get("expanded", 0))

    def is_believed(self, run: Run[Any]) -> bool:
        written = self.facts.get("epoch"), self.facts.get("declared")
        return bool(self._epoch) and written == (self._epoch, _declared(run))

    def is_consistent(self, run: Run[Any]) -> bool:
        """An exception within a slice leaves the containers half changed."""
        return not run.is_advancing

    def keep_count(self, expanded: int) -> None:
        """In place of work that no later run may believe."""
        self._journal.write(self.key, {"epoch": None, "expanded": expanded})

    def save(self, run: Run[Any]) -> None:
        """Unless that would take longer than the search has, or more memory than there is."""
        engine, counts = run.engine.for_saving(), {"expanded": run.work.expanded, "generated": run.work.generated}
        if (taken := engine.image()) and self._reads_back(engine, *taken):
            (packing, count, sides), arrays = taken
            sides[0].update(counts)
            facts = self._facts(run) | {"image": {"packing": self._written(packing), "count": count, "sides": sides}}
            self._journal.write(self.key, facts, {name: blocks_of(array) for name, array in arrays.items()})
        elif engine.packs_costs:
            self.keep_count(run.work.expanded)
        elif self._repays_python(engine.stored(), inf if engine.name == "python" else self._seconds(run)):
            (snapshot := snapshots.take(engine)).sides[0].update(counts)
            self._write(snapshot, self._facts(run))

    def _reads_back(self, engine: Engine[Any], image: Image, arrays: dict[str, Any]) -> bool:
        """Whether Python gets from the packing what compiled code does, for states from all over."""
        numbers, words = range(image.states - 1, -1, -1 - image.states // TRIED_STATES), image.packing.words
        self._codec.encode(states := engine.states([*numbers]))
        keys = b"".join(arrays["keys"][number * words : (number + 1) * words] for number in numbers)
        with suppress(Exception):
            return [*Unpacker(image.packing, self._codec.class_named).states(keys)] == states
        return False

    def save_answer(self, run: Run[Any]) -> None:
        end = {"event": run.report.event, "engine": run.work.engine, "engine_reason": run.work.engine_reason}
        priority = self._codec.encode([run.report.priority])
        self._write(_answer_of(run), self._facts(run) | {"end": end, "priority": priority})

    def load(self, run: Run[Any], *, may_compile: bool) -> bool:
        """False if the search gets there sooner by itself, or by compiling."""
        facts, engine = self.facts, run.engine
        nearest, written = self._codec.decode(facts["nearest"]), facts.get("image")
        image = written and Image(self._packing_in(written["packing"]), written["count"], written["sides"])
        if engine.name == "python" and not (image and may_compile):
            alternative = inf
        else:  # compiled code would take this long to come as far by itself, or soon load the image
            alternative = 0 if engine.name == "python" else facts["seconds"]
        if image and engine.load_image(image, self._blocks):
            engine.workspace.nearest_path = nearest
        elif image and image.sides[0].get(COST_FORM):
            return False
        elif "end" in facts or self._repays_python(facts["stored"], alternative):
            snapshot = self._unpacked(image, run) if image else self._snapshot()
            snapshots.load(snapshot._replace(nearest=nearest), engine, self._limiter.finishing)
            if "end" in facts:
                self._recall(run, snapshot)
        else:
            return False
        self._loaded_seconds = facts["seconds"]
        self.show_in(run)
        return True

    def show_in(self, run: Run[Any]) -> None:
        """How far the search has got."""
        run.work.expanded, run.work.generated = self.facts["expanded"], self.facts["generated"]
        (run.priority,) = self._codec.decode(self.facts["priority"])

    def _seconds(self, run: Run[Any]) -> float:
        return self._loaded_seconds + run.work.seconds

    def _repays_python(self, states: int, seconds: float) -> bool:
        """Whether passing them through Python's values takes less time than this, and fits in memory."""
        is_quick = states * SECONDS_PER_STATE < max(QUICK_SECONDS, seconds)
        return states < FEW_STATES or (is_quick and states * BYTES_PER_STATE < self._limiter.spare_memory())

    def _facts(self, run: Run[Any]) -> Json:
        return {
            "epoch": self._epoch,
            "expanded": run.work.expanded,
            "generated": run.work.generated,
            "stored": run.work.stored,
            "seconds": self._seconds(run),
            "priority": self._codec.encode([run.priority]),
            "nearest": self._codec.encode([*run.engine.nearest_path()]),
            "declared": _declared(run),
        }

    def _write(self, snapshot: Snapshot, facts: Json) -> None:
        parts, variables = {"states": self._columns(snapshot.states)}, []
        for number, side in enumerate(snapshot.sides):
            parts |= {f"{number}.{name}": self._columns(held) for name, held in side.items() if type(held) is list}
            variables.append(
                self._codec.encode([(name, held) for name, held in side.items() if type(held) is not list])
            )
        self._journal.write(self.key, facts | {"variables": variables}, parts)

    def _columns(self, items: list[Any]) -> Iterator[bytes]:
        for first in range(0, len(items), ITEMS_IN_COLUMN):
            yield json.dumps(self._codec.encode(items[first : first + ITEMS_IN_COLUMN])).encode()

    def _blocks(self, name: str) -> Iterator[bytes]:
        return self._limiter.finishing(self._journal.blocks(self.key, name))

    def _items(self, name: str) -> list[Any]:
        return [item for block in self._blocks(name) for item in self._codec.decode(json.loads(block))]

    def _snapshot(self) -> Snapshot:
        sides = [dict(self._codec.decode(column)) for column in self.facts["variables"]]
        for part in self._journal.entries[self.key].parts.keys() - {"states"}:
            number, name = part.split(".")
            sides[int(number)][name] = self._items(part)
        return Snapshot(self._items("states"), sides, [])

    def _written(self, packing: Packing) -> Json:
        return packing._replace(constants=self._codec.encode(packing.constants))._asdict()

    def _packing_in(self, written: Json) -> Packing:
        return Packing(**written)._replace(constants=self._codec.decode(written["constants"]))

    def _unpacked(self, image: Image, run: Run[Any]) -> Snapshot:
        from fewest.engine.image import unpacked

        return unpacked(image, self._blocks, run.engine.declared(), self._codec.class_named, self._limiter)

    def _recall(self, run: Run[Any], answer: Snapshot) -> None:
        facts, end = self.facts, self.facts["end"]
        run.work = Statistics(engine=end["engine"], engine_reason=end["engine_reason"], stored=facts["stored"])
        state = run.engine.handle(answer.states[answer.sides[0]["found"]]) if end["event"] == FOUND else None
        (priority,) = self._codec.decode(facts["priority"])
        run.report = Report(end["event"], state, priority, facts["expanded"], facts["generated"])


def _declared(run: Run[Any]) -> dict[str, list[str]]:
    return {name: [kind.form, *kind.fields] for name, kind in run.engine.declared().items()}


def _answer_of(run: Run[Any]) -> Snapshot:
    """All that a result is made from: the variables, and the way from each side's start to what was `found`."""
    engine, states, sides = run.engine, list[Any](), []
    for number, workspace in enumerate(engine.sides):
        path = workspace.path(run.report.state) if run.report.event == FOUND else []
        first = len(states)
        parents = [first, *range(first, first + len(path) - 1)][: len(path)]
        sides.append(variables_of(engine, number) | {"parents": [None] * first + parents})
        states += path
        sides[-1]["found"] = len(states) - 1
    return Snapshot(states, sides, [])
