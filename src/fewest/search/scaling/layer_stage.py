"""A layered search as an entry of a checkpoint.

Beside a stage's usual facts it has the `variables` of its workspace, and either the column `answer`, or the `packing`
and the places of the layers that are `kept` and `known`. For those files, see `layered/saving.py`.
"""

import sys
import warnings
import zlib
from pathlib import Path
from typing import Any

from fewest.algorithms.report import PAUSED
from fewest.layered.engine import UNPACKED_AT_ONCE, Layered
from fewest.layered.packed import portable_packing
from fewest.layered.saving import LayerFiles, Place
from fewest.limits.limiter import Limiter
from fewest.messages import Message
from fewest.parallel.codec import Unstorable
from fewest.parallel.journal import Damaged, Json
from fewest.search.run import Run
from fewest.search.scaling.records import Record
from fewest.search.scaling.stages import Stage

VARIABLES = (
    *("event", "expanded", "generated", "uneven", "is_cut_short", "least_cut_off"),
    *("layers", "total", "proved", "bound", "step", "earlier_total", "least_beyond"),
)


class LayerStage(Stage):
    """Its files go to the scratch folder, or else beside the checkpoint."""

    def __init__(self, record: Record, key: str, limiter: Limiter, run: Run[Any]) -> None:
        super().__init__(record, key, limiter)
        engine, path = _layered(run), record.path
        engine.codec, engine.is_portable = record.codec, True
        self._files = LayerFiles(Path(engine.scratch or Path(path).parent), f"{path} {key}", limiter)
        self._files.keep_only(self._places())  # a run may have been killed as it saved
        self._path = path
        self._last: object = None

    def is_consistent(self, run: Run[Any]) -> bool:
        return True

    def keep_count(self, expanded: int) -> None:
        earlier = self._places()
        super().keep_count(expanded)
        self._files.keep_only([], earlier)

    def save(self, run: Run[Any]) -> None:
        """Only a finished layer is kept."""
        engine, search = _layered(run), run.workspace
        if search.event != PAUSED and (search.has_goal or search.layers[-1] <= UNPACKED_AT_ONCE):
            search.solution, search.kept = search.solution if search.has_goal else engine.farthest()(), []
            self._write_facts(run, {"answer": self._codec.encode(search.solution)})
        elif search.kept and (search.event, search.bound, len(search.layers)) != self._last and not engine.is_outdated:
            packing, known = self._packing(engine), search.known if search.event == PAUSED else []
            places = self._files.save([*search.kept, *known])
            kept = len(search.kept)
            self._write_facts(run, {"packing": packing, "kept": places[:kept], "known": places[kept:]})

    save_answer = save

    def _write_facts(self, run: Run[Any], own: Json) -> None:
        search, earlier = run.workspace, self._places()
        variables = {name: getattr(search, name) for name in VARIABLES}
        if search.event == PAUSED:
            variables["expanded"], variables["generated"] = search.counts_before_layer
        facts = {"variables": self._codec.encode([variables]), "expanded": variables["expanded"]}
        self._journal.write(self.key, self._facts(run) | facts | own)
        self._last = search.event, search.bound, len(search.layers)
        # If the checkpoint could not be written, it still needs the earlier files, and the search needs the new.
        self._files.keep_only([*self._places(), *own.get("kept", []), *own.get("known", [])], earlier)

    def load(self, run: Run[Any], *, may_compile: bool) -> bool:
        """False if the engine does not pack states as the files have them."""
        facts, search = self.facts, run.workspace
        if "answer" in facts:
            search.solution = self._codec.decode(facts["answer"])
        elif self._adopt(_layered(run), facts["packing"]):
            try:
                layers = self._files.load(self._places())
            except Damaged:  # a scratch folder is soon cleaned
                warnings.warn(_lost(self._path), stacklevel=1)
                self.keep_count(0)
                return False
            search.kept, search.known = ([layers[Place(*place)] for place in facts[name]] for name in ("kept", "known"))
        else:
            return False
        vars(search).update(*self._codec.decode(facts["variables"]))
        search.counts_before_layer = search.expanded, search.generated
        self._last, self._loaded_seconds = (search.event, search.bound, len(search.layers)), facts["seconds"]
        self.show_in(run)
        return True

    def _places(self) -> list[Place]:
        return [Place(*place) for name in ("kept", "known") for place in self.facts.get(name, [])]

    def _packing(self, engine: Layered) -> Json:
        if not engine.program:
            return {"maker": _maker(engine)}
        if not (packing := portable_packing(engine.program)):
            raise Unstorable(type(engine.plan.problem.start).__qualname__)
        return {"maker": _maker(engine), "keys": self._written(packing)}

    def _adopt(self, engine: Layered, written: Json) -> bool:
        if written["maker"] != _maker(engine):
            return False
        if engine.program and (own := portable_packing(engine.program)):
            saved = self._packing_in(written["keys"])
            if is_like := own.is_like(saved):
                engine.program.adopt(saved.fields, saved.letters, saved.bits)
            return is_like
        return not engine.program


def _maker(engine: Layered) -> list[Any]:
    """Of the hashes by which the states are sorted."""
    program: Any = engine.program
    if not program:
        return ["python", sys.byteorder, sys.implementation.cache_tag]
    return ["native", sys.byteorder, zlib.crc32(program.machine.object_code) if program.address("equal") else 0]


def _lost(path: str) -> Message:
    return Message("layers-lost", "files of {path} are missing or damaged, so the search begins again", path=path)


def _layered(run: Run[Any]) -> Layered:
    assert isinstance(run.engine, Layered)
    return run.engine
