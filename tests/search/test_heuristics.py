from math import hypot, inf

import pytest

import fewest
from fewest.search.auditing import Inconsistency, Overestimate
from support.graphs import COST_KINDS, Graph, count_up, family, interrupt_after, sliding

GOAL = (1, 2, 3, 4, 5, 0)
slide = sliding(2, 3)


def keeping(*tiles):
    return lambda board: tuple(tile if tile in tiles else 9 for tile in board)


def whole_graph(moves, start):
    states, edges = [start], []
    for state in states:
        for _, child, *cost in moves(state):
            edges.append((state, child, *(cost or [1])))
            states += [child] * (child not in states)
    return Graph(edges)


@pytest.mark.parametrize("which", ["heuristic", "guess"])
@pytest.mark.parametrize("costs", COST_KINDS)
def test_verdicts_match_the_definitions_on_random_graphs(engine, costs, which):
    graphs, verdicts = family(costs), set()
    heuristic = getattr(graphs, which)
    for graph, start, goals in graphs.cases:
        true, h = graph.distances_to(*goals), {state: max(0, heuristic(state)) for state in graph.distances_from(start)}
        admissible = all(h[state] <= true.get(state, inf) for state in h)
        consistent = admissible and all(h[one] <= cost + h[other] for one, other, cost in graph.edges if one in h)
        check = fewest.check_heuristic(start, graphs.moves, graphs.is_goal, heuristic, engine=engine)
        assert (check.admissible, check.consistent, bool(check)) == (admissible, consistent, admissible)
        assert (check.engine, check.reason) == (engine, "")
        example = check.counterexample
        if not admissible:
            assert example == Overestimate(example.state, h[example.state], true[example.state])
            assert example.estimate > example.true_cost
        elif not consistent:
            assert graphs.whole.edges[example.move] == (example.state, example.next_state, example.cost)
            assert h[example.state] == example.estimate > example.cost + example.next_estimate
        assert not admissible or (check.checked, example is None) == (len(h), consistent)
        verdicts.add((admissible, consistent))
    assert len(verdicts) == (3 if which == "guess" else 2)


def test_an_admissible_heuristic_that_is_not_consistent_is_shown_a_move(engine):
    moves, _ = Graph.parse("SA 1, SC 3, AC 1, CG 3").functions()
    check = fewest.check_heuristic("S", moves, "G", lambda state: 4 if state == "A" else 0, engine=engine)
    assert check.counterexample == Inconsistency("A", 4, 2, 1, "C", 0)
    assert str(check) == "Admissible, but not consistent: it falls from 4 to 0 on the move 2 from 'A', which costs 1"


def test_a_counterexample_is_found_in_an_endless_space(engine):
    check = fewest.check_heuristic(1, count_up, 100, lambda n: abs(100 - n), engine=engine)
    assert str(check) == "Not admissible: it gives 50 for 50, from which a goal costs 1"


def test_rounding_is_not_a_fault(engine):
    def moves(n):
        if n < 50:
            yield "on", n + 1, hypot(0.1, 0.1)

    assert fewest.check_heuristic(0, moves, 50, lambda n: (50 - n) * 0.1 * 2**0.5, engine=engine).consistent


@pytest.mark.parametrize("limit", [{"max_states": 0}, {"max_states": 500}, {"max_seconds": 0}])
def test_a_check_that_is_cut_short_claims_nothing(engine, limit):
    check = fewest.check_heuristic(1, count_up, -1, lambda n: 0, engine=engine, **limit)
    assert (check.admissible, check.consistent, check.counterexample, bool(check)) == (None, None, None, False)
    assert check.checked <= 500
    assert str(check).startswith(f"Not decided: no fault in the {check.checked} states")


def test_a_check_that_is_cut_short_keeps_the_fault_that_it_found(engine):
    check = fewest.check_heuristic(1, count_up, -1, lambda n: 9 * (n % 2), engine=engine, max_states=500)
    assert (check.admissible, check.consistent, check.counterexample.state) == (None, False, 1)


