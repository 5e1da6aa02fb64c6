"""Running and measuring child processes, and printing tables, for every benchmark."""

import os
import subprocess
import sys
import sysconfig
from contextlib import contextmanager
from dataclasses import dataclass
from math import nan
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from time import perf_counter

PYTHON = sys.executable
FEWEST = Path(sysconfig.get_path("scripts")) / "fewest"
OUTPUT_KEPT = 1 << 20  # bytes, from the end; on Linux a child's peak is never less than its parent's


@dataclass
class Run:
    output: str = ""
    seconds: float = nan
    peak: float = nan  # in MB; Windows does not report it


def run(*command, typed="", statuses=(0,), **variables):
    """Run a command to its end, with `typed` as its input and `variables` added to its environment."""
    with TemporaryFile() as keys, TemporaryFile() as printed:
        keys.write(typed.encode())
        keys.seek(0)
        began = perf_counter()
        with _start(command, variables, stdin=keys, stdout=printed) as process:
            peak = _wait(process)
        seconds = perf_counter() - began
        if process.returncode not in statuses:
            sys.exit(f"{' '.join(process.args)[:200]} ended with status {process.returncode}")
        printed.seek(max(0, printed.seek(0, os.SEEK_END) - OUTPUT_KEPT))
        return Run(printed.read().decode(errors="replace"), seconds, peak)


def thrice(*command, typed=""):
    """Three runs: just after installing, with only the library's own kernels compiled, and with all that this left."""
    with TemporaryDirectory() as folder:

        def run_with(cache):
            return run(*command, typed=typed, NUMBA_CACHE_DIR=f"{folder}/kernels", FEWEST_CACHE=f"{folder}/{cache}")

        installed = run_with("installed")
        run_with("spare")  # the first run may have ended before its kernels were built
        return [installed, run_with("kept"), run_with("kept")]


@contextmanager
def running(*command):
    """Keep a server alive. The `Run` holds its first line of output, and afterwards its peak."""
    with _start(command, {}, stdout=subprocess.PIPE, text=True) as process:
        server = Run(process.stdout.readline())
        try:
            yield server
        finally:
            process.terminate()
            server.peak = _wait(process)


def own_peak():
    """The most memory that this process has held so far, in MB."""
    if sys.platform == "win32":
        return nan
    import resource

    return _megabytes(resource.getrusage(resource.RUSAGE_SELF))


def print_head(*titles):
    """Begin a table in Markdown."""
    print()
    print_row(*titles)
    print("|---" * len(titles) + "|", flush=True)


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def _start(command, variables, **streams):
    defaults = {"PYTHONUNBUFFERED": "", "PYTHONDONTWRITEBYTECODE": ""}  # many containers set these
    return subprocess.Popen(list(map(str, command)), env=os.environ | defaults | variables, **streams)


def _wait(process):
    if sys.platform == "win32" or process.returncode is not None:
        process.wait()
        return nan
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return _megabytes(usage)


def _megabytes(usage):
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
