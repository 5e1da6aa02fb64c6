"""A Dask cluster as an executor."""

import logging
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, wait
from contextlib import contextmanager
from typing import Any
from weakref import WeakKeyDictionary

from fewest.errors import InputError
from fewest.messages import Message

CONNECT_SECONDS, POLL_SECONDS = 5, 0.02

_clients: WeakKeyDictionary[Executor, Any] = WeakKeyDictionary()


@contextmanager
def connect(address: str) -> Iterator[Executor]:
    """An executor for the scheduler at `address`, such as `tcp://host:8786`, until the block ends."""
    try:
        from distributed import Client
        from distributed.utils import silence_logging_cmgr
    except ImportError:
        raise InputError(Message("cluster-needs-dask", "a cluster needs Dask: install fewest[cluster]")) from None
    if not address.strip():  # Dask would start a cluster of its own
        raise InputError(Message("cluster-no-address", "the cluster's address is empty"))
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise _no_scheduler(address, error) from None
    # Dask logs a lost connection with tracebacks; the search gives the error as its reason instead.
    with silence_logging_cmgr(logging.CRITICAL), client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
            threads = sum(client.nthreads().values())
        except TimeoutError:
            raise InputError(
                Message("cluster-no-workers", "the Dask scheduler at {address} has no workers", address=repr(address))
            ) from None
        except OSError as error:
            raise _no_scheduler(address, error) from None
        executor = client.get_executor(pure=False)
        executor._max_workers = threads  # where the standard library's executors keep it
        _clients[executor] = client
        yield executor


def client_of(executor: Executor, check: Callable[[], None]) -> Any:
    """The Dask client of an executor from `connect`, or from Dask's current client. `check` may end the wait."""
    if executor in _clients or "distributed" not in sys.modules:
        return _clients.get(executor)
    from distributed import Client

    try:
        client = Client.current()
    except ValueError:
        return None
    # An executor does not tell whose it is, but the worker that it runs a task on does.
    asked = executor.submit(_worker_address)
    while wait([asked], POLL_SECONDS).not_done:
        check()
    return client if asked.result() in client.nthreads() else None


def _worker_address() -> str | None:
    from distributed import get_worker

    try:
        return get_worker().address
    except ValueError:
        return None


def _no_scheduler(address: str, error: Exception) -> InputError:
    return InputError(
        Message(
            "cluster-no-scheduler",
            "found no Dask scheduler at {address}: {error}",
            address=repr(address),
            error=str(error),
        )
    )
