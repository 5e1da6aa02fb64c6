"""Calls in Python, timed once their code is loaded. Each call checks its answer and returns the size of its job."""

from processes import own_peak

from features import Sample, best_of, large, optimising, problems, puzzles, timed

CASES = problems.CASES + optimising.CASES + large.CASES + puzzles.CASES


def measure(case, random):
    case.prepare(case.sizes[0], random)()
    for size in case.sizes:
        call = case.prepare(size, random)
        yield best_of(lambda call=call: Sample(*timed(call), own_peak()))
