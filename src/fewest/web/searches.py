"""Runs the page's searches on a few threads, and streams what they find as lines of JSON."""

import asyncio
import json
import logging
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress
from time import perf_counter
from typing import Any, TypeAlias

from fewest.errors import InputError
from fewest.limits.limiter import SLICE_SECONDS, LimitReached, Limits
from fewest.limits.memory import SAFE_SHARE, free_memory
from fewest.limits.progress import Progress
from fewest.messages import Message
from fewest.show.languages import Language
from fewest.show.text import plain_number

MAX_SEARCHES = 4
MAX_MEMORY = 2_000_000_000  # for each
WAIT_SECONDS = 2.0  # for a search to make way; one that was cancelled takes a moment to go
PROGRESS_SECONDS = 0.1
CANCELLED = Message("page-cancelled", "it was cancelled")
FAILED = Message("page-failed", "the search failed; the terminal that runs fewest says why")
BUSY = Message("page-busy", "{count} searches are already running; try again in a moment", count=MAX_SEARCHES)

Record: TypeAlias = dict[str, Any]
Job: TypeAlias = Callable[[Limits], Iterator[Record]]


class _Search:
    def __init__(self, name: str, language: Language) -> None:
        self.name, self._language = name, language
        self.lines: asyncio.Queue[str | None] = asyncio.Queue()  # None ends them
        self.stopped = False  # it is to give its best so far
        self.abandoned = False  # nobody listens any more
        self._loop = asyncio.get_running_loop()
        self._last_report = perf_counter()

    def run(self, job: Job, max_memory: int, on_end: Callable[[], None]) -> None:
        try:
            for message in job({"max_memory": max_memory, "progress": self._on_progress}):
                self._send(message)
                if self.stopped or self.abandoned:
                    break
        except (InputError, LimitReached) as error:
            self._send({"error": self._language.translate(error)})
        except Exception:
            logging.getLogger("fewest").exception("a search failed")
            self._send({"error": self._language.translate(FAILED)})
        finally:
            self._on_loop(on_end)
            self._on_loop(self.lines.put_nowait, None)

    def _on_progress(self, progress: Progress) -> None:
        if self.stopped or self.abandoned:
            raise LimitReached(CANCELLED)
        if perf_counter() - self._last_report >= PROGRESS_SECONDS:
            self._last_report = perf_counter()
            self._send({"progress": vars(progress)})

    def _send(self, message: Record) -> None:
        self._on_loop(self.lines.put_nowait, json_line(message))

    def _on_loop(self, function: Callable[..., None], *arguments: object) -> None:
        with suppress(RuntimeError):  # the server has gone
            self._loop.call_soon_threadsafe(function, *arguments)


class Searches:
    """The searches under way. Its methods are for the event loop's thread."""

    def __init__(self) -> None:
        self.running: set[_Search] = set()
        self._places = asyncio.Semaphore(MAX_SEARCHES)
        self._max_memory = int(min(MAX_MEMORY, free_memory() * SAFE_SHARE / MAX_SEARCHES))

    async def stream(self, job: Job, name: str, language: Language) -> AsyncIterator[str]:
        """The job's messages. When the reader goes away, as it does when a tab is closed, the job ends."""
        try:
            async with asyncio.timeout(WAIT_SECONDS):
                await self._places.acquire()
        except TimeoutError:
            yield json_line({"error": language.translate(BUSY), "passing": True})
            return
        search = _Search(name, language)
        self.running.add(search)

        def on_end() -> None:
            self.running.remove(search)
            self._places.release()

        try:
            # A daemon, since a search cannot be stopped while it compiles, and Ctrl-C should not wait for that.
            threading.Thread(target=search.run, args=[job, self._max_memory, on_end], daemon=True).start()
            while line := await search.lines.get():
                yield line
        finally:
            search.abandoned = True

    def stop(self, name: str) -> None:
        for search in self.running:
            search.stopped |= search.name == name

    async def close(self) -> None:
        for search in self.running:
            search.abandoned = True
            search.lines.put_nowait(None)
        deadline = perf_counter() + WAIT_SECONDS / 2
        while self.running and perf_counter() < deadline:
            await asyncio.sleep(SLICE_SECONDS)


def json_line(message: Record) -> str:
    return json.dumps(message, separators=(",", ":"), default=plain_number) + "\n"
