import gc
import os
import threading

import pytest

import fewest
from fewest.search.garbage import CollectorPaused


def test_the_collector_is_off_until_the_last_of_overlapping_searches_ends():
    first, second = CollectorPaused(), CollectorPaused()
    first.__enter__(), second.__enter__(), first.__exit__()
    assert not gc.isenabled()
    second.__exit__()
    assert gc.isenabled()


def test_a_collector_that_the_program_has_turned_off_stays_off():
    gc.disable()
    try:
        fewest.solve(0, lambda n: [("on", n + 1)], 5)
        assert not gc.isenabled()
    finally:
        gc.enable()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system does not fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_that_is_forked_beside_a_search_has_it_on():
    is_searching, has_forked = threading.Event(), threading.Event()

    def moves(n):
        is_searching.set()
        has_forked.wait()
        yield "on", n + 1

    (thread := threading.Thread(target=fewest.solve, args=(0, moves, 2), kwargs={"engine": "python"})).start()
    is_searching.wait()
    if not (child := os.fork()):
        os._exit(not (fewest.solve(0, lambda n: [("on", n + 1)], 5, engine="python") and gc.isenabled()))
    has_forked.set()
    thread.join()
    assert os.waitpid(child, 0)[1] == 0
