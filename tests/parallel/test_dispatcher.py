from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

import pytest

from fewest.parallel.dispatcher import Dispatcher


class Job(NamedTuple):
    task: Any
    number: int


@pytest.mark.parametrize(("workers", "is_remote"), [(1, False), (2, False), (3, False), (8, False), (None, True)])
def test_each_job_is_merged_once_with_its_own_result(workers, is_remote):
    jobs, merged = (Job(partial(pow, number, 2), number) for number in range(100)), []

    def merge(job, square):
        merged.append((job.number, square))

    with ThreadPoolExecutor(2) as pool, closing(Dispatcher(workers, pool if is_remote else None, merge)) as dispatcher:
        while len(merged) < 100:
            dispatcher.step(partial(next, jobs, None), 1)
            assert len(list(dispatcher.pending)) <= dispatcher.slots
    assert sorted(merged) == [(number, number * number) for number in range(100)]
