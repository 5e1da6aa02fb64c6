import csv
from pathlib import Path

import pytest

from fewest import Interrupted, Result, tiles

HARD = "8 6 7/2 5 4/3 0 1"
BATCH = "1 2 3/4 5 6/7 0 8\n1 2 3/4 5 6/8 7 0\n1 2 3/4 5 6/7 7 0\n1 2/0 3\n"


def test_portuguese_follows_the_assignments_transcript(fewest):
    outcome = fewest("tiles 1,2,3,4,5,6,7,8,0 --goal 1,0,2,4,5,3,7,8,6 --algorithm dfs --lang pt")
    assert (outcome.status, outcome.err) == (0, "")
    assert outcome.lines == [
        "Transformacao desejada:",
        " 1  2  3      1     2",
        " 4  5  6  ->  4  5  3",
        " 7  8         7  8  6",
        "",
        "mova a peca 6 para baixo",
        "mova a peca 3 para baixo",
        "mova a peca 2 para a direita.",
    ]


@pytest.mark.parametrize("options", ["--heuristic hamming --ties oldest", "--heuristic manhattan"])
def test_english_lists_the_moves_and_says_that_they_are_fewest(fewest, options):
    lines = fewest(f"tiles 123456780 --goal 123745806 --algorithm astar {options}").lines
    assert lines[4:9] == ["  1. 6 down", "  2. 5 right", "  3. 4 right", "  4. 7 up", "  5. 8 left"]
    assert lines[-1].startswith("Solved in 5 moves (optimal); astar expanded")


def test_the_moves_in_json_replay_to_the_goal(fewest):
    [record] = fewest("tiles --json", HARD).records
    board = HARD
    for move in record["moves"]:
        board = dict(tiles.legal_moves(board))[move["tile"], move["direction"]]
    assert (record["cost"], record["optimal"], board) == (31, True, (1, 2, 3, 4, 5, 6, 7, 8, 0))


@pytest.mark.parametrize("words", ["1 2 3 4 5 6 7 0 8", "1 2 3/4 5 6/7 _ 8", "1,2,3 4,5,6 7,x,8", "123456708"])
def test_a_board_needs_no_quotes(fewest, words):
    assert [record["cost"] for record in fewest(f"tiles --json {words}").records] == [1]


def test_a_goal_may_be_in_a_file_and_gives_a_flat_board_its_shape(fewest):
    Path("goal").write_text("1 2 3\n4 5 0\n")
    assert fewest("tiles 1 2 0 4 5 3 --goal goal --json").records[0]["moves"] == [{"tile": 3, "direction": "up"}]


def test_one_bad_board_costs_only_its_own_line(fewest):
    outcome = fewest("tiles -", stdin=BATCH)
    assert outcome.status == 3
    assert outcome.lines[0] == "1: 1 move (optimal): 8 left"
    assert outcome.lines[1].startswith("2: Unsolvable")
    assert outcome.lines[2].startswith("3: Invalid: line 3: tile 7 appears twice")
    assert outcome.lines[3:] == ["4: 1 move (optimal): 3 left"]
    assert "line 3" in outcome.err


def test_json_keeps_a_line_with_the_same_fields_for_every_board_and_missing_file(fewest):
    Path("boards.txt").write_text(BATCH, "utf-16")
    records = fewest("tiles --json gone.txt boards.txt --goal 123456780").records
    assert [record["status"] for record in records] == ["invalid", "solved", "unsolvable", "invalid", "invalid"]
    assert all(list(record) == list(records[1]) for record in records)
    assert "cannot read gone.txt" in records[0]["reason"]
    assert "the board is 2x2 but the goal is 3x3" in records[4]["reason"]


def test_among_several_files_each_line_names_its_file(fewest):
    Path("one.txt").write_text("2\n1 2\n0 3")
    Path("two.txt").write_text("1 2/3 0\n1 0/3 2")
    labels = [line.split(":")[0] for line in fewest("tiles one.txt two.txt").lines]
    assert labels == ["one.txt", "two.txt #1", "two.txt #2"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("tiles 1,2,2,0", "fewest: tile 2 appears twice"),
        ("tiles 1 2 2 0", "fewest: tile 2 appears twice"),
        ("tiles missing/boards.txt", "cannot read missing/boards.txt"),
        ("tiles -", "no board found"),
        ("tiles 1,2,3,0 --goal spiral", "blank-last, blank-first, snail"),
        ("tiles 1,2,3,0 1,2,0,3 --goal spiral", "blank-last, blank-first, snail"),
        ("tiles 1,2,3,0 --heuristic euclid", "--heuristic"),
        ("tiles 1,2,3,0 --cluster=", "address is empty"),
        ("tables build 6x6", "at most 25 cells"),
        ("scramble 4by4", "such as 4x4"),
        ("scramble 101x2", "limit"),
        ("compare tiles 1,2,3,0 1,2,0,3", "takes one board"),
    ],
)
def test_bad_input_is_named_once_on_standard_error(fewest, words, cause):
    outcome = fewest(words)
    assert (outcome.status, outcome.out, outcome.err.count("fewest:") <= 1) == (2, "", True)
    assert cause in outcome.err


def test_an_unsolvable_board_says_which_goal_it_can_reach(fewest):
    korf = "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3"
    english, portuguese = fewest("tiles", korf), fewest("tiles --lang pt", korf)
    assert english.status == portuguese.status == 3
    assert "--goal blank-first" in english.out
    assert (portuguese.lines[-1], "--goal blank-first" in portuguese.err) == ("Nao tem solucao.", True)


