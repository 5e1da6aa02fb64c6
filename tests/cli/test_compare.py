from pathlib import Path

from fewest import tiles
from fewest.cli.compare import tile_contestants


def test_every_algorithm_that_claims_the_fewest_agrees_and_better_heuristics_expand_less(fewest):
    outcome = fewest("compare tiles 813402765 --json --max-seconds 20")
    rows = {(record["algorithm"], record["heuristic"]): record for record in outcome.records}
    assert outcome.status == 0
    assert {record["length"] for record in rows.values() if record["optimal"]} == {14}
    assert not rows["dfs", None]["optimal"]
    work = [rows[key]["expanded"] for key in [("bfs", None), ("astar", "hamming"), ("astar", "manhattan")]]
    assert work == sorted(set(work), reverse=True)


def test_the_table_tells_the_fewest_crossings_from_the_least_time(fewest):
    heading, *lines = fewest("compare river torch").lines
    rows = {line.split()[0]: line.split() for line in lines}
    assert heading.split()[:5] == ["Algorithm", "Heuristic", "Length", "Optimal", "Expanded"]
    assert (rows["dijkstra"][2:6], rows["bfs"][5]) == (["5", "in", "17", "yes"], "no")


def test_pattern_tables_compete_only_on_boards_that_they_serve():
    def heuristics(rows, cols):
        return {heuristic for _, heuristic in tile_contestants(tiles.Puzzle.of(tiles.scramble(rows, cols, seed=1)))}

    assert "patterns" in heuristics(4, 4) - heuristics(6, 6) - heuristics(1, 12)


def test_each_run_is_held_to_the_time_limit(fewest):
    outcome = fewest("compare river 5000 2000 --max-seconds 0 --json")
    assert (outcome.status, {record["status"] for record in outcome.records}) == (4, {"stopped"})


def test_an_unsolvable_puzzle_has_its_exit_status(fewest):
    assert fewest("compare tiles 123456870").status == fewest("compare river 5 5").status == 3


def test_the_tile_variants_are_compared(fewest):
    for words, fewest_moves in [("--metric multi", 1), ("--goal ?,?,?/?,?,?/7,8,?", 2)]:
        records = fewest(f"compare tiles 1,2,3/4,5,6/0,7,8 {words} --json --max-seconds 0.2").records
        assert {record["length"] for record in records if record["optimal"]} == {fewest_moves}


def test_a_users_own_problem_is_compared_with_each_of_its_heuristics(fewest):
    Path("p.py").write_text(
        "start, goal = 1, 10\nmoves = lambda n: [('add', n + 1), ('double', 2 * n)] if n < 10 else []\n"
        "heuristics = {'none': lambda n: 0}\nheuristic = lambda n: n != 10\nprint('hello')"
    )
    records = fewest("compare p.py --json").records
    assert [record["heuristic"] for record in records if record["algorithm"] == "astar"] == ["none", "heuristic"]
    assert {record["length"] for record in records if record["optimal"]} == {4}
    assert fewest("compare p.py").lines[-1] == "* if the heuristic never overestimates"
