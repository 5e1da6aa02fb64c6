import tracemalloc
from dataclasses import replace
from itertools import islice, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fewest
from support.graphs import (
    ALGORITHMS,
    COST_KINDS,
    TO_BUCHAREST,
    Graph,
    admissible_estimates,
    count_up,
    interrupt_after,
    random_graph,
    romania,
)


def test_astar_matches_the_textbook_worked_by_hand():
    steps = fewest.trace("Arad", romania().functions()[0], "Bucharest", heuristic=TO_BUCHAREST.get, ties="oldest")
    rows = [(s.state, s.g, s.h, s.f, " ".join(f"{n.state[0]}{n.f}" for n in s.open.nodes())) for s in steps]
    assert rows == [
        ("Arad", 0, 366, 366, "S393 T447 Z449"),
        ("Sibiu", 140, 253, 393, "R413 F415 T447 Z449 O671"),
        ("Rimnicu", 220, 193, 413, "F415 P417 T447 Z449 C526 O671"),
        ("Fagaras", 239, 176, 415, "P417 T447 Z449 B450 C526 O671"),
        ("Pitesti", 317, 100, 417, "B418 T447 Z449 C526 O671"),
    ]
    assert (steps.result.cost, steps.result.optimal, steps.result.engine) == (418, True, "python")
    assert "trace" in steps.result.engine_reason


@pytest.mark.parametrize(("ties", "order"), [("oldest", "SABC"), ("deepest", "SC")])
def test_ties_decide_the_order_among_equal_f(ties, order):
    moves, _ = Graph.parse("SA 1, SB 1, SC 2, CG 1").functions()
    estimates = {"S": 3, "A": 2, "B": 2, "C": 1, "G": 0}
    assert "".join(step.state for step in fewest.trace("S", moves, "G", heuristic=estimates.get, ties=ties)) == order


def test_a_reopened_state_leaves_the_closed_list_and_earlier_steps_keep_their_path():
    moves, _ = Graph.parse("SA 1, SC 3, AC 1, CG 3").functions()
    steps = [*fewest.trace("S", moves, "G", heuristic=lambda state: 4 * (state == "A"))]
    assert [(step.state, step.moves, "".join(step.open), "".join(step.closed)) for step in steps] == [
        ("S", [], "CA", "S"),
        ("C", [1], "AG", "SC"),
        ("A", [0], "CG", "SA"),
        ("C", [0, 2], "G", "SAC"),
    ]
    assert [step.parent and step.parent.state for step in steps] == [None, "S", "S", "A"]


@pytest.mark.parametrize("costs", COST_KINDS)
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_trace_is_the_search_that_solve_runs(algorithm, costs):
    for seed in range(30):
        graph = random_graph(seed, COST_KINDS[costs])
        moves, backward = graph.functions()
        options = {"algorithm": algorithm, "beam_width": 2, "ties": ("deepest", "oldest")[seed % 2]}
        if algorithm != "auto":
            options |= {"heuristic": admissible_estimates(graph, [1], range(12), seed).get, "backward": backward}
        trace = fewest.trace(0, moves, 1, **options)
        steps, solved = [*trace], fewest.solve(0, moves, 1, engine="python", **options)
        assert replace(trace.result, seconds=0, engine_reason="") == replace(solved, seconds=0, engine_reason="")
        assert [step.number for step in steps] == [*range(1, len(steps) + 1)]
        assert len(steps) == solved.expanded or (algorithm == "auto" and steps[-1].round == 2)
        for step in steps:
            taken = [graph.edges[move] for move in step.moves]
            assert step.g == (len(taken) if step.algorithm in ("bfs", "iddfs") else sum(edge[2] for edge in taken))
            assert step.state == (taken[-1][not step.backward] if taken else int(step.backward))
            assert step.closed[-1] == step.state
            assert len({*step.open, *step.closed}) == len(step.open) + len(step.closed)
            assert all(node.parent is step.node and node.state in step.open for node in step.added)
        for step, following in pairwise(steps):
            if (step.round, step.backward) == (following.round, following.backward):
                assert following.node is next(step.open.nodes())


def test_iterative_deepening_starts_each_round_with_empty_lists():
    steps = fewest.trace(0, lambda n: [("on", n + 1)], 3, algorithm="iddfs")
    assert [(step.round, step.closed) for step in steps][:4] == [(1, [0]), (2, [0]), (2, [0, 1]), (3, [0])]


def test_a_trace_with_a_full_transposition_table_still_matches_solve():
    options = {"algorithm": "iddfs", "max_memory": 1 << 40}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("fewest.search.options.TABLE_STATES", 3)
        for seed in range(60):
            moves, _ = random_graph(seed, (1,)).functions()
            steps = [*fewest.trace(0, moves, 1, **options)]
            assert len(steps) == fewest.solve(0, moves, 1, engine="python", **options).expanded


def test_an_endless_search_goes_only_as_far_as_it_is_read():
    seen = []
    steps = fewest.trace(1, lambda n: seen.append(n) or count_up(n), -1)
    assert [step.state for step in islice(steps, 3)] == [1, 2, 3]
    assert max(seen) == 3
    result = steps.stop("enough")
    assert (result.status, result.reason, result.expanded, [*steps]) == ("stopped", "enough", 3, [])


@pytest.mark.parametrize("limit", [{"max_states": 0}, {"max_states": 50}, {"max_seconds": 0}])
def test_a_limit_ends_the_steps_with_a_stopped_result(limit):
    steps = fewest.trace(1, count_up, -1, **limit)
    assert (len([*steps]), "stopped") == (steps.result.expanded, steps.result.status)


def test_ctrl_c_carries_the_result_so_far():
    with pytest.raises(fewest.Interrupted) as caught:
        [*fewest.trace(1, count_up, -1, progress=interrupt_after(5))]
    assert (caught.value.result.status, caught.value.result.expanded) == ("stopped", 5)


def test_bad_options_are_refused_before_the_first_step():
    with pytest.raises(fewest.InputError, match="unknown algorithm"):
        fewest.trace(1, count_up, 5, algorithm="a*")


@pytest.mark.parametrize("steps", [None, [("on", [2])], [("on", 2, -1)], [2]])
def test_a_malformed_later_step_is_an_input_error(steps):
    with pytest.raises(fewest.InputError):
        [*fewest.trace(0, lambda n: steps if n else [("on", 1)], 9)]


def test_keeping_every_step_of_a_long_search_takes_little_memory():
    tracemalloc.start()
    steps = [*fewest.trace(0, lambda n: [("on", n + 1), ("aside", -n - 1)] if n >= 0 else [], 1000, algorithm="dfs")]
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (len(steps[-1].open), len(steps[-1].closed), steps[-1].node.moves(last=2)) == (1001, 1000, ["on", "on"])
    assert held < 6000 * len(steps)  # copies of the lists and the path would take 12,000 bytes a step


@given(st.slices(20), st.integers(-20, 19))
def test_the_lists_index_and_slice_like_lists(part, index):
    closed = [*fewest.trace(0, lambda n: [("on", n + 1)], 20)][-1].closed
    assert (closed[part], closed[index]) == ([*range(20)][part], range(20)[index])
    assert repr(closed) == "[0, 1, 2, 3, 4, 5, 6, 7, ... and 12 more]"