@pytest.mark.parametrize("abstract", [keeping(0, 1, 2), lambda board: (board.index(0), board.index(4))])
def test_a_pattern_table_holds_the_distances_of_the_smaller_space(engine, abstract):
    graph = whole_graph(slide, GOAL)
    smaller = Graph((abstract(one), abstract(other), cost) for one, other, cost in graph.edges)
    heuristic = fewest.pattern_heuristic(GOAL, slide, abstract, engine=engine)
    assert (heuristic.table, heuristic.complete) == (smaller.distances_to(abstract(GOAL)), True)
    assert (heuristic.engine, type(heuristic(GOAL))) == (engine, int)
    assert fewest.check_heuristic(GOAL, slide, GOAL, heuristic, engine=engine).consistent


@pytest.mark.parametrize("costs", COST_KINDS)
def test_patterns_that_hide_nothing_give_true_costs_on_one_way_graphs(engine, costs):
    graphs = family(costs)
    for graph, start, _ in graphs.cases[: 3 if engine == "native" else None]:
        heuristic, true = (
            fewest.pattern_heuristic(start, graphs.backward, lambda state: state, engine=engine),
            graph.distances_to(start),
        )
        assert all(heuristic(state) == true.get(state, inf) for state in range(start, start + graphs.SIZE))


def test_the_sum_and_the_maximum_of_tables_guide_a_search(engine):
    def table(*tiles):
        def counting_own_moves(board):
            for tile, after in slide(board):
                yield tile, after, int(tile in tiles)

        return fewest.pattern_heuristic(GOAL, counting_own_moves, keeping(0, *tiles), engine=engine)

    left, right, corner = table(1, 4), table(2, 3, 5), fewest.pattern_heuristic(GOAL, slide, keeping(0, 1, 3))
    start = (4, 5, 0, 1, 2, 3)
    guided = fewest.solve(start, slide, GOAL, heuristic=lambda b: max(left(b) + right(b), corner(b)), engine=engine)
    assert (guided.cost, guided.optimal, guided.engine) == (21, True, engine)
    assert guided.expanded < fewest.solve(start, slide, GOAL).expanded / 3


@pytest.mark.parametrize("limit", [{"max_states": 0}, {"max_states": 60}, {"max_seconds": 0}])
def test_a_table_that_is_cut_short_is_still_admissible(engine, limit):
    heuristic = fewest.pattern_heuristic(GOAL, slide, keeping(0, 1, 2, 3), engine=engine, **limit)
    assert (heuristic.complete, heuristic.reason[:7]) == (False, "reached")
    assert fewest.check_heuristic(GOAL, slide, GOAL, heuristic, engine="python").consistent


@pytest.mark.parametrize(
    ("goal", "backward", "abstract", "words"),
    [
        (GOAL, slide, keeping(1, 2), "hides something that the moves depend on"),
        (GOAL, slide, list, "abstract must give a hashable"),
        (GOAL, slide, lambda board: (tile for tile in board), "abstract must give a hashable"),
        (GOAL, slide, None, "abstract must be a function"),
        (GOAL, lambda board: [board], keeping(0), "moves must give"),
        (list(GOAL), slide, keeping(0), "the goal must be hashable"),
        (GOAL.__eq__, slide, keeping(0), "must be a state"),
    ],
)
def test_a_table_that_could_not_be_right_is_refused(goal, backward, abstract, words):
    with pytest.raises(fewest.InputError, match=words):
        fewest.pattern_heuristic(goal, backward, abstract)


def test_ctrl_c_ends_a_check_and_a_table(engine):
    with pytest.raises(fewest.Interrupted):
        fewest.check_heuristic(1, count_up, -1, lambda n: 0, engine=engine, progress=interrupt_after(5000))
    with pytest.raises(fewest.Interrupted):
        fewest.pattern_heuristic(1, count_up, lambda n: n, engine=engine, progress=interrupt_after(5000))


def test_an_abstraction_that_hides_a_wall_far_from_the_goal_is_refused(engine):
    def walk(at):
        for x, y in ((at[0] + 1, at[1]), (at[0] - 1, at[1]), (at[0], 1 - at[1])):
            if 0 <= x < 1000 and (x, y) != (900, 0):
                yield "step", (x, y)

    with pytest.raises(fewest.InputError, match="hides something"):
        fewest.pattern_heuristic((0, 0), walk, lambda at: at[0], engine=engine)
