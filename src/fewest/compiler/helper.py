"""A child process that makes machine code. It works beside the interpreter, can be stopped, and takes its memory away.

`Helper` is the parent's end, and `serve` the child's. One request goes down. Up comes whatever the child prints, then
its reply, and then the size of that.
"""

import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from typing import IO
from weakref import WeakSet

from fewest.errors import CompileError
from fewest.forks import around_fork, no_fork

SIZE_BYTES = 8
LONGEST_LINE = 300
F_SETNOSIGPIPE = 73  # of macOS
# The packages' folders go after the standard library, so that nothing in them can take the place of one of its modules.
START = "import runpy, sys; sys.path += sys.argv[2:]; runpy.run_module(sys.argv[1], run_name='__main__')"

_started: WeakSet["Helper"] = WeakSet()


class Helper:
    """It starts at once, so as to be ready when the request is. It runs none of the user's code, and it ends with this
    process however that ends. Its methods raise `CompileError`."""

    def __init__(self, module: str, *packages: str) -> None:
        import subprocess

        if getattr(sys, "frozen", False) or not sys.executable:  # then it is the user's own program, if anything
            raise CompileError("there is no Python interpreter to run the compiler")
        environment = {name: text for name, text in os.environ.items() if not name.startswith(("NUMBA_", "PYTHONPATH"))}
        roots = dict.fromkeys(map(_root_of, ("fewest", *packages)))
        self._output, self._ended = b"", threading.Event()
        self._thread: threading.Thread | None = None
        try:
            with no_fork:  # its child would keep pipes open whose closing is waited for
                self._process = subprocess.Popen(
                    [sys.executable, "-S", "-P", "-c", START, module, *roots],
                    bufsize=0,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    env=environment | {"OPENBLAS_NUM_THREADS": "1"},
                    # Both spare it a Ctrl-C that this process may well survive.
                    start_new_session=True,
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
                _started.add(self)
        except OSError as error:
            raise CompileError(f"the compiler could not be started: {error}") from None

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
        # The status is no guide: where a program ignores SIGCHLD, even that of a crash is 0.
        content, size = self._output[:-SIZE_BYTES], int.from_bytes(self._output[-SIZE_BYTES:], "little")
        if not 0 < size <= len(content):
            raise CompileError(f"the compiler failed ({self._cause()})")
        return content[-size:]

    def close(self) -> None:
        self._process.kill()
        if self._thread:
            self._thread.join()
        with self._process:
            pass

    def _cause(self) -> str:
        lines = [*filter(None, self._output.decode(errors="replace").splitlines())]
        last_words = " ".join(line[:LONGEST_LINE] for line in lines[-2:])
        status = self._process.returncode
        ending = f"its process ended: {signal.strsignal(-status)}" if status < 0 else ""
        return "; ".join(filter(None, [last_words, ending])) or f"its process ended with status {status}"

    def _exchange(self, request: bytes) -> None:
        with self._process as process:
            assert process.stdin and process.stdout
            rest = memoryview(_size_of(request) + request)
            with suppress(OSError):  # its output tells
                _spare_sigpipe(process.stdin)
                while rest:
                    rest = rest[process.stdin.write(rest) :]
            self._output = process.stdout.read()
            process.wait()  # before its stdin is closed, which would tell it that this process has ended
        self._ended.set()


def _size_of(content: bytes) -> bytes:
    return len(content).to_bytes(SIZE_BYTES, "little")


def _spare_sigpipe(pipe: IO[bytes]) -> None:
    """Writing to a helper that has died must not end a program that has set that signal back to its default."""
    if sys.platform == "darwin":  # which sends it to any thread, and not to the one that writes
        from fcntl import fcntl

        fcntl(pipe, F_SETNOSIGPIPE, 1)
    elif sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGPIPE])


def _root_of(package: str) -> str:
    if not ((spec := find_spec(package)) and spec.origin):
        raise CompileError(f"{package} is not installed")
    return os.path.dirname(os.path.dirname(os.path.abspath(spec.origin)))


def _disown_all() -> None:
    """A forked process must not keep its parent's helpers alive."""
    for helper in _started:
        assert helper._process.stdin
        helper._process.stdin.close()


around_fork(after_in_child=_disown_all)


def serve(answer: Callable[[bytes], bytes]) -> None:
    """Reply with the answer, or else say what went wrong, and end the process."""
    from queue import SimpleQueue  # not in the parent, where a program's own queue.py may stand in its way

    requests: SimpleQueue[bytes] = SimpleQueue()
    # On Windows, a library that looks at the standard input as it loads would wait for the thread that reads it.
    pipe = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=_listen, args=(pipe, requests.put), daemon=True).start()
    try:
        reply = answer(requests.get())
        output = reply + _size_of(reply)
    except Exception as error:
        output = ("\n" + " ".join(f"{type(error).__name__}: {error}".split())).encode(errors="replace")
    with suppress(OSError):
        sys.stdout.buffer.write(output)
        sys.stdout.buffer.flush()
    os._exit(0)  # tearing LLVM down would take a while


def _listen(pipe: IO[bytes], hand_over: Callable[[bytes], None]) -> None:
    """The system closes the parent's end of the pipe however that process ends."""
    if size := pipe.read(SIZE_BYTES):
        hand_over(pipe.read(int.from_bytes(size, "little")))
        pipe.read(1)
    os._exit(1)
