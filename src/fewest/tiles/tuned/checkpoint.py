"""A file from which a killed search goes on: each board's bound, best solution and open paths."""

import hashlib
import json
import os
import warnings
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np

from fewest.errors import InputError
from fewest.tiles.puzzle import Puzzle
from fewest.tiles.tuned.kernels.records import MOVES_PER_PATH_BYTE, NODE, Array
from fewest.tiles.tuned.proof import Bundle, Pass, Proof
from fewest.wholefile import remove_drafts, write_whole

FORMAT, VERSION = "fewest tiles checkpoint", 1
OPENING_BYTES = 64
SAVE_SECONDS = 1.0
SAVE_SHARE = 0.02  # of the time, at most, for a batch so large that saving is slow


class Checkpoint:
    def __init__(self, path: str | os.PathLike[str], puzzles: list[Puzzle]) -> None:
        self._path = Path(os.path.realpath(path))
        self._boards = _digest(puzzles)
        self._entries: dict[str, Any] = self._read()
        self._live: list[Proof] = []
        try:
            remove_drafts(self._path)
            self._write()
        except OSError as error:
            raise InputError(f"cannot write the checkpoint {self._path}: {error.strerror}") from None

    def resume(self, proof: Proof) -> None:
        """Take up what is known of a board, and keep track of it from here on."""
        if entry := self._entries.get(str(proof.number)):
            proof.best = entry["best"]
            proof.expanded, proof.generated = entry["expanded"], entry["generated"]
            proof.advance(None, Pass(*entry["pass"]), [Bundle(_nodes(paths), None) for paths in entry["open"]])
        self._live.append(proof)

    def save_if_due(self) -> None:
        if perf_counter() >= self._due:
            self.save()

    def save(self) -> None:
        self._entries |= {str(proof.number): _entry(proof) for proof in self._live}
        self._live = [proof for proof in self._live if not proof.proved]
        try:
            self._write()
        except OSError as error:  # the search is worth more than its checkpoint
            warnings.warn(f"cannot write the checkpoint {self._path}: {error.strerror}", stacklevel=1)

    def _read(self) -> dict[str, Any]:
        try:
            if self._path.exists() and not self._path.is_file():  # saving would replace a device or a pipe
                raise OSError(0, "it is not a plain file")
            if not self._path.exists() or not self._path.stat().st_size:
                return {}
            with self._path.open("rb") as file:
                opening = file.read(OPENING_BYTES)  # some other file may be huge
                saved = json.loads(opening + file.read()) if FORMAT.encode() in opening else None
        except OSError as error:
            raise InputError(f"cannot read the checkpoint {self._path}: {error.strerror}") from None
        except (ValueError, RecursionError):
            saved = None
        if not isinstance(saved, dict) or saved.get("format") != FORMAT:
            fault = "is not a checkpoint of fewest"
        elif saved.get("version") != VERSION:
            fault = f"is a checkpoint in another version of the format than {VERSION}"
        elif saved.get("boards") != self._boards:
            fault = "is a checkpoint for other boards, or for another goal"
        elif saved.get("checksum") != _digest(saved.get("progress")):
            fault = "is a damaged checkpoint"
        else:
            return saved["progress"]
        raise InputError(f"{self._path} {fault}; it was left as it is")

    def _write(self) -> None:
        began = perf_counter()
        self._due = began + SAVE_SECONDS
        saved = {"format": FORMAT, "version": VERSION, "boards": self._boards, "checksum": _digest(self._entries)}
        write_whole(self._path, json.dumps(saved | {"progress": self._entries}).encode())
        self._due = max(self._due, began + (perf_counter() - began) / SAVE_SHARE)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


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
