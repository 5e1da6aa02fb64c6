"""What a checkpoint keeps of each board: its bound, best solution and open paths."""

import os
import warnings
from time import perf_counter
from typing import Any

import numpy as np

from fewest.errors import InputError
from fewest.messages import Message
from fewest.parallel import checkpoint
from fewest.parallel.checkpoint import Format, LockedFile
from fewest.tiles.puzzle import Puzzle
from fewest.tiles.tuned.kernels.records import MOVES_PER_PATH_BYTE, NODE, Array
from fewest.tiles.tuned.proof import Bundle, Pass, Proof
from fewest.wholefile import write_whole

OTHER_BOARDS = Message("other-boards", "other boards, or for another goal")
FORMAT = Format("fewest tiles checkpoint", 2, "boards", OTHER_BOARDS)  # in version 1, every pass goes forward
SAVE_SHARE = 0.02  # of the time, at most, for a search so large that saving is slow


class Checkpoint:
    """The file is one line, which is replaced whole."""

    def __init__(self, path: str | os.PathLike[str], puzzles: list[Puzzle]) -> None:
        self._file = LockedFile(path, FORMAT, [(one.rows, one.cols, one.start, one.goal) for one in puzzles])
        self._boards, self._live = self._file.saved.get("progress", {}), list[Proof]()
        try:
            self._write()
        except OSError as error:
            self._file.close()
            raise InputError(self._file.unwritable(error)) from None

    def resume(self, proof: Proof) -> None:
        """Take up what is known of a board, and keep track of it from here on."""
        if entry := self._boards.get(str(proof.number)):
            proof.best = entry["best"]
            proof.expanded, proof.generated = entry["expanded"], entry["generated"]
            proof.advance(None, Pass(*entry["pass"]), [Bundle(_nodes(paths), None) for paths in entry["open"]])
        self._live.append(proof)

    def save_if_due(self) -> None:
        if perf_counter() >= self._due:
            self._save()

    def close(self) -> None:
        try:
            self._save()
        finally:
            self._file.close()

    def _save(self) -> None:
        self._boards |= {str(proof.number): _entry(proof) for proof in self._live}
        self._live = [proof for proof in self._live if not proof.proved]
        try:
            self._write()
        except OSError as error:  # the search is worth more than its checkpoint
            warnings.warn(self._file.unwritable(error), stacklevel=1)

    def _write(self) -> None:
        began = perf_counter()
        self._due: float = began + checkpoint.SAVE_SECONDS
        write_whole(self._file.path, self._file.first_line(self._boards))
        self._due = max(self._due, began + (perf_counter() - began) / SAVE_SHARE)


def _entry(proof: Proof) -> dict[str, Any]:
    bundles = [] if proof.proved else [_paths(bundle.nodes) for bundle in proof.bundles.values()]
    counts = {"expanded": proof.expanded, "generated": proof.generated}
    return {"pass": proof.current, "best": proof.best, "open": bundles, **counts}


def _paths(nodes: Array) -> list[tuple[int, str]]:
    return [
        (depth, path[: depth // MOVES_PER_PATH_BYTE + 1].tobytes().hex())
        for depth, path in zip(nodes["depth"].tolist(), nodes["path"], strict=True)
    ]


def _nodes(paths: list[tuple[int, str]]) -> Array:
    nodes = np.zeros(len(paths), NODE)
    for node, (depth, path) in zip(nodes, paths, strict=True):
        node["depth"] = depth
        node["path"][: len(path) // 2] = list(bytes.fromhex(path))
    return nodes
