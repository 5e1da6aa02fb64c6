"""What everything.py times: a module of cases for each interface."""

from collections.abc import Callable
from math import nan
from time import perf_counter
from typing import NamedTuple

REPEAT_SECONDS, MOST_REPEATS = 0.5, 5  # time enough for a second call after one that compiles
THOUSANDS, MANY = (10, 1_000, 10_000), (100, 10_000, 100_000)
MILLION = (100, 100_000, 1_000_000)  # beyond it a table of states leaves the processor's cache, and each costs double
IN_PORTUGUESE = """
formato = 2
barco.lugares = 2
viajantes = {{ ovelhas = {sheep}, lobos = {wolves} }}
regras = [{{ em_perigo = "ovelhas", com = "lobos", em_minoria = "sim" }}]
"""


class Case(NamedTuple):
    name: str
    unit: str  # what its job is counted in
    sizes: tuple[int, ...]  # small, usual and large
    prepare: Callable  # from a size and a `Random` to the call that is timed
    is_linear: bool = True  # whether the work needed grows at most in step with the job


class Sample(NamedTuple):
    job: int
    seconds: float
    peak: float = nan  # in MB
    library_seconds: float = nan  # for a request, the time of the same call in Python


def timed(call):
    began = perf_counter()
    return call(), perf_counter() - began


def best_of(measure):
    """The quickest of a few samples, or a single one if it is long."""
    samples = [measure()]
    while len(samples) < MOST_REPEATS and sum(sample.seconds for sample in samples) < REPEAT_SECONDS:
        samples.append(measure())
    return min(samples, key=lambda sample: sample.seconds)
