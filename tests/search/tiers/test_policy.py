"""The choice of engine, with no clock."""

import pytest

from fewest.search.tiers.policy import Clock, History, Phase, Step, expansions_before_asking, is_slower, next_step


@pytest.mark.parametrize(
    ("phase", "clock", "history", "step"),
    [
        (Phase.LOOKING, Clock(0.0001), History(), Step.CARRY_ON),
        (Phase.LOOKING, Clock(0.01), History(), Step.TRY),
        (Phase.LOOKING, Clock(0), History(is_compiled=True), Step.TRY),
        (Phase.LOOKING, Clock(0), History(is_compiled=True, long_share=0), Step.CARRY_ON),
        (Phase.TRANSLATING, Clock(0.01), History(), Step.CARRY_ON),
        (Phase.TRANSLATING, Clock(0.05), History(), Step.TRY),
        (Phase.TRANSLATING, Clock(0.05, cores=1), History(), Step.CARRY_ON),
        (Phase.TRANSLATING, Clock(0.5, cores=1), History(), Step.TRY),
        (Phase.TRANSLATING, Clock(0.5, seconds_left=0.01), History(), Step.CARRY_ON),
        (Phase.TRANSLATING, Clock(0.5, is_over=True), History(), Step.CARRY_ON),
        (Phase.TRANSLATING, Clock(0.005), History(interpreted_seconds=1), Step.TRY),
        (Phase.TRANSLATING, Clock(0.005), History(interpreted_seconds=1, price=2), Step.CARRY_ON),
        (Phase.COMPILING, Clock(0.05), History(), Step.TRY),
        (Phase.COMPILING, Clock(0.005), History(interpreted_seconds=1), Step.WAIT),
        (Phase.COMPILING, Clock(0.5, cores=1), History(), Step.WAIT),
        (Phase.BUILDING, Clock(0.5, cores=1), History(), Step.TRY),
        (Phase.BUILDING, Clock(0, insists=True, is_over=True), History(), Step.WAIT),
        (Phase.TRANSLATING, Clock(0, stored=5, insists=True), History(), Step.CARRY_ON),
        (Phase.REFUSED, Clock(100, insists=True), History(), Step.CARRY_ON),
    ],
)
def test_each_step_waits_until_it_pays(phase, clock, history, step):
    assert next_step(phase, clock, history) is step


def test_code_that_calls_python_must_be_clearly_faster_while_going_back_is_cheap():
    assert is_slower(0.09, 0.09, is_ahead=False, calls_python=True)
    assert not is_slower(0.09, 0.09, is_ahead=False, calls_python=False)
    assert not is_slower(5, 5, is_ahead=True, calls_python=True)
    assert is_slower(10, 5, is_ahead=True, calls_python=False)


def test_tiny_searches_go_back_to_the_interpreter_though_one_of_them_had_to_wait_for_a_core():
    history = History(is_compiled=True)
    for seconds in (0.0001, 0.06):
        history.note_interpreted(seconds, 9, to_the_end=True)
    for _ in range(3):
        history.note_compiled(9)
    assert next_step(Phase.LOOKING, Clock(0.0001), history) is Step.CARRY_ON


def test_a_search_pauses_often_while_llvm_works_but_always_advances():
    assert [expansions_before_asking(1, expanded) for expanded in (0, 10, 100_000)] == [1, 1, 401]
