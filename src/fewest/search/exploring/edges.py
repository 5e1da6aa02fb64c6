"""Lists the moves out of states, with their names. Compiled code makes Python's own tuples, a few at a time."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from time import perf_counter
from typing import Any, TypeAlias

from fewest.costs import step_cost
from fewest.errors import CompileError
from fewest.problem import Cost, Moves, Problem, State
from fewest.search.tiers.policy import COMPILING_SECONDS, TRANSLATING_SECONDS

Edge: TypeAlias = tuple[State, Any, State, Cost]
BATCH_EDGES = 256  # so few objects at once that Python's cycle collector stays idle
FIRST_STATES = 64
BATCHES_PER_CHECK = 100


def interpreted_edges(moves: Moves, states: Iterable[State]) -> Iterator[Edge]:
    for state in states:
        for step in [*moves(state)]:  # the reader may stop, with a move still to undo
            yield state, step[0], step[1], 1 if len(step) == 2 else step_cost(step)


def compiled_edges(problem: Problem, states: Iterable[State], examples: Sequence[State], count: int) -> Iterator[Edge]:
    """Of `count` states. Whoever reads only the first few waits for no compiler."""
    return chain.from_iterable(_batches(problem, iter(states), examples, count))


def _batches(
    problem: Problem, states: Iterator[State], examples: Sequence[State], count: int
) -> Iterator[Iterable[Edge]]:
    done, edges, seconds = 0, 0, 0.0
    while done < count and (seconds < TRANSLATING_SECONDS or seconds / done * (count - done) < 2 * COMPILING_SECONDS):
        began = perf_counter()
        listed = [*interpreted_edges(problem.moves, islice(states, FIRST_STATES))]
        done, edges, seconds = done + FIRST_STATES, edges + len(listed), seconds + perf_counter() - began
        yield listed
    if done < count:
        yield from _compiled_batches(problem, states, examples, 1 + BATCH_EDGES * done // (1 + edges))
    yield interpreted_edges(problem.moves, states)


def _compiled_batches(
    problem: Problem, states: Iterator[State], examples: Sequence[State], size: int
) -> Iterator[list[Edge]]:
    """It ends early, for Python to go on, where compiled code fails a check or mostly trips."""
    from fewest.compiler.loading.checking import in_any_order
    from fewest.compiler.loading.program import Program

    try:
        program = Program(_link(problem, examples), problem)
    except CompileError:
        return
    if program.has_effects:
        return
    batches = trips = 0
    while batch := (*islice(states, size),):
        edges: list[Edge] = []
        has_tripped = program.call("edges", id(batch), id(edges), len(batch)) < 0
        is_due, batches, trips = not batches % BATCHES_PER_CHECK, batches + 1, trips + has_tripped
        if not has_tripped and not is_due:
            yield edges
            continue
        yield (expected := [*interpreted_edges(problem.moves, batch)])
        if trips > batches / 2 + 10 or not (has_tripped or in_any_order(edges, expected)):
            return


def _link(problem: Problem, examples: Sequence[State]) -> Any:
    from fewest.compiler.compilation import Compilation
    from fewest.compiler.ir.runtime import Policy

    compilation = Compilation(problem, lists_edges=True)
    if link := compilation.look_up():
        return link
    try:
        compilation.begin(examples, Policy())
        return compilation.finish(None)
    finally:
        compilation.close()
