"""One search of a subject, step by step."""

from collections.abc import Iterator
from typing import Any

import fewest
from fewest.limits.limiter import Limits
from fewest.search.options import TIES
from fewest.web.asking import Question
from fewest.web.searches import Job, Record
from fewest.web.subjects import subject

MAX_SECONDS = 5
TEXTBOOK: dict[str, Any] = {"engine": "python", "table_size": 1}  # iterative deepening keeps nothing but its path


def trace(question: Question) -> Job:
    shown = subject(question)
    algorithm, ties = (
        question.choice("algorithm", shown.algorithms(), "astar"),
        question.choice("ties", TIES, "deepest"),
    )
    heuristic = question.choice("heuristic", shown.heuristics, shown.heuristics[0])

    def job(limits: Limits) -> Iterator[Record]:
        problem = shown.problem(heuristic)
        options: dict[str, Any] = {**limits, "algorithm": algorithm, "ties": ties, "max_seconds": MAX_SECONDS}
        search = fewest.trace(**problem._asdict(), **TEXTBOOK, **options)
        lesson, result = search.lesson(shown.presenter)
        search.stop()
        yield lesson | {"verdict": None if result is None else shown.verdict(result)}

    return job
