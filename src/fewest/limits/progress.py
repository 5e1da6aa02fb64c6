"""What a search reports as it goes."""

from dataclasses import dataclass

from fewest.problem import Cost


@dataclass(frozen=True, kw_only=True)
class Progress:
    """What a `progress` callback receives, about 50 times a second. Raising from the callback ends the search."""

    stage: str = "searching"
    seconds: float = 0.0
    expanded: int = 0
    stored: int = 0
    layer: int | None = None  # that a census is expanding
    memory: int | None = None  # the bytes that a census has taken
    lower_bound: Cost | None = None
    upper_bound: Cost | None = None  # of `maximize`
    cost: Cost | None = None  # of the best solution so far
    fraction: float | None = None  # of the stage, where its size is known
