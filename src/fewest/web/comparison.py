"""Every algorithm on one subject, on equal terms: all interpreted, and each as a textbook gives it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from fewest.limits.limiter import Limits
from fewest.limits.progress import Progress
from fewest.result import Result
from fewest.search.comparing import Contestant, contestants, race
from fewest.search.solving import solve_problem
from fewest.web.asking import Question
from fewest.web.lesson import TEXTBOOK
from fewest.web.searches import Job, Record
from fewest.web.subjects import subject
from fewest.web.subjects.subject import Subject

SECONDS_EACH = 1.0


def compare(question: Question) -> Job:
    shown = subject(question)
    everyone = contestants(True, sorted(shown.heuristics), shown.heuristics[:1])
    entrants = [contestant for contestant in everyone if contestant.algorithm in shown.algorithms()]

    def job(limits: Limits) -> Iterator[Record]:
        yield {"contestants": entrants}
        for row in race(entrants, partial(_run, shown, limits)):
            yield {"row": shown.verdict(row.result) | {"stored": row.result.stored, "seconds": row.result.seconds}}

    return job


def _run(shown: Subject, limits: Limits, contestant: Contestant) -> Result:
    """Iterative deepening lets go of states as it backs up, so its memory is the most that was seen on the way."""
    held, report = [0], limits.get("progress")

    def on_progress(progress: Progress) -> None:
        held.append(progress.stored)
        if callable(report):
            report(progress)

    own_limits: Limits = limits | {"max_seconds": SECONDS_EACH, "progress": on_progress}
    problem = shown.problem(contestant.heuristic)
    result = solve_problem(problem, algorithm=contestant.algorithm, **TEXTBOOK, **own_limits)
    return replace(result, stored=max(*held, result.stored))
