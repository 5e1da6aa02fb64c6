import pytest

import fewest

ROADS = {"S": {"A": 1, "B": 4}, "A": {"B": 2, "C": 5}, "B": {"C": 2}, "C": {"G": 3}, "G": {}}
TRUE = {"S": 8, "A": 7, "B": 5, "C": 3, "G": 0}


def drive(town):
    return [(to, to, km) for to, km in ROADS[town].items()]


def test_each_informed_algorithm_runs_with_each_heuristic_and_does_what_solve_does():
    heuristics = {"zero": lambda town: 0, "true": TRUE.get}
    rows = fewest.compare("S", drive, "G", heuristics=heuristics)
    informed = [(name, guide) for name in ("astar", "idastar", "greedy", "beam") for guide in heuristics]
    assert [row[:2] for row in rows] == [(name, None) for name in ("bfs", "dfs", "iddfs", "dijkstra")] + informed
    for algorithm, guide, result in rows:
        alone = fewest.solve("S", drive, "G", algorithm=algorithm, heuristic=heuristics.get(guide))
        assert (result.moves, result.optimal, result.expanded) == (alone.moves, alone.optimal, alone.expanded)


def test_it_prints_as_a_table_that_names_what_a_claim_rests_on():
    rows = fewest.compare("S", drive, "G", {"<b>a very long name indeed": TRUE.get})
    heading, *lines, note = str(rows).splitlines()
    cells = {line.split()[0]: line[heading.index("    Length") :].split()[:4] for line in lines}
    assert (cells["dijkstra"], cells["astar"]) == (["4", "in", "8", "yes"], ["4", "in", "8", "yes*"])
    assert note == "* if the heuristic never overestimates"
    assert rows._repr_html_().count("<tr>") == 1 + len(rows)
    assert "<b>" not in rows._repr_html_()


@pytest.mark.parametrize("lie", [9, float("inf")])
def test_no_row_claims_what_another_refutes(lie):
    for estimates in ({"A": lie}, {"A": lie, "B": lie}):
        rows = fewest.compare("S", drive, "G", heuristic=lambda town: estimates.get(town, 0))  # noqa: B023
        assert {row.result.cost for row in rows if row.result.optimal} == {8}
        assert "unsolvable" not in {row.result.status for row in rows}


def test_the_table_says_why_a_heuristic_proved_nothing():
    note = str(fewest.compare("S", drive, "G", {"bold": lambda town: 3 * TRUE[town]})).splitlines()[-1]
    assert note.startswith("bold: the heuristic overestimates")


def test_a_way_back_brings_in_the_search_from_both_ends_and_limits_hold_for_each_run():
    def step(n):
        return [("up", n + 1), ("down", n - 1)]

    rows = fewest.compare(0, step, 1000, backward=step, max_states=50)
    assert "bidirectional" in [row.algorithm for row in rows]
    assert {row.result.status for row in rows} == {"stopped"}


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"heuristics": [len]}, "a dict from names"),
        ({"heuristics": {"h": 3}}, r"heuristics\['h'\]"),
        ({"ties": "x"}, "ties"),
    ],
)
def test_a_mistake_is_named_before_any_search(options, complaint):
    with pytest.raises(fewest.InputError, match=complaint):
        fewest.compare("S", pytest.fail, "G", **options)


def test_ctrl_c_hands_over_the_rows_so_far():
    def interrupt(town):
        raise KeyboardInterrupt

    with pytest.raises(fewest.Interrupted) as caught:
        fewest.compare("S", drive, "G", heuristic=interrupt)
    assert [row.algorithm for row in caught.value.result] == ["bfs", "dfs", "iddfs", "dijkstra"]


def test_tuple_costs_are_compared_in_order_and_the_columns_fit_them():
    roads = {"S": [("A", (100, 1)), ("B", (200, 0))], "A": [("G", (200, 1))], "B": [("G", (100, 0))], "G": []}
    rows = fewest.compare("S", roads.get, "G", {"zero": lambda _: (0, 0)}, yields="state, cost")
    assert {row.result.cost for row in rows if row.result.optimal} == {(300, 0)}
    heading, first, *_ = repr(rows).splitlines()
    assert heading.index("Length") + len("Length") == first.index("(300, 2)") + len("(300, 2)")
