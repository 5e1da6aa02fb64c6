"""Finished layers as files that outlast the process.

A file holds the layers that were new at one save. For each there are its blocks, and then an index: the shard, the
states and the bytes of each block, in 64-bit words. Both have the byte order of the machine that wrote them.
"""

import os
import re
import zlib
from array import array
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple
from weakref import WeakKeyDictionary

from fewest.layered.blocks import Block, Layer
from fewest.layered.shelf import Extent, on_disk, read_from
from fewest.limits.limiter import Limiter
from fewest.parallel.journal import Damaged

CHECKED_BYTES = 1 << 20  # at a time


class Place(NamedTuple):
    """Of one layer. It is made of JSON's types."""

    path: str
    start: int
    index_start: int
    end: int
    bits: int
    checksum: int


class _File(NamedTuple):
    """It is opened for each read, as a deep search has thousands."""

    path: str

    def read(self, start: int, size: int) -> bytearray:
        with on_disk(Path(self.path).parent), Path(self.path).open("rb", buffering=0) as file:
            return read_from(file, start, size)


class LayerFiles:
    """Those of one `owner` in a folder, which it may share with any other files. Methods raise `LimitReached`."""

    def __init__(self, folder: Path, owner: str, limiter: Limiter) -> None:
        self._folder, self._limiter = folder.resolve(), limiter
        self._prefix = f"fewest-{zlib.crc32(os.fsencode(owner)):08x}-"
        self._places: WeakKeyDictionary[Layer, Place] = WeakKeyDictionary()

    def save(self, layers: Sequence[Layer]) -> list[Place]:
        """From now on they are read from their files."""
        if new := [*dict.fromkeys(layer for layer in layers if layer not in self._places)]:
            path = self._folder / f"{self._prefix}{os.urandom(8).hex()}.layers"
            with on_disk(self._folder):
                try:
                    with path.open("xb") as file:
                        places = [_written(layer.whole(), file, str(path)) for layer in new]
                        file.flush()
                        os.fsync(file.fileno())
                except BaseException:
                    path.unlink(missing_ok=True)
                    raise
            for layer, place in zip(new, places, strict=True):
                self._places[layer] = place
                if layer.is_local:
                    layer.blocks = _blocks_at(place)
        return [self._places[layer] for layer in layers]

    def load(self, places: Iterable[Place]) -> dict[Place, Layer]:
        """Raises `Damaged`, also if a file is missing."""
        layers = {}
        for place in dict.fromkeys(places):
            if not os.path.isfile(place.path) or os.path.getsize(place.path) < place.end:  # noqa: PTH113, PTH202
                raise Damaged
            whole, checksum = Extent(_File(place.path), place.start, place.end - place.start), 0
            for start in self._limiter.finishing(range(0, len(whole), CHECKED_BYTES)):
                checksum = zlib.crc32(whole[start : start + CHECKED_BYTES], checksum)
            if checksum != place.checksum:
                raise Damaged
            blocks = _blocks_at(place)
            layers[place] = layer = Layer(place.bits, blocks, sum(block.size for block in blocks.values()))
            self._places[layer] = place
        return layers

    def keep_only(self, places: Iterable[Place], earlier: Iterable[Place] = ()) -> None:
        """Remove the owner's other files: here, and wherever the `earlier` ones lie."""
        needed, own = {place.path for place in places}, re.compile(rf"{self._prefix}[0-9a-f]{{16}}\.layers")
        for folder in {self._folder, *(Path(place.path).parent for place in earlier)}:
            for path in folder.glob(f"{self._prefix}*"):
                if own.fullmatch(path.name) and str(path) not in needed:
                    with suppress(OSError):
                        path.unlink()


def _written(layer: Layer, file: BinaryIO, path: str) -> Place:
    start, index, checksum = file.tell(), array("q"), 0
    for shard, block in layer.blocks.items():
        file.write(data := block.data[:])
        index.extend((shard, block.size, len(data)))
        checksum = zlib.crc32(data, checksum)
    index_start = file.tell()
    file.write(index)
    return Place(path, start, index_start, file.tell(), layer.bits, zlib.crc32(index, checksum))


def _blocks_at(place: Place) -> dict[int, Block]:
    file, start, blocks = _File(place.path), place.start, {}
    index = array("q", file.read(place.index_start, place.end - place.index_start))
    for shard, states, size in zip(index[::3], index[1::3], index[2::3], strict=True):
        blocks[shard], start = Block(states, Extent(file, start, size)), start + size
    return blocks
