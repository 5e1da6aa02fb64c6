"""What a checkpoint keeps of each board: its bound, best solution and open paths."""

import os
from typing import Any

import numpy as np

from fewest.messages import Message
from fewest.parallel.checkpoint import CheckpointFile, Format
from fewest.tiles.puzzle import Puzzle
from fewest.tiles.tuned.kernels.records import MOVES_PER_PATH_BYTE, NODE, Array
from fewest.tiles.tuned.proof import Bundle, Pass, Proof

OTHER_BOARDS = Message("other-boards", "other boards, or for another goal")
FORMAT = Format("fewest tiles checkpoint", 2, "boards", OTHER_BOARDS)  # in version 1, every pass goes forward


class Checkpoint:
    def __init__(self, path: str | os.PathLike[str], puzzles: list[Puzzle]) -> None:
        self._live: list[Proof] = []
        self._file = CheckpointFile(path, FORMAT, [(one.rows, one.cols, one.start, one.goal) for one in puzzles])

    def resume(self, proof: Proof) -> None:
        """Take up what is known of a board, and keep track of it from here on."""
        if entry := self._file.progress.get(str(proof.number)):
            proof.best = entry["best"]
            proof.expanded, proof.generated = entry["expanded"], entry["generated"]
            proof.advance(None, Pass(*entry["pass"]), [Bundle(_nodes(paths), None) for paths in entry["open"]])
        self._live.append(proof)

    def save_if_due(self) -> None:
        if self._file.is_due:
            self._save()

    def close(self) -> None:
        try:
            self._save()
        finally:
            self._file.close()

    def _save(self) -> None:
        self._file.progress |= {str(proof.number): _entry(proof) for proof in self._live}
        self._live = [proof for proof in self._live if not proof.proved]
        self._file.save()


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
