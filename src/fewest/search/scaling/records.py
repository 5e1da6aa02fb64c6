"""A search's checkpoint, and whether its work was done by the functions in hand.

Version 2 is a line of JSON and then a `Journal`, with these entries:

    "reads CLASSES"     `readings` of what the functions read, for starts of those classes, and a random `epoch`
    "POSITION"          the `Description` of one of the call's starts
    "POSITION PLAN"     a stage of that start, as in `stages.py`. It is believed only if it bears today's epoch.

Version 1 was that line alone, with all in it. It does not say what was read, so none of its stages is believed.
"""

import logging
import os
import warnings
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, closing, suppress
from typing import Any, NamedTuple

from fewest.errors import InputError
from fewest.messages import Message
from fewest.parallel.checkpoint import DAMAGED, Format, LockedFile, is_for, refusal
from fewest.parallel.codec import Codec, Unstorable
from fewest.parallel.journal import Buffer, Damaged, Journal, Json
from fewest.parallel.roots import functions_of
from fewest.problem import FileName, Problem, State, each_of
from fewest.reads import Digest, Reads, reads_and_classes
from fewest.wholefile import replacing

FORMAT = Format("fewest search checkpoint", 2, "call", Message("other-problem", "another problem, or other options"))
# A file is written anew once it is so many times the size of what still counts, and some bytes more.
MOST_GROWTH, WASTE_IN_USE, WASTE_AT_REST = 3, 64 << 20, 64 << 10
MOST_NAMES = 5


class Record(NamedTuple):
    """One start's part of a checkpoint."""

    journal: Journal
    key: str  # the start's position
    path: str
    epoch: str | None  # None if what the functions read cannot be compared, so that no later run can believe this one
    doubts: list[str]  # the names of what may have changed since the last run
    codec: Codec

    def copy_to(self, journal: Journal) -> "Record":
        """The same, in that journal. Another process gets such a copy, and sends it back."""
        keys = [self.key, *self.journal.facts(self.key).get("stages", [])]
        journal.copy_from(self.journal, [key for key in keys if self.journal.facts(key) != journal.facts(key)])
        return self._replace(journal=journal)


