"""A child process that makes machine code. It works beside the interpreter, can be stopped, and takes its memory away.

`Helper` is the parent's end, and `serve` the child's. One request goes down and one reply comes back.
"""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from queue import SimpleQueue
from typing import BinaryIO
from weakref import WeakSet

from fewest.errors import CompileError

SIZE_BYTES = 8
_started: WeakSet["Helper"] = WeakSet()


class Helper:
    """It starts at once, so as to be ready when the request is. It runs none of the user's code, and it ends with this
    process however that ends. Its methods raise `CompileError`."""

    def __init__(self, module: str, *packages: str) -> None:
        import subprocess

        if getattr(sys, "frozen", False) or not sys.executable:  # then it is the user's own program, if anything
            raise CompileError("there is no Python interpreter to run the compiler")
        environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
        roots = dict.fromkeys(map(_root_of, ("fewest", *packages)))
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-S", "-P", "-m", module],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=environment | {"PYTHONPATH": os.pathsep.join(roots), "OPENBLAS_NUM_THREADS": "1"},
                # Both spare it a Ctrl-C that this process may well survive.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise CompileError(f"the compiler could not be started: {error}") from None
        self._reply, self._ended = b"", threading.Event()
        self._thread: threading.Thread | None = None
        _started.add(self)

    def submit(self, request: bytes) -> None:
        thread = threading.Thread(target=self._exchange, args=(request,), daemon=True)
        try:
            thread.start()
        except RuntimeError as error:
            self.close()
            raise CompileError(f"the compiler could not be started: {error}") from None
        self._thread = thread

    def reply(self, timeout: float | None) -> bytes | None:
        """None if it is not ready in time."""
        if not self._ended.wait(timeout):
            return None
        if status := self._process.returncode:
            cause = self._reply[:400].decode(errors="replace") if status > 0 else ""
            raise CompileError(f"the compiler failed ({cause or 'its process ended'})")
        return self._reply

    def close(self) -> None:
        self._process.kill()
        if self._thread:
            self._thread.join()
        with self._process:
            pass

    def _exchange(self, request: bytes) -> None:
        with self._process as process:
            assert process.stdin and process.stdout
            rest = memoryview(len(request).to_bytes(SIZE_BYTES, "little") + request)
            with suppress(OSError):  # its status tells
                while rest:
                    rest = rest[process.stdin.write(rest) :]
            self._reply = process.stdout.read()
            process.wait()  # before its stdin is closed, which would tell it that this process has ended
        self._ended.set()


def _root_of(package: str) -> str:
    if not ((spec := find_spec(package)) and spec.origin):
        raise CompileError(f"{package} is not installed")
    return os.path.dirname(os.path.dirname(os.path.abspath(spec.origin)))


def _disown_all() -> None:
    """A forked process must not keep its parent's helpers alive."""
    for helper in _started:
        assert helper._process.stdin
        helper._process.stdin.close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_all)


def serve(answer: Callable[[bytes], bytes]) -> None:
    """Reply with the answer, or else with what went wrong, and end the process."""
    requests: SimpleQueue[bytes] = SimpleQueue()
    # On Windows, a library that looks at the standard input as it loads would wait for the thread that reads it.
    pipe = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=_listen, args=(pipe, requests), daemon=True).start()
    with suppress(OSError), os.fdopen(os.dup(1), "wb") as parent:
        os.dup2(2, 1)  # so that nothing printed gets among the code
        try:
            status, reply = 0, answer(requests.get())
        except Exception as error:
            status, reply = 1, f"{type(error).__name__}: {error}".encode(errors="replace")
        parent.write(reply)
    os._exit(status)  # tearing LLVM down would take a while


def _listen(pipe: BinaryIO, requests: "SimpleQueue[bytes]") -> None:
    """The system closes the parent's end of the pipe however that process ends."""
    if size := pipe.read(SIZE_BYTES):
        requests.put(pipe.read(int.from_bytes(size, "little")))
        pipe.read(1)
    os._exit(1)
