"""Runs LLVM in a child process, which works beside the interpreter, can be stopped, and takes its memory away."""

import os
import sys
import threading
from contextlib import suppress
from importlib.util import find_spec
from subprocess import DEVNULL, PIPE, Popen

from fewest.errors import CompileError

BACKEND = os.path.join(os.path.dirname(__file__), "backend.py")
SIZE_BYTES = 8


class Helper:
    """It starts at once, so as to be ready when the assembly is. It runs none of the user's code."""

    def __init__(self) -> None:
        if getattr(sys, "frozen", False) or not sys.executable:  # then it is the user's own program, if anything
            raise CompileError("there is no Python interpreter to run the compiler's back end")
        spec = find_spec("llvmlite")
        if not (spec and spec.origin):
            raise CompileError("llvmlite is not installed")
        environment = os.environ | {"PYTHONPATH": os.path.dirname(os.path.dirname(spec.origin))}
        # In a session of its own, it is spared a Ctrl-C that this process may well survive.
        command = [sys.executable, "-S", "-P", BACKEND]
        self._process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=environment, start_new_session=True)
        self._reply, self._ended = b"", threading.Event()
        self._thread: threading.Thread | None = None

    def submit(self, assembly: str) -> None:
        self._thread = threading.Thread(target=self._exchange, args=(assembly.encode(),), daemon=True)
        self._thread.start()

    def object_code(self, timeout: float) -> bytes | None:
        """None if it is not ready in time."""
        if not self._ended.wait(timeout):
            return None
        if self._process.wait():
            raise CompileError(f"LLVM failed: {self._reply[:400].decode(errors='replace') or 'its process ended'}")
        return self._reply

    def close(self) -> None:
        self._process.kill()
        if self._thread:
            self._thread.join()
        with suppress(OSError), self._process:
            pass

    def _exchange(self, request: bytes) -> None:
        process = self._process
        assert process.stdin and process.stdout
        with suppress(OSError):  # its status tells
            process.stdin.write(len(request).to_bytes(SIZE_BYTES, "little") + request)
            process.stdin.flush()
            self._reply = process.stdout.read()
        self._ended.set()
