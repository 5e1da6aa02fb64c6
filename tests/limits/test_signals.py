"""An exception from a signal's handler reaches the program, wherever in a search it lands."""

import signal
import statistics

import pytest

import fewest
from fewest.compiler import translation
from support.compiling import define

pytestmark = pytest.mark.skipif(not hasattr(signal, "SIGUSR1"), reason="this system has no such signal")


@pytest.fixture(params=[TimeoutError, SystemExit])
def raised(request):
    def handler(*_):
        raise request.param

    before = signal.signal(signal.SIGUSR1, handler)
    yield request.param
    assert signal.signal(signal.SIGUSR1, before) is handler


def send():
    signal.raise_signal(signal.SIGUSR1)


def test_it_is_not_taken_for_a_failure_of_the_compiler(raised, monkeypatch):
    moves = define(f"def moves(n): yield {raised.__name__!r}, n + 2")["moves"]  # new to the cache
    with monkeypatch.context() as patch, pytest.raises(raised):
        patch.setattr(translation, "translate", lambda *_, **__: send())
        fewest.solve(0, moves, 10, engine="native")
    assert fewest.solve(0, moves, 10, engine="native").cost == 5


def test_it_is_not_lost_in_a_spot_check(raised):
    def moves(n):
        if n == 3:  # the goal, which only a check expands
            send()
        yield "on", n + 1

    with pytest.raises(raised):
        fewest.solve(0, moves, 3, engine="python")


def test_it_is_not_lost_in_a_call_from_compiled_code(raised):
    def moves(n):
        yield "on", n + int(statistics.median([1, 1, n]))

    def on_progress(progress):
        if progress.stage == "searching" and progress.expanded > 5000:
            signal.setitimer(signal.ITIMER_REAL, 0.001)

    before = signal.signal(signal.SIGALRM, signal.getsignal(signal.SIGUSR1))
    try:
        with pytest.raises(raised):
            fewest.solve(0, moves, -1, engine="native", max_states=10**6, progress=on_progress)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def test_the_users_own_function_may_catch_it(raised):
    def moves(n):
        try:
            send()
        except raised:
            yield "on", n + 1

    assert fewest.solve(0, moves, 3, engine="python").cost == 3
