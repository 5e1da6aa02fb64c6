"""The library, on spaces that it keeps in layers, and on puzzles whose moves are permutations."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from os import environ
from tempfile import mkdtemp

import fewest
from features import MILLION, Case

ON_DISK = {"scratch": ".", "max_memory": 30 * 10**6}


def around(size, n):
    return [("add", (n + 1) % size), ("triple", 3 * n % size)]


def ring(states, random):
    """Its layers double, and every state can be reached."""
    return 0, partial(around, states + random.randrange(states // 10))


def flip(stack):
    return [(count, stack[:count][::-1] + stack[count:]) for count in range(2, len(stack) + 1)]


def count(problem, **options):
    counted = fewest.census(*problem, **options)
    return counted.complete and len(counted)


def counting(options, states, random):
    return partial(count, ring(states, random), **options)


def counting_in_a_pool(states, random):
    problem = ring(states, random)

    def call():
        with ProcessPoolExecutor(2, get_context("spawn")) as pool:
            return count(problem, executor=pool)

    return call


def exhausting(states, random):
    problem = ring(states, random)
    return lambda: fewest.solve(*problem, lambda n: n < 0, **ON_DISK).status == "unsolvable" and states


def counting_stacks(pancakes, random):
    return lambda: len(fewest.census(tuple(range(pancakes)), flip))


def sorting_stack(pancakes, random):
    start = tuple(random.sample(range(pancakes), pancakes))
    return lambda: fewest.solve(start, flip, tuple(range(pancakes))).optimal and pancakes


def tabulating_stacks(kept, random):
    def call():
        environ["FEWEST_CACHE"] = mkdtemp(dir=".")  # or the table would be loaded, and not built
        return len(
            fewest.pattern_heuristic(tuple(range(13)), flip, lambda stack: tuple(min(n, kept) for n in stack)).table
        )

    return call


CASES = [
    Case("`census`", "states", (100, 2_000_000, 20_000_000), partial(counting, {})),
    Case("`census` in 30 MB, with `scratch`", "states", (100, 5_000_000, 20_000_000), partial(counting, ON_DISK)),
    Case("`census` on a new pool of 2 processes", "states", MILLION, counting_in_a_pool),
    Case("`solve` in 30 MB, with `scratch`", "states", (100, 2_000_000, 20_000_000), exhausting),
    Case("`census` of permutations", "states", (5, 10, 11), counting_stacks),
    Case("`solve` of permutations", "pancakes", (5, 12, 14), sorting_stack, is_linear=False),
    Case("`pattern_heuristic` of permutations", "patterns", (2, 6, 7), tabulating_stacks),
]
