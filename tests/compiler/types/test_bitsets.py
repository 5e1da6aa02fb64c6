"""Sets of few possible members, which are kept as bits."""

import random

from support.compiling import assert_same_as_python


def test_rules_in_a_table_give_the_moves_that_python_gives():
    rng, facts = random.Random(5), [f"fact {n}" for n in range(70)]
    rules = [tuple(frozenset(rng.sample(facts, size)) for size in (rng.randrange(3), 2, 3)) for _ in range(150)]

    def indexed(state):
        return [(need, state - drop | add) for need, add, drop in rules if need <= state], 0

    def changing(state):
        for need, add, _ in rules:
            if need <= state:
                state = state | add
        return state, need

    states = [frozenset(rng.sample(facts, rng.randrange(30))) for _ in range(40)]
    assert_same_as_python(indexed, states)
    assert_same_as_python(changing, states)
