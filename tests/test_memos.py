from functools import cache, partial

from fewest.memos import cache_sizes
from fewest.yields import in_own_form


@cache
def double(n):
    return 2 * n


class Puzzle:
    def moves(self, n, steps):
        return (double(n) + step for step in steps)


def test_a_cache_is_found_through_wrappers_methods_and_comprehensions():
    moves = in_own_form(partial(Puzzle().moves, steps=(0, 1)), "state")
    assert [*moves(1)] == [(2, 2), (3, 3)]
    assert cache_sizes([moves]) == {double: 1}
