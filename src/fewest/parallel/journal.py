"""Entries in a file that only grows, so that a kill at any moment loses no more than the entry being written.

After the file's opening line come frames. Each is a `HEAD`, and then that many bytes:

    kind        1 byte, `B` for a block or `E` for an entry
    length      8 bytes, little-endian like all numbers
    digest      8 bytes, the XXH3 of the bytes that follow the head
    check       4 bytes, the CRC-32 of the three above

An entry is the JSON `[key, facts, parts]`. It replaces any earlier one with its key. `parts` maps names to lists of
earlier blocks, each as `[offset, length, digest]`. A block that has not changed is not written again.
"""

import json
import struct
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from io import SEEK_END, BytesIO
from threading import RLock
from typing import Any, BinaryIO, NamedTuple, TypeAlias

from xxhash import xxh3_64_intdigest as digest_of

Json: TypeAlias = dict[str, Any]
Buffer: TypeAlias = "bytes | memoryview"
HEAD, CHECK = struct.Struct("<cQQ"), struct.Struct("<I")
HEAD_BYTES = HEAD.size + CHECK.size
BLOCK, ENTRY = b"B", b"E"
BLOCK_BYTES = 1 << 18


class Damaged(Exception):
    pass


class Entry(NamedTuple):
    facts: Json
    parts: dict[str, list[list[int]]]
    size: int  # in the file, with its blocks


class Journal:
    """Several threads may use it. Reading raises `Damaged`."""

    is_lasting = False  # whether it would outlive a kill

    def __init__(self, file: BinaryIO | None = None) -> None:
        """Its frames begin where `file` stands. Nothing is changed there until the first `write`."""
        self.lock, self.file = RLock(), file or BytesIO()
        self.entries: dict[str, Entry] = {}
        self.live_bytes = self.end = self.file.tell()
        self._scan()

    def __reduce__(self) -> tuple[Any, ...]:
        assert isinstance(self.file, BytesIO)
        return Journal, (BytesIO(self.file.getvalue()),)

    def facts(self, key: str) -> Json:
        return self.entries[key].facts if key in self.entries else {}

    def blocks(self, key: str, name: str) -> Iterator[bytes]:
        for position in range(len(self.entries[key].parts[name])):
            with self.lock:  # another thread may move the blocks to a new file
                block = self._read(*self.entries[key].parts[name][position])
            yield block

    def write(self, key: str, facts: Json, parts: Mapping[str, Iterable[Buffer]] = {}) -> None:
        with self.lock:
            self.file.truncate(self.file.seek(self.end))  # what an unfinished write has left
            earlier = self.entries[key].parts if key in self.entries else {}
            written = {name: [*self._write_new(blocks, earlier.get(name, []))] for name, blocks in parts.items()}
            text = json.dumps([key, facts, written], separators=(",", ":")).encode()
            self._append(ENTRY, text, digest_of(text))
            self.file.flush()
            self._note(text)

    def copy_from(self, source: "Journal", keys: Iterable[str]) -> None:
        for key in keys:
            facts, parts, _ = source.entries[key]
            self.write(key, facts, {name: source.blocks(key, name) for name in parts})

    def _write_new(self, blocks: Iterable[Buffer], earlier: list[list[int]]) -> Iterator[list[int]]:
        for position, block in enumerate(blocks):
            length, digest = len(block), digest_of(block)
            is_known = position < len(earlier) and earlier[position][1:] == [length, digest]
            yield earlier[position] if is_known else [self._append(BLOCK, block, digest), length, digest]

    def _append(self, kind: bytes, content: Buffer, digest: int) -> int:
        """Gives the offset of the content."""
        head = HEAD.pack(kind, len(content), digest)
        self.file.write(head + CHECK.pack(zlib.crc32(head)))
        offset = self.file.tell()
        self.file.write(content)
        return offset

    def _scan(self) -> None:
        offset, size = self.end, self.file.seek(0, SEEK_END)
        while offset + HEAD_BYTES <= size:
            self.file.seek(offset)
            head, check = self.file.read(HEAD.size), self.file.read(CHECK.size)
            if not any(head + check):  # a power cut may leave zeros at the end
                return
            if check != CHECK.pack(zlib.crc32(head)):
                raise Damaged
            kind, length, digest = HEAD.unpack(head)
            offset += HEAD_BYTES + length
            if kind == ENTRY and offset <= size:
                self._note(self._read(offset - length, length, digest))

    def _read(self, offset: int, length: int, digest: int) -> bytes:
        with suppress(OSError):
            self.file.seek(offset)
            if digest_of(content := self.file.read(length)) == digest:
                return content
        raise Damaged

    def _note(self, text: bytes) -> None:
        """An entry that ends where the file stands."""
        key, facts, parts = json.loads(text)
        size = HEAD_BYTES + len(text) + sum(HEAD_BYTES + block[1] for blocks in parts.values() for block in blocks)
        self.live_bytes += size - (self.entries[key].size if key in self.entries else 0)
        self.entries[key], self.end = Entry(facts, parts, size), self.file.tell()


def blocks_of(array: "memoryview[Any]") -> Iterator[memoryview]:
    content = array.cast("B") if len(array) else memoryview(b"")
    return (content[first : first + BLOCK_BYTES] for first in range(0, len(content), BLOCK_BYTES))
