"""What a search should do next about compiling. Every threshold of that choice is here.

With a second core, LLVM works there while the interpreter goes on, so compiling begins early. With one, it is the
choice between renting and buying: compiling once the interpreter has run for as long as that takes never costs more
than about twice the better of the two.
"""

from enum import Enum, auto
from math import inf
from types import SimpleNamespace
from typing import NamedTuple

from fewest.limits.limiter import SLICE_SECONDS

# How long the interpreter runs before each step.
SHORTEST_GAIN_SECONDS = 0.0003  # a search that is shorter cannot gain
STARTING_SECONDS = 0.001  # with code that is loaded
LOOKING_SECONDS = 0.003  # looking for code that is compiled already
TRANSLATING_SECONDS = 0.025
ADDED_UP_SECONDS = 0.05  # over many short searches, of which more are then likely to follow
COMPILING_SECONDS = 0.2  # what all of it takes, roughly
MOST_PRICE_SECONDS = 10
RETRYING_SECONDS = 4  # after a refusal that is remembered, which may have come of other states
LINKING_SECONDS = 5e-8  # for each item of a table
LINKING_SHARE = 0.25  # of the search so far
ASKING_SECONDS = 0.004  # between looks at whether LLVM is done
LEAST_LONG_SHARE = 0.2  # for the next to start compiled; being wrong about a long one costs more
# What `engine="native"` first collects, to learn the form of the states.
MOST_EXAMPLES, EXAMPLE_SECONDS = 1000, 0.05
TRIAL_SECONDS = 0.1  # in which code that calls Python must show itself the faster, as going back still costs little
TOLERANCE = 1.25  # how much slower than the interpreter compiled code may seem, as timings vary


class Phase(Enum):
    LOOKING = auto()  # for code that was compiled earlier
    BUILDING = auto()  # the algorithm's kernels, once after installing
    TRANSLATING = auto()
    COMPILING = auto()  # LLVM is at work
    COMPILED = auto()
    REFUSED = auto()


class Step(Enum):
    CARRY_ON = auto()
    TRY = auto()  # to end the phase, but wait for nothing
    WAIT = auto()  # until the phase has ended


class Clock(NamedTuple):
    """Of the interpreted search, at a pause."""

    seconds: float
    stored: int = 0
    is_over: bool = False
    insists: bool = False  # on machine code
    seconds_left: float = inf
    cores: int = 2
    table_items: int = 0  # that compiled code would have to convert, if it is known
    was_refused: bool = False  # when these functions were last compiled


class History(SimpleNamespace):
    """Of the searches with one move function. Many short ones add up."""

    interpreted_seconds: float = 0.0  # since the last attempt to compile
    price: float = ADDED_UP_SECONDS  # what those must come to before the next
    has_looked: bool = False
    is_compiled: bool = False
    looking_seconds: float = 0.0
    long_share: float = 1.0  # of the recent ones, those that would have gained from compiled code
    seconds_per_expansion: float = inf  # interpreted, at best: any one search may have had to wait for a core
    checking_credit: float = 0.0
    has_translated: bool = False
    table_items: int = 0  # that the last translation found too many

    def is_too_soon(self, seconds: float) -> bool:
        """For any step. Tiny searches ask this, and so are spared the rest."""
        return seconds < SHORTEST_GAIN_SECONDS and not self.is_compiled

    def is_one_of_many(self, clock: Clock) -> bool:
        """If so, the code is made to serve others that differ in their numbers and the sizes of their tables."""
        return self.has_translated or self.interpreted_seconds > clock.seconds

    def note_attempt(self) -> None:
        """Problems that keep changing, or that do not compile, wait ever longer for the next."""
        self.interpreted_seconds, self.price = 0, min(4 * self.price, MOST_PRICE_SECONDS)

    def note_interpreted(self, seconds: float, expanded: int, *, to_the_end: bool) -> None:
        if expanded:
            self.seconds_per_expansion = min(self.seconds_per_expansion, seconds / expanded)
        if to_the_end and seconds > SHORTEST_GAIN_SECONDS + 2 * self.looking_seconds:
            self.interpreted_seconds += seconds

    def note_compiled(self, expanded: int) -> None:
        is_long = expanded * self.seconds_per_expansion >= STARTING_SECONDS / 2 + self.looking_seconds
        self.long_share = (self.long_share + is_long) / 2


def next_step(phase: Phase, clock: Clock, history: History) -> Step:
    if phase is Phase.REFUSED or (clock.is_over and not clock.insists):
        return Step.CARRY_ON
    if clock.insists:
        has_examples = clock.is_over or clock.stored >= MOST_EXAMPLES or clock.seconds >= EXAMPLE_SECONDS
        needs_none = phase is Phase.LOOKING and history.is_compiled
        return Step.WAIT if has_examples or needs_none else Step.CARRY_ON
    if phase is Phase.LOOKING:
        is_due = clock.seconds >= _seconds_before_looking(history) and clock.table_items <= most_table_items(clock)
        return Step.TRY if is_due else Step.CARRY_ON
    if phase is Phase.COMPILING:
        return Step.TRY if _can_overlap(clock, history) else Step.WAIT
    if phase is Phase.TRANSLATING and clock.table_items > most_table_items(clock):
        return Step.CARRY_ON
    has_paid = clock.seconds + history.interpreted_seconds >= _price(clock, history)
    return Step.TRY if has_paid and clock.seconds_left >= COMPILING_SECONDS else Step.CARRY_ON


def most_table_items(clock: Clock) -> float:
    """That it pays to convert by now."""
    return inf if clock.insists else max(clock.seconds * LINKING_SHARE, TRANSLATING_SECONDS) / LINKING_SECONDS


def expansions_before_asking(seconds: float, expanded: int) -> int:
    """While LLVM is at work, for a search that has come so far."""
    return 1 + int(ASKING_SECONDS * expanded / max(seconds, ASKING_SECONDS))


def _seconds_before_looking(history: History) -> float:
    if history.is_compiled:
        return 0 if history.long_share > LEAST_LONG_SHARE else STARTING_SECONDS + history.looking_seconds
    wanted = history.price if history.has_looked else LOOKING_SECONDS
    return max(SHORTEST_GAIN_SECONDS, min(LOOKING_SECONDS, wanted - history.interpreted_seconds))


def _price(clock: Clock, history: History) -> float:
    """How long the interpreter must have run, over all the searches, before a helper is started."""
    if clock.was_refused:
        return max(RETRYING_SECONDS, history.price)
    if _can_overlap(clock, history):
        return TRANSLATING_SECONDS
    if clock.seconds > history.interpreted_seconds:
        return COMPILING_SECONDS
    return history.price


def _can_overlap(clock: Clock, history: History) -> bool:
    """Whether the search is likely to go on beside a helper. A short one would end, and its helper with it."""
    return clock.cores > 1 and clock.seconds >= max(TRANSLATING_SECONDS, history.interpreted_seconds)


def is_slower(seconds: float, in_python: float, *, is_ahead: bool, calls_python: bool) -> bool:
    """Whether compiled code should hand back, having taken `seconds` over what would have taken `in_python`."""
    is_on_trial = calls_python and (seconds < TRIAL_SECONDS or not is_ahead)
    allowed = in_python / TOLERANCE if is_on_trial else in_python * TOLERANCE
    return seconds > max(SLICE_SECONDS, allowed + SLICE_SECONDS / 2)