class RecordFile(Journal):
    """The checkpoint of one call. It is locked until `close`, and left as it is until there is new work to keep."""

    is_lasting = True

    def __init__(self, path: FileName, call: str, problem: Problem) -> None:
        self._problem, self._records, self._unwritten = problem, dict[str, Record](), dict[str, Json]()
        self._roots: dict[str, dict[str, Any]] = {}
        self._has_new_work = self._is_on_disk = False
        with ExitStack() as held:
            self._locked = locked = held.enter_context(closing(LockedFile(path, FORMAT, call)))
            held.callback(lambda: hasattr(self, "file") and self.file.close())
            try:
                self._open(locked.saved)
            except Damaged:
                raise refusal(locked.path, DAMAGED) from None
            except OSError as error:
                raise InputError(locked.unwritable(error)) from None
            self._release = held.pop_all().close

    def _open(self, saved: Json) -> None:
        if saved.get("version") == FORMAT.version:
            (file := self._locked.path.open("r+b")).readline()
            self._is_on_disk = True
            super().__init__(file)
            return
        super().__init__()
        if not saved:
            self._rewrite()
        for position, record in saved.get("progress", {}).get("records", {}).items():
            stages = {f"{position} {name}": stage for name, stage in record.get("stages", {}).items()}
            for key, stage in stages.items():
                super().write(key, {"epoch": None, "expanded": stage.get("end", {}).get("work", stage)["expanded"]})
            if record:
                super().write(position, record["problem"] | {"stages": [*stages]})

    def record(self, position: int, start: State) -> Record:
        """Raises `InputError` after an edit."""
        with suppress(Unstorable):
            (codec := Codec()).encode(each_of(start))
        key = " ".join(["reads", *sorted(codec.classes)])
        if key not in self._records:
            self._roots[key] = _roots_of(self._problem, [kind for _, kind in sorted(codec.classes.items())])
            self._records[key] = self._recognised(key)
        return (shared := self._records[key])._replace(key=str(position), codec=Codec(shared.codec.likely))

    def _recognised(self, key: str) -> Record:
        (reads, classes), saved, path = reads_and_classes(self._roots[key]), self.facts(key), str(self._locked.path)
        comparisons = [reads.compared_with(Reads(*earlier)) for earlier in saved.get("readings", [])]
        if any(comparison.is_match for comparison in comparisons):
            return Record(self, "", path, saved["epoch"], [], Codec(classes))
        if comparisons and all(comparison.edited for comparison in comparisons):
            raise other_problem(path, comparisons[0].edited)
        incomparable = reads.compared_with(reads).unsure
        doubts = incomparable or (comparisons[-1].unsure if comparisons else [])
        if doubts:
            logging.getLogger("fewest").warning(_doubted(path, doubts))
        with self.lock:
            self._unwritten[key] = facts = {"epoch": os.urandom(8).hex(), "readings": [reads]}
        return Record(self, "", path, None if incomparable else str(facts["epoch"]), doubts, Codec(classes))

    def write(self, key: str, facts: Json, parts: Mapping[str, Iterable[Buffer]] = {}) -> None:
        with self.lock:
            try:
                if not self._is_on_disk or self.end > MOST_GROWTH * self.live_bytes + WASTE_IN_USE:
                    self._rewrite()
                while self._unwritten:
                    super().write(*self._unwritten.popitem())
                super().write(key, facts, parts)
                self._has_new_work = True
            except (OSError, Damaged) as error:  # the search is worth more than its checkpoint
                warnings.warn(self._locked.unwritable(error), stacklevel=1)

    def close(self) -> None:
        try:
            if self._has_new_work:
                for key in self._records:
                    self._note_last_reading(key)
                if self.end > MOST_GROWTH * self.live_bytes + WASTE_AT_REST:
                    with suppress(OSError, Damaged):
                        self._rewrite()
        finally:
            with suppress(OSError):  # what could not be written is still in the buffer
                self._release()

    def _note_last_reading(self, key: str) -> None:
        """The functions may have filled a memo, which the next call in this process will find."""
        if not (saved := self.facts(key)):
            return
        first, (last, _) = Reads(*saved["readings"][0]), reads_and_classes(self._roots[key])
        if not (comparison := last.compared_with(first)).is_match:
            # The functions may have changed these unseen, or the user may have, between two starts.
            digests = {**last.digests, **dict.fromkeys(comparison.edited, Digest(None, None))}
            self.write(key, saved | {"readings": [first, last._replace(digests=digests)]})

    def _rewrite(self) -> None:
        try:
            with replacing(self._locked.path) as draft:
                draft.write(self._locked.first_line({}) + b"\n")
                (fresh := Journal(draft)).copy_from(self, self.entries)
                if self._is_on_disk:
                    self.file.close()  # Windows replaces no open file
            self.entries, self.end, self.live_bytes, self._is_on_disk = fresh.entries, fresh.end, fresh.live_bytes, True
        finally:
            if self._is_on_disk:
                self.file = self._locked.path.open("r+b")


def _roots_of(problem: Problem, start_classes: list[type]) -> dict[str, Any]:
    roots = functions_of(problem) | {"start": start_classes}
    if not callable(problem.goal):
        roots["goal"] = each_of(problem.goal)
        with suppress(TypeError):  # they may be unhashable
            roots["goal"] = frozenset(roots["goal"])
    return roots


def _listed(names: list[str]) -> str:
    return ", ".join([*(f"`{name}`" for name in names[:MOST_NAMES]), *["..."][: len(names) > MOST_NAMES]])


def other_problem(path: str, names: list[str]) -> InputError:
    edited = Message("edited-problem", "another problem: {names} changed", names=_listed(names))
    return refusal(path, is_for(edited if names else FORMAT.other_subject))


def _doubted(path: str, names: list[str]) -> Message:
    return Message(
        "checkpoint-doubted",
        "{names} cannot be shown to be the same from run to run, so the work in {path} is checked by doing it again",
        names=_listed(names),
        path=path,
    )
