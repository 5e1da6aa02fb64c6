"""A real Dask scheduler with two workers, each a process on loopback."""

import json
from contextlib import ExitStack, contextmanager

import pytest

from support.tuned import python, wait_until

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@contextmanager
def two_workers(folder):
    """The scheduler's address, a client to watch the workers, and their processes."""
    distributed = pytest.importorskip("distributed")
    file = folder / "scheduler.json"
    with ExitStack() as running:
        running.enter_context(python("-m", "dask", "scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", file))
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        options = address, *LOOPBACK, "--nthreads", 1, "--no-nanny"
        workers = [running.enter_context(python("-m", "dask", "worker", *options)) for _ in range(2)]
        observer = running.enter_context(distributed.Client(address, set_as_default=False))
        observer.wait_for_workers(2, timeout=60)
        yield address, observer, workers
