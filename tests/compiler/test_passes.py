"""The passes before and around translation, each on its own."""

import ast
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fewest.compiler.codec import decode, encode
from fewest.compiler.desugar import routine
from fewest.compiler.kinds import join, kind_of_objects
from fewest.compiler.outside import Outside
from fewest.compiler.refusal import Unsupported
from fewest.compiler.shapes import filled_out, generalised, infer, merge
from fewest.compiler.source import definition
from support.compiling import assert_same_as_python


class Pair(NamedTuple):
    left: object
    right: object


@dataclass(frozen=True)
class Cell:
    content: object


Colour = Enum("Colour", "RED GREEN")
LEAVES = (
    st.integers(-(2**70), 2**70) | st.integers(0, 9) | st.text("abé", max_size=3) | st.sampled_from([None, *Colour])
)
STATES = st.recursive(
    LEAVES | st.frozensets(st.integers(0, 20), max_size=3),
    lambda inner: st.lists(inner, max_size=3).map(tuple) | st.builds(Cell, inner),
    max_leaves=6,
)


def test_lambdas_on_one_line_are_told_apart():
    functions = lambda n: n + 1, lambda n: n + 2, (lambda n: lambda n: n + 3)(0)
    assert [ast.unparse(definition(function).body) for function in functions] == ["n + 1", "n + 2", "n + 3"]


def test_a_function_without_source_is_refused():
    with pytest.raises(Unsupported, match="not available"):
        definition(eval("lambda n: n"))


def test_desugaring_leaves_only_common_syntax_and_finds_the_locals():
    source = "def f(a):\n b: int = 1\n assert a\n yield from [(c := d) for d in a]\n match a:\n  case 1 | 2: pass"
    text = routine(ast.parse(source).body[0])
    kinds = {type(node) for statement in text.body for node in ast.walk(statement)}
    assert kinds.isdisjoint({ast.AnnAssign, ast.Assert, ast.YieldFrom, ast.Match})
    assert {name for name in text.local_names if name.isidentifier()} == {"a", "b", "c"}
    assert text.is_generator


@given(STATES, STATES)
def test_a_joined_kind_covers_both_and_joining_again_changes_nothing(one, other):
    kinds = [kind_of_objects([value]) for value in (one, other)]
    both = join(*kinds)
    assert join(both, kinds[0]) == join(both, kinds[1]) == both


@given(st.lists(STATES, min_size=1, max_size=4), st.lists(STATES, min_size=1, max_size=4), st.booleans())
def test_a_widened_shape_packs_old_and_new_states_without_loss(old, new, headroom):
    shape = filled_out(generalised(merge(infer(old), infer(new), headroom)))
    keys = np.array([encode(shape, state) for state in old + new])
    assert decode(shape, keys) == old + new
    assert len({key.tobytes() for key in keys}) == len({*old, *new})


def test_machine_code_packs_states_as_python_does():
    states = [(-5, "ab", Cell((None, 2**80)), frozenset({3, 1})), (9, "", Cell(Colour.RED), frozenset()), (0,) * 40]
    assert_same_as_python(lambda state: state, states)


def test_tuples_that_could_be_equal_but_pack_differently_are_refused():
    with pytest.raises(Unsupported, match="mix"):
        infer([(1, 2), Pair(1, 2)])


def test_a_change_deep_within_an_outside_value_is_noticed():
    outside, table = Outside(), {"rows": [[1, 2], np.zeros(3)]}
    outside.read(table, "table", lambda: table)
    assert outside.unchanged()
    table["rows"][1][2] = 1
    assert not outside.unchanged()