def test_ctrl_c_in_a_batch_keeps_what_is_done_and_the_best_so_far(fewest, monkeypatch):
    def solve_many(boards, goal, **options):
        yield Result(status="solved", cost=1, lower_bound=1)
        raise Interrupted(Result(status="stopped", reason="interrupted", lower_bound=7))

    monkeypatch.setattr("fewest.tiles.solve_many", solve_many)
    outcome = fewest("tiles - --json", stdin=BATCH)
    assert (outcome.status, [record["lower_bound"] for record in outcome.records]) == (130, [1, 7])


@pytest.mark.parametrize("size", ["3x3", "2X4", "1x5", "2"])
def test_scrambles_repeat_with_their_seed_and_can_be_solved(fewest, size):
    boards = fewest(f"scramble {size} --count 6 --seed 1 --goal snail").out
    assert boards == fewest(f"scramble {size} --count 6 --seed 1 --goal snail").out
    assert len(set(boards.splitlines())) > 1
    assert [record["optimal"] for record in fewest("tiles - --json --goal snail", stdin=boards).records] == [True] * 6


def test_a_scramble_of_few_moves_is_that_near_the_goal(fewest):
    assert 0 < fewest("tiles - --json", stdin=fewest("scramble 6x6 --moves 7").out).records[0]["cost"] <= 7


def test_a_checkpoint_is_kept_and_never_replaces_an_input(fewest):
    Path("boards.txt").write_text(HARD)
    assert fewest("tiles boards.txt --checkpoint boards.txt").status == 2
    assert Path("boards.txt").read_text() == HARD
    for _ in range(2):
        assert fewest("tiles boards.txt --checkpoint progress --workers 2 --json").records[0]["cost"] == 31
        assert Path("progress").exists()


def test_tables_are_built_listed_and_cleared_and_other_files_stay(fewest, monkeypatch, tmp_path):
    monkeypatch.setenv("FEWEST_CACHE", str(tmp_path))
    Path("notes.txt").write_text("mine")
    assert fewest("tables build 2x4 --goal snail").out.startswith("Built ")
    assert fewest("tables build 2x4 --goal snail").out == "These tables are already built.\n"
    *files, total = fewest("tables list").lines
    assert files
    assert fewest("tables clear").lines == [f"Removed {total}"]
    assert fewest("tables list").out.startswith("0 files")
    assert Path("notes.txt").read_text() == "mine"


def test_real_board_files_give_their_answers(fewest, shared):
    """Boards that need large tables are read and found solvable, but not searched."""
    folder = shared / "data" / "board-files"
    for row in csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t"):
        path, answer = folder / row["file"], row["answer"]
        if answer == "solvable" or (answer.isdigit() and int(answer) > 36):
            [board] = tiles.read(path)
            assert tiles.is_solvable(board, row["goal"]), row
            continue
        outcome = fewest(f"tiles --json --goal {row['goal']}", path)
        assert outcome.status == {"invalid": 2, "unsolvable": 3}.get(answer, 0), row
        if answer.isdigit():
            assert [(record["cost"], record["optimal"]) for record in outcome.records] == [(int(answer), True)], row


@pytest.mark.parametrize(
    ("board", "shown"),
    [
        ("[[1,2,3],[4,None,6],[7,5,8]]", "  1. 5 up"),
        ("1,2,3,4,None,6,7,5,8", "  1. 5 up"),
        ("1234b6758", "  1. 5 up"),
        ("ABC/D_F/GEH", "  1. E up"),
        ("A B C\nD _ F\nG E H", " D     F  ->  D  E  F"),
        ("1 2 3\n4 9 6\n7 5 8", "(9 is taken for the blank)"),
    ],
)
def test_a_board_in_an_argument_is_shown_as_it_was_understood(fewest, board, shown):
    lines = fewest("tiles", board).lines
    assert shown in lines
    assert lines[-1].startswith("Solved in 2 moves")


def test_a_start_and_its_goal_need_labels_and_are_told_so(fewest):
    start, goal = "2 8 3\n1 6 4\n7 0 5\n", "1 2 3\n8 0 4\n7 6 5\n"
    assert "second board can be reached from the first, in 5 moves" in fewest("tiles -", stdin=f"{start}\n{goal}").out
    assert "Solved in 5 moves" in fewest("tiles -", stdin=f"start\n{start}\ngoal\n{goal}").out


def test_a_notation_prints_only_a_line_for_each_board(fewest):
    assert fewest("tiles 123456078 --notation tile").out == "L2\n"
    outcome = fewest("tiles - --notation blank", stdin=BATCH)
    assert (outcome.status, outcome.lines) == (3, ["r", "unsolvable", "invalid", "r"])
    assert "parity" in outcome.err


def test_variants_say_how_many_tiles_move_and_from_where(fewest):
    assert "  1. 8 left (2 tiles)" in fewest("tiles 123456078 --metric multi").lines
    assert "  1. 2 up from row 2 column 2" in fewest("tiles 1,0,0,2 --goal 1,2,0,0").lines
    assert " 4  5  6  ->  ?  ?  ?" in fewest("tiles 123456078 --goal 123/???/???").lines


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        ("L2", 0, "2 moves, the fewest possible"),
        ("LRLL", 0, "4 moves, 2 more than the fewest (2)"),
        ("rr --notation blank", 0, "the fewest possible"),
        ("LL --metric multi", 0, "1 move, the fewest possible"),
        ("LRLL --json", 0, '"fewest": 2, "extra": 2'),
        ("LRLL --lang pt", 0, "mais 2 do que o minimo"),
        ("L", 4, "not reached"),
        ("LU", 2, "move 2 (U) is illegal"),
    ],
)
def test_moves_are_checked_against_the_fewest(fewest, words, status, said):
    outcome = fewest(f"tiles 123456078 --check {words}")
    assert outcome.status == status
    assert said in outcome.out + outcome.err
