import pytest

import fewest


@pytest.mark.parametrize("stuck_at", [3, 30_000])
def test_the_time_limit_ends_a_function_that_never_returns(stuck_at, engine):
    def moves(n):
        odd = 1
        while n == stuck_at and odd:
            odd = (odd + 2) % 2000
        yield "on", n + 1

    assert fewest.solve(0, moves, 2, engine=engine).cost == 2  # so that compiling does not use up the time
    result = fewest.solve(0, moves, -1, engine=engine, max_seconds=1)
    assert (result.status, result.reason) == ("stopped", "reached the time limit of 1 s")
