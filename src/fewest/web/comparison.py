"""Every algorithm on one subject, on equal terms: all interpreted, and each as a textbook gives it."""

from collections.abc import Iterator
from typing import Any

from fewest.algorithms.catalog import INFORMED
from fewest.limits.progress import Progress
from fewest.limits.watch import Limits
from fewest.search.solving import solve_problem
from fewest.web.asking import Question
from fewest.web.lesson import TEXTBOOK
from fewest.web.searches import Job, Record
from fewest.web.subjects import subject
from fewest.web.subjects.subject import Subject

SECONDS_EACH = 1.0


def compare(question: Question) -> Job:
    shown = subject(question)
    blind = [(algorithm, None) for algorithm in shown.algorithms() if algorithm not in INFORMED]
    exact = [(algorithm, heuristic) for algorithm in ("astar", "idastar") for heuristic in sorted(shown.heuristics)]
    contestants = [*blind, *exact, ("greedy", shown.heuristics[0])]

    def job(limits: Limits) -> Iterator[Record]:
        yield {"contestants": contestants}
        for algorithm, heuristic in contestants:
            yield {"row": _row(shown, algorithm, heuristic, limits)}

    return job


def _row(shown: Subject, algorithm: Any, heuristic: str | None, limits: Limits) -> Record:
    """Iterative deepening lets go of states as it backs up, so its memory is the most that was seen on the way."""
    held, report = [0], limits.get("progress")

    def on_progress(progress: Progress) -> None:
        held.append(progress.stored)
        if callable(report):
            report(progress)

    own_limits: Limits = limits | {"max_seconds": SECONDS_EACH, "progress": on_progress}
    result = solve_problem(shown.problem(heuristic), algorithm=algorithm, **TEXTBOOK, **own_limits)
    return shown.verdict(result) | {"stored": max(*held, result.stored), "seconds": result.seconds}
