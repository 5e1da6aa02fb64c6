"""A Dask cluster as an executor."""

import logging
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from fewest.errors import InputError
from fewest.messages import Message

CONNECT_SECONDS = 5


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
        yield executor


def _no_scheduler(address: str, error: Exception) -> InputError:
    return InputError(
        Message(
            "cluster-no-scheduler",
            "found no Dask scheduler at {address}: {error}",
            address=repr(address),
            error=str(error),
        )
    )
