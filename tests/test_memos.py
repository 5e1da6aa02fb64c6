from functools import cache, partial

from fewest.memos import cache_sizes


@cache
def double(n):
    return 2 * n


class Puzzle:
    def moves(self, n, steps):
        return (double(n) + step for step in steps)


def test_a_cache_is_found_through_partials_methods_and_comprehensions():
    moves = partial(Puzzle().moves, steps=(0, 1))
    assert [*moves(1)] == [2, 3]
    assert cache_sizes([moves]) == {double: 1}
