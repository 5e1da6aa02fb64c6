"""A Dask cluster as an executor."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from fewest.errors import InputError

CONNECT_SECONDS = 5


@contextmanager
def connect(address: str) -> Iterator[Executor]:
    """An executor for the scheduler at `address`, such as `tcp://host:8786`, until the block ends."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a cluster needs Dask: install fewest[cluster]") from None
    if not address.strip():  # Dask would start a cluster of its own
        raise InputError("the cluster's address is empty")
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"found no Dask scheduler at {address!r}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise InputError(f"the Dask scheduler at {address!r} has no workers") from None
        executor = client.get_executor(pure=False)
        executor._max_workers = sum(client.nthreads().values())  # where the standard library's executors keep it
        yield executor
