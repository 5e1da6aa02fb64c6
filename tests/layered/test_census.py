import pickle
from random import Random
from threading import Thread

import pytest

import fewest
from fewest.search import sequels
from support.graphs import count_up, interrupt_after, sliding
from support.spaces import (
    PANCAKE_LAYERS,
    WIDE_START,
    WIDENING_START,
    Noted,
    assert_counts,
    layered_census,
    noted_moves,
    pancakes,
    random_digraph,
    wide_moves,
    widening_moves,
)


def test_layers_agree_with_explore_on_random_directed_graphs(engine, room):
    for seed in range(12):
        moves = random_digraph(seed, Random(seed).choice([1, 2, 40, 900, 4000]))
        counted = layered_census(0, moves, engine, workers=1 + seed % 3, **room)
        assert_counts(counted, 0, moves)
        assert (counted.engine, counted.layers) == (engine, fewest.explore(0, moves, engine="python").layers)


@pytest.mark.parametrize(
    ("start", "moves"),
    [(WIDE_START, wide_moves), (WIDENING_START, widening_moves), (Noted(0, 0), noted_moves)],
    ids=["several words", "a packing that widens", "a class's own equality"],
)
def test_states_of_any_form_are_counted_once(start, moves, engine, room):
    assert_counts(layered_census(start, moves, engine, **room), start, moves)


def test_states_with_one_key_count_as_one_and_need_no_hash(engine, room):
    def moves(state):
        for way in (1, 2):
            yield way, [(state[0] * 3 + way) % 4001, (state[1] + way) % 100]

    def key(state):
        return state[0]

    assert_counts(layered_census([0, 0], moves, engine, key=key, **room), [0, 0], moves, key)


def test_keys_that_fill_their_word_are_sorted_as_any_others(room):
    def moves(state):
        for way in (1, 2):
            number = (state[0] % 4099 * 3 + way) % 4099
            yield way, tuple([(number * (place * 4099 + 1)) % 65536 for place in range(4)])

    assert_counts(layered_census((0, 0, 0, 0), moves, "native", **room), (0, 0, 0, 0), moves)


def test_a_deep_search_merges_its_old_layers_and_still_knows_them(engine, room):
    def moves(at):
        yield "on", (at + 3) % 900
        yield "back", at // 3 * 2 // 3 * 3 + (at + 1) % 3

    counted = layered_census(0, moves, engine, **room)
    assert_counts(counted, 0, moves)
    assert len(counted.layers) > 256


def test_python_answers_for_the_states_on_which_compiled_code_trips():
    def moves(n):
        yield "double", 2 * n % 30011
        yield "on", (n + 1 + (n ** (40 if n % 97 == 96 else 1)) % 5) % 30011

    assert_counts(layered_census(1, moves, "native", workers=2), 1, moves)


def test_a_census_needs_no_second_thread(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    layered_census(*pancakes(8), "native", max_states=10)  # compiling does need one
    monkeypatch.setattr(Thread, "start", refuse)
    assert layered_census(*pancakes(8), "native", workers=3).layers == PANCAKE_LAYERS[8]


def test_a_state_may_have_more_children_than_a_tray_holds(engine, room):
    def moves(n):
        for child in range(5000 if n == 9 else 0):
            yield None, child
        yield None, (n + 1) % 10

    assert_counts(layered_census(0, moves, engine, **room), 0, moves)


@pytest.mark.parametrize("undoes", [False, True])
def test_a_large_census_has_the_published_layers(undoes, tmp_path):
    (start, moves), room = pancakes(9), {"max_memory": 100_000, "scratch": tmp_path} if undoes else {}
    counted = fewest.census(start, moves, backward=moves if undoes else None, engine="native", **room)
    assert (counted.layers, len(counted), len({*counted.farthest})) == (PANCAKE_LAYERS[9], 362_880, 5804)
    assert ("`backward`" in counted.assumes) == undoes


def test_a_small_census_is_like_explore_and_can_be_pickled():
    counted = pickle.loads(pickle.dumps(fewest.census((1, 2, 3, 4, 5, 0), sliding(2, 3))))
    assert (len(counted), len(counted.layers), counted.farthest) == (360, 22, [(4, 5, 0, 1, 2, 3)])
    assert repr(counted) == "<Census: 360 states within 21 moves (complete)>"


def test_several_starts_and_other_orders_of_steps_are_taken():
    def neighbours(n):
        return [(n + 1) % 10, (n - 1) % 10]

    counted = fewest.census(fewest.any_of([0, 5]), neighbours, backward=neighbours, yields="state")
    assert (counted.layers, bool(counted.assumes)) == ([2, 4, 4], True)


@pytest.mark.parametrize("one_way", [(3, 0), (1, 4)])
def test_a_move_that_cannot_be_undone_is_refused_where_that_was_promised(one_way, engine):
    def moves(n):
        return [(None, child) for child in range(6) if abs(child - n) == 1 or (n, child) == one_way]

    with pytest.raises(fewest.InputError, match=f"from {one_way[0]} to {one_way[1]}"):
        fewest.census(0, moves, backward=moves, engine=engine)


def test_another_backward_than_moves_is_not_relied_on():
    counted = fewest.census(0, lambda n: [(None, (n + 1) % 5)], backward=lambda n: [(None, (n - 1) % 5)])
    assert (counted.layers, counted.assumes) == ([1] * 5, "")


@pytest.mark.parametrize(
    ("limit", "word"), [({"max_states": 3000}, "states"), ({"max_seconds": 0}, "time"), ({"max_memory": 0}, "memory")]
)
def test_a_limit_leaves_true_layers_and_a_part_of_the_next(limit, word, engine):
    counted = layered_census(1, count_up, engine, **limit)
    whole = fewest.explore(1, count_up, max_states=100_000, engine=engine).layers
    assert (counted.complete, word in counted.reason) == (False, True)
    assert counted.layers[:-1] == whole[: len(counted.layers[:-1])]
    assert len(counted) < 6000
    assert len(counted.farthest) == sum(counted.layers[-1:])


def test_progress_gives_the_layer_and_the_memory_and_ctrl_c_the_count_so_far():
    seen, interrupt = [], interrupt_after(300_000)
    with pytest.raises(fewest.Interrupted) as stop:
        fewest.census(*pancakes(11), engine="native", progress=lambda now: (seen.append(now), interrupt(now)))
    assert (stop.value.result.complete, stop.value.result.layers[:4]) == (False, [1, 10, 90, 809])
    assert seen[-1].layer >= 6 and seen[-1].memory > 0 and seen[-1].stored >= 300_000


def test_a_deep_census_goes_on_at_the_memory_limit_only_if_it_can_drop_its_layers(engine, runs, monkeypatch):
    def moves(at):
        for lane in range(120):
            for step in (-1, 1):
                if 0 <= at[0] + step < 20 and (lane == at[1] or at[0] * (at[0] + step) == 0):
                    yield None, (at[0] + step, lane)

    monkeypatch.setattr(sequels, "MOST_DEPTH", {engine: 5})
    assert "`scratch`" in fewest.census((0, 0), moves, engine=engine).reason
    assert_counts(fewest.census((0, 0), moves, backward=moves, engine=engine), (0, 0), moves)


def test_an_exception_in_moves_comes_through(engine):
    def moves(n):
        yield None, 2 * n + 1 // (n != 5000)
        yield None, 2 * n

    with pytest.raises(ZeroDivisionError):
        layered_census(1, moves, engine)
