"""Finds the permutations that a move function applies. A sample only ever says no; yes takes a proof."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from fewest.permutations.shapes import MOST_MOVES, Shape, shapes_of
from fewest.permutations.stickers import Sticker, is_twisting, items_under, stickers_of
from fewest.problem import Cost, Moves, State
from fewest.steps import all_steps

LONGEST_CYCLE = 12  # of a move that twists; following it further could make huge numbers


class Permutations(NamedTuple):
    """What `moves` does to every state that a start can reach. If it twists the items, the places are stickers."""

    shape: Shape
    sources: tuple[bytes, ...]  # for each move, the place from which each place's item comes
    costs: tuple[Cost, ...]
    stickers: list[Sticker] | None = None

    def items(self, state: State) -> list[Any] | None:
        """By place. None if the state has another shape."""
        items = self.shape.items(state)
        return [sticker.shown(items) for sticker in self.stickers] if items and self.stickers else items

    def state(self, items: Iterable[Any]) -> State:
        return self.shape.state(iter(items_under(self.stickers, items) if self.stickers else items))


def recognise(moves: Moves, start: State, abstract: Callable[[State], Any] | None = None) -> Permutations | None:
    """With `abstract`, it is the moves of the patterns, if the states of one pattern have moves to the same ones."""
    for shape in shapes_of(start):
        with suppress(Exception):
            if _might_permute(moves, start, shape):
                return proved(moves, start, shape, abstract)
    return None


def proved(moves: Moves, start: State, shape: Shape, abstract: Callable[[State], Any] | None = None) -> Permutations:
    """Raises anything at all if there is no proof."""
    from fewest.permutations.proof.twins import MoveProof

    proof = MoveProof(moves, start, shape)
    shape, turns = proof.on_patterns(abstract) if abstract else (shape, proof.turns())
    if not any(is_twisting(twist) for turn in turns for twist in turn.twists):
        return Permutations(shape, tuple(turn.sources for turn in turns), tuple(proof.costs))
    stickers, sources = stickers_of(turns)
    return Permutations(shape, tuple(sources), tuple(proof.costs), stickers)


def _might_permute(moves: Moves, start: State, shape: Shape) -> bool:
    """This spares most other problems the loading of the proof."""

    def children(parent: State) -> list[State]:
        return [step[1] for step in all_steps(moves, parent, MOST_MOVES)]

    first, items = children(start), Counter(shape.items(start))
    if not first or any(shape.items(child) is None or len(children(child)) != len(first) for child in first[:4]):
        return False
    twisting = [move for move, child in enumerate(first) if Counter(shape.items(child)) != items]
    if not twisting:
        return True
    cycle = [start]  # a permutation that is repeated comes back to it
    while len(cycle) <= LONGEST_CYCLE and (state := children(cycle[-1])[twisting[0]]) not in cycle:
        cycle.append(state)
    return state == start
