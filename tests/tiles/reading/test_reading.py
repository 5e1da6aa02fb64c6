import csv
import json
import pickle
import re
from collections import Counter
from contextlib import suppress
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fewest import InputError, tiles
from fewest.tiles import Puzzle
from fewest.tiles.reading import parse_board, read_boards

HARD = (8, 6, 7, 2, 5, 4, 3, 0, 1)
ROWS = [[8, 6, 7], [2, 5, 4], [3, 0, 1]]
EASY = (1, 2, 3, 4, 5, 6, 7, 0, 8)


class DataFrame:
    """Like that of pandas, it yields the labels of its columns."""

    def __init__(self, rows):
        self.to_numpy = lambda: np.array(rows)

    def __iter__(self):
        return iter(range(4))


def found_in(text, goal="blank-last"):
    return [str(board) if isinstance(board, InputError) else board for _, board in read_boards(text, goal)]


@pytest.mark.parametrize(
    "board",
    [
        HARD,
        ROWS,
        np.array(ROWS),
        np.array(ROWS, dtype=float),
        iter(HARD),
        ["867", "254", "3_1"],
        ["8 6 7", "2 5 4", "3 0 1"],
        list("867254301"),
        [8, 6, 7, 2, 5, 4, 3, None, 1],
        "8 6 7/2 5 4/3 0 1",
        "8,6,7,2,5,4,3,0,1",
        "8, 6, 7, 2, 5, 4, 3, 0, 1.",
        "8;6;7;2;5;4;3;0;1",
        "8 6 7; 2 5 4; 3 0 1",
        "8 6 7 | 2 5 4 | 3 0 1",
        "8-6-7-2-5-4-3-0-1",
        "8,6,7,2,5,4,3,,1",
        "867254301",
        "8672543x1",
        "8672543_1",
        "867/254/301",
        "867 254 301",
        "867\n254\n3x1",
        "3x3\n867\n254\n301",
        "[8, 6, 7, 2, 5, 4, 3, 0, 1]",
        "((8, 6, 7), (2, 5, 4), (3, 0, 1))",
        "{{8,6,7},{2,5,4},{3,0,1}}",
        str(np.array(ROWS)),
        repr(np.array(HARD)),
        str(np.array(ROWS, dtype=float)),
        "\n".join(" ".join(f"{tile:.18e}" for tile in row) for row in ROWS),
        json.dumps(ROWS, indent=2),
        json.dumps(HARD, indent=2),
        json.dumps({"board": ROWS}),
        "start = [8, 6, 7, 2, 5, 4, 3, 0, 1]",
        "8;6;7\r\n2;5;4\r\n3;X;1\r\n",
        '"8","6","7"\n"2","5","4"\n"3","0","1"',
        "8,6,7\n2,5,4\n3,,1",
        "A,B,C\n-,-,-\n8,6,7,\n2,5,4,\n3,0,1,\n,,,\n",
        "8\t6\t7\r2\t5\t4\r3\t0\t1",
        "8 6 7\n\n2 5 4\n\n3 0 1",
        "+---+---+---+\n| 8 | 6 | 7 |\n+---+---+---+\n| 2 | 5 | 4 |\n+---+---+---+\n| 3 |   | 1 |\n+---+---+---+",
        "# hard\n3 # size\n\n08 06 07 # top\n02 05 04\n03 00 01\n",
        "3 3\n8 6 7\n2 5 4\n3 0 1",
        "size: 3\n8 6 7 2 5 4 3 0 1",
        "3 x 3\n" + "\n".join("867254301"),
        "The 8 puzzle, 05/01/2024\nmoves: 31\n8 6 7\n2 5 4\n3 0 1",
        "8 6 7\n2 5 4\n3 0 1\nGood luck, all",
        "8 6 7\n2 5 4\n3 0 1\nmoves: U L D",
        "Row 1: 8 6 7\nRow 2: 2 5 4\nRow 3: 3 0 1",
        "Board #1: 8 6 7/2 5 4/3 0 1",
        "hardest 8 6 7/2 5 4/3 0 1 (31 moves)",
        "8 6 7 2 5 4 3 0 1: hardest",
        "1. 867254301",
        "12) 8 6 7 2 5 4 3 0 1",
        " 9   8 6 7 2 5 4 3 0 1",
        "id\ttiles\tlength\n1\t8 6 7 2 5 4 3 0 1\t31",
        'id,tiles\n1,"8,6,7,2,5,4,3,0,1"',
        "name,board\nA,8 6 7 2 5 4 3 0 1",
        'name,board,notes\n\u2605 t1,"8,6,7,2,5,4,3,0,1",took 3 tries',
        "3\n" + "\n".join("867254301"),
        "8\n-1\n" + "\n".join("867254301"),
        "3 3\n" + "\n".join("867254301"),
        "8\n-1\n8 6 7\n2 5 4\n3 0 1",
        "1\n3\n8 6 7\n2 5 4\n3 0 1",
        "9\n8 6 7 2 5 4 3 0 1",
        "8 6 7\n2 5 4\n3 x 1",
        "3 x 3\n8 6 7\n2 5 4\n3 x 1",
        "3 x 3\n8 6 7\n2 5 4\n3 9 1",
        "8672543b1",
        "8-6-7\n2-5-4\n3-0-1",
        "8-6-7/2-5-4/3-0-1",
        "8 6 7\n2 5 4\n3 -1 1",
        [8, 6, 7, 2, 5, 4, 3, 9, 1],
        "H F G\nB E D\nC _ A",
        "Letters\nh,f,g\nb,e,d\nc,,a",
        "H F G/B E D/C x A",
        "HFG/BED/C_A",
        "HFG\nBED\nC_A",
        "HFGBEDC_A",
        [["H", "F", "G"], ["B", "E", "D"], ["C", None, "A"]],
        "   0  1  2\n0  8  6  7\n1  2  5  4\n2  3  0  1",
        "   0    1  2\n0  8  6.0  7\n1  2  5.0  4\n2  3  NaN  1",
        "|    |   0 |   1 |   2 |\n|--:|--:|--:|--:|\n|  0 | 8 | 6 | 7 |\n|  1 | 2 | 5 | 4 |\n|  2 | 3 | 0 | 1 |",
        "|   0 |   1 |   2 |\n|----:|----:|----:|\n| 8 | 6 | 7 |\n| 2 | 5 | 4 |\n| 3 | 0 | 1 |",
        "| 8 | 6 | 7 |\n|---|---|---|\n| 2 | 5 | 4 |\n| 3 | 0 | 1 |",
        DataFrame(ROWS),
        "\ufeff8\u00a06\u00a07 / 2 5 4 / 3 0 1",
    ],
)
def test_a_board_reads_the_same_however_it_is_written(board):
    assert Puzzle.of(board)[:3] == (3, 3, HARD)


@pytest.mark.parametrize(
    ("board", "goal", "shape"),
    [
        ("1 2 3/4 5 0", "snail", (2, 3)),
        ("1 2 3, 4 5 0", "Blank First", (2, 3)),
        ("1,2 3,4 5,0", "blank_last", (3, 2)),
        ("1,2 3,4 5,0", "Vazio no início", (3, 2)),
        ("12/30", "snail", (2, 2)),
        ("123\n4x5", "snail", (2, 3)),
        ("2x3\n123\n405", "snail", (2, 3)),
        ("2x3: 1 2 3 4 5 0", "snail", (2, 3)),
        ("3 2\n1 2 3 4 5 0", "snail", (3, 2)),
        ("3 2\n1 2\n3 4\n5 0", "snail", (3, 2)),
        ("3x2\n1 2 3\n4 5 0", "snail", (2, 3)),
        ("1 2 3 4 5 0", "0 1/2 3/4 5", (3, 2)),
        ("1 2 3/4 5 0", range(6), (2, 3)),
        (range(16), [range(8), range(8, 16)], (2, 8)),
        ("0 1 2 3\n4 5 6 7", "snail", (2, 4)),
        ("[[1, 2, 0]]", "snail", (1, 3)),
        ("1x4: 1 2 3 0", "snail", (1, 4)),
        ("1/2/3/0", "snail", (4, 1)),
        ("1\n2\n0", "snail", (3, 1)),
        ([0], "snail", (1, 1)),
    ],
)
def test_the_shape_comes_from_the_rows_the_size_line_or_the_goal(board, goal, shape):
    assert Puzzle.of(board, goal).shape == shape


@pytest.mark.parametrize(
    ("board", "message"),
    [
        ("1 2 3\n4 5 5\n7 8 0", "line 2: tile 5 appears twice, and tile 6 is missing"),
        ("1 2 3\n4 0 6\n7 8 0", "line 3: the blank appears twice, and tile 5 is missing"),
        ("1 2 3\n4 5 6\n7 8 10", r"line 3: tile 10 does not belong .* the blank \(0\) is missing"),
        ("1 2 3\n4 5\n7 8 0", "line 2: row 2 has 2 tiles, but row 1 has 3"),
        ("1 2 3\n4 5 0\n7 8", "line 3: row 3 has 2 tiles"),
        ("1 2 3\n4 5 0\n7 8 5", "line 3: tile 5 appears twice"),
        ("1 2 3\n\n4 5 0\n\n7 8", "line 5: row 3 has 2 tiles"),
        ("1 2 3\n4 5 0\n7 8 six", "line 3: 'six' is not a tile"),
        ("1 2 3\n4 0 5\nu i o", "line 3: 'u i o' is not a row of tiles"),
        ("1,2,3\n4,0,5\n7,ii,o\n\nby Ana", "line 3: '7,ii,o' is not a row"),
        ("1 2 3\n4 0 5\nseven eight six", "line 3: .* is not a row"),
        ("1 2 3\n4 0 5\nu i", "line 3: 'u i' is not a row"),
        ("1 2 3\n\n4 0 5\n\nu i o", "line 5: 'u i o' is not a row"),
        ("123\n405\nuio", "line 3: 'uio' is not a row"),
        ("3\n1 2 3\n4 5 0", "line 2: the board is 2x3, but line 1 says 3x3"),
        ("#REF!,6,7\n2,5,4\n3,0,1", "line 1: '#REF!' is not a tile"),
        ("3x3", "no board follows"),
        ("1 2 3/4 5/6 7 8 0", "^row . has"),
        ("1 2 3 4 6 7 8 0", "tile 5 is missing"),
        ("1 2 3 4 5 0", "put / between the rows"),
        ("1 1 2 3 4 5 6 7 8 0", "tile 1 appears twice"),
        ("1 2 3 0 a 5 6 7 8", "'a' is not a tile"),
        ("1 2 3 4 5 0;6 7 8 9 1O 11", "'1O' is not a tile"),
        ("86725430l", "is not a tile"),
        ("1 2 0 -1", "tile -1 does not belong"),
        ("1 2 3 0.5", "'0.5' is not a tile"),
        ("1\n2\n3\n0", "a column or a square"),
        ("1 2 3 0\n1 2 0 3", "line 2: a second board"),
        ("1 2 3/4 ? 6/7 5 8", "only a goal"),
        ("A B C\nD _ F\nG E E", "line 3: tile E appears twice, and tile H is missing"),
        ("1 2 3 4\n5 6 7 8\n9 A B C\nD E E 0", "line 4: tile E appears twice"),
        ("8\n4\n1 2 3\n4 0 6\n7 5 8", "line 2 says 4x4, or 4 boards"),
        ("1 2 3\n4 x 6\n7 5 5", "line 3: tile 5 appears twice"),
        ("start: 1230\ngoal: 1203\ngoal: 1023", "which board this goal is for"),
        ("", "no board found"),
        ("hello", "no board found"),
        ([], "at least one row"),
        ([[1, 2], [3]], "row 2 has 1 tile,"),
        ([1, 2, 3, 0.5], "0.5 is not a tile"),
        ([[1, 2], 3], "a row is a sequence"),
        ({0, 1, 2, 3}, "a board is text"),
        (867254301, "a board is text"),
        (range(10**12), "limit of 100x100"),
        ([range(101)], "1x101 board is larger than the limit of 100x100"),
        ("101\n" + "\n".join(" ".join(map(str, range(at, at + 101))) for at in range(0, 101**2, 101)), "100x100"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_board_is_refused_with_its_cause(board, message):
    with pytest.raises(InputError, match=message):
        Puzzle.of(board)


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ("spiral", "blank-last, blank-first, snail"),
        ("1 2/3 0", "3x3 but the goal is 2x2"),
        ("1 1 3/4 5 6/7 8 0", "in the goal, tile 1 appears twice"),
    ],
)
def test_a_bad_goal_is_refused_with_its_cause(goal, message):
    with pytest.raises(InputError, match=message):
        Puzzle.of(HARD, goal)


@pytest.mark.parametrize(
    "text",
    [
        "867254301\n123456708",
        "8 6 7\n2 5 4\n3 0 1\n\n1 2 3\n4 5 6\n7 0 8",
        "8 6 7\n2 5 4\n3 0 1\n1 2 3\n4 5 6\n7 0 8",
        "3\n8 6 7\n2 5 4\n3 0 1\n3\n1 2 3\n4 5 6\n7 0 8",
        "1\n8 6 7\n2 5 4\n3 0 1\n\n2\n1 2 3\n4 5 6\n7 0 8",
        "Board 1\n8 6 7\n2 5 4\n3 0 1\nBoard 2\n1 2 3\n4 5 6\n7 0 8",
        "My boards\n1. 8 6 7/2 5 4/3 0 1\n2. 1 2 3/4 5 6/7 0 8",
        "1 8 6 7/2 5 4/3 0 1\n2 1 2 3/4 5 6/7 0 8",
        "9,8,6,7,2,5,4,3,0,1\n10,1,2,3,4,5,6,7,0,8",
        "1 8 6 7 2 5 4 3 0 1\n\n2 1 2 3 4 5 6 7 0 8",
        "2\n8 6 7 2 5 4 3 0 1\n1 2 3 4 5 6 7 0 8",
        "8 6 7 2 5 4 3 0 1\n1 2 3\n4 5 6\n7 0 8",
        "8 6 7\n2 5 4\n3 0 1\n1 2 3/4 5 6/7 0 8",
        "2\n8 6 7\n2 5 4\n3 0 1\n1 2 3\n4 5 6\n7 0 8",
        "2\n\n8 6 7\n2 5 4\n3 0 1\n\n1 2 3\n4 5 6\n7 0 8",
        "2\n3\n8 6 7\n2 5 4\n3 0 1\n3\n1 2 3\n4 5 6\n7 0 8",
        "\n".join("38672543013123456708"),
        "8 6 7\n2 5 4\n3 x 1\n1 2 3\n4 5 6\n7 x 8",
        "8 6 7\n2 5 4\n3 9 1\n1 2 3\n4 5 6\n7 9 8",
        "H F G\nB E D\nC _ A\n\n1 2 3\n4 5 6\n7 0 8",
        "HFGBEDC_A\nABCDEFG_H",
        json.dumps([HARD, EASY]),
        json.dumps([HARD, EASY], indent=1),
        json.dumps([ROWS, [[1, 2, 3], [4, 5, 6], [7, 0, 8]]]),
    ],
)
def test_many_boards_come_in_order(text):
    assert found_in(text) == [HARD, EASY]


@pytest.mark.parametrize(
    "bad", ["1 2 3 4 5 6 7 7 0", "1 2 3 4 5 6 7 9 0", "1 2 3", "1 2 3 4 five 6 7 8 0", "11 12 13", "oops"]
)
def test_a_bad_board_in_a_list_costs_only_its_own_line(bad):
    first, second, third = found_in(f"867254301\n{bad}\n1 2 3 4 5 6 7 0 8")
    assert (first, third) == (HARD, EASY)
    assert second.startswith("line 2: ")


def test_a_spreadsheet_may_leave_any_cell_of_the_top_row_empty():
    for cells in permutations(["", "2", "3"]):
        top = [int(cell or 0) for cell in cells]
        assert found_in(",".join(cells) + "\n1,4,5\n7,8,6") == [(*top, 1, 4, 5, 7, 8, 6)]
    assert found_in("2,3,\n1,4,5\n0,2,3") == [(1, 4, 5, 0, 2, 3)]  # a size, padded by the spreadsheet


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    ("text", "boards"),
    [
        (",0,1,2,3,4,5,6,7,8\n0,8,6,7,2,5,4,3,0,1\n1,1,2,3,4,5,6,7,0,8\n", [HARD, EASY]),
        (",0,1,2,3,4,5,6,7,8\n17,8,6,7,2,5,4,3,0,1\n250,1,2,3,4,5,6,7,0,8\n", [HARD, EASY]),
        (",0,1,2,3,4,5,6,7,8\nhard,8,6,7,2,5,4,3,0,1\neasy,1,2,3,4,5,6,7,0,8\n", [HARD, EASY]),
        ("id,0,1,2,3,4,5,6,7,8\n4,8,6,7,2,5,4,3,0,1\n5,1,2,3,4,5,6,7,0,8\n", [HARD, EASY]),
        (",0,1,2\n0,8,6,7\n1,2,5,4\n2,3,0,1\n", [HARD]),
        (",0,1,2\n0,8,6.0,7\n1,2,5.0,4\n2,3,,1\n", [HARD]),
        (",0,1\n0,1,2\n1,0,3\n", [(1, 2, 0, 3)]),
        (",a,b,c\n0,8,6,7\n1,2,5,4\n2,3,0,1\n", [HARD]),
        ("row,a,b,c\n1,8,6,7\n2,2,5,4\n3,3,0,1\n", [HARD]),
        ('"","0","1","2"\n"0","8","6","7"\n"1","2","5","4"\n"2","3","0","1"\n', [HARD]),
        ("0,1,2\n8,6,7\n2,5,4\n3,0,1\n", [HARD]),
        ("1,2,3\n8,6,7\n2,5,4\n3,,1\n", [HARD]),
        # These have no heading.
        ("first,0,1,2,3,4,5,6,7,8\nhard,8,6,7,2,5,4,3,0,1\n", [tuple(range(9)), HARD]),
        (",0,1,2\n,3,4,5\n,6,7,8\n", [tuple(range(9))]),
        ("0,1,2,3,4,5,6,7,8\n\n8,6,7,2,5,4,3,0,1\n", [tuple(range(9)), HARD]),
        ("0,1,2\n3,4,5\n6,7,8\n", [tuple(range(9))]),
    ],
)
def test_the_heading_and_index_of_a_data_frame_are_not_tiles(text, boards, separator):
    assert found_in(text.replace(",", separator)) == boards


def test_a_first_board_in_order_is_no_heading_though_the_next_line_has_a_tile_too_many():
    first, second = found_in("0,1,2,3,4,5,6,7,8\n8,8,6,7,2,5,4,3,0,1\n")
    assert first == tuple(range(9))
    assert second.startswith("line 2: 10 tiles")


@pytest.mark.parametrize("separator", [",", ";", "\t", " ", "  ", "|"])
def test_a_first_line_in_order_above_a_list_is_refused_with_both_readings(separator):
    first, second = found_in("0,1,2,3,4,5,6,7,8\n8,6,7,2,5,4,3,0,1\n".replace(",", separator))
    assert "could be a board or the heading" in first
    assert second == HARD


@pytest.mark.parametrize(
    "goal", ["goal\n0,1,2,3,4,5,6,7,8\n\n", "goal,0,1,2,3,4,5,6,7,8\n\n", "goal: 0,1,2,3,4,5,6,7,8\n"]
)
def test_a_goal_above_a_list_is_that_of_every_board(goal):
    found = found_in(goal + "1,8,6,7,2,5,4,3,0,1\n2,1,2,3,4,5,6,7,0,8\n")
    assert [(board, board.goal) for board in found] == [(HARD, tuple(range(9))), (EASY, tuple(range(9)))]


def test_several_boards_under_the_word_goal_are_refused():
    assert "this is a goal" in found_in("Final\n867254301\n123456708")[0]


@pytest.mark.parametrize(
    "text",
    [
        "start\n2 8 3\n1 6 4\n7 0 5\n\ngoal\n1 2 3\n8 0 4\n7 6 5",
        "Initial state:\n2 8 3\n1 6 4\n7 0 5\nGoal state:\n1 2 3\n8 0 4\n7 6 5",
        "goal: 123804765\nstart: 283164705",
        "start,2,8,3,1,6,4,7,0,5\ngoal,1,2,3,8,0,4,7,6,5",
        "3\n2 8 3\n1 6 4\n7 0 5\nGOAL\n1 2 3\n8 0 4\n7 6 5",
        "start = [[2, 8, 3],\n [1, 6, 4],\n [7, 0, 5]]\ngoal = [[1, 2, 3],\n [8, 0, 4],\n [7, 6, 5]]",
        "start\nB H C\nA F D\nG _ E\ngoal\nA B C\nH _ D\nG F E",
        "start\n2 8 3\n1 6 4\n7 0 5\ngoal\n1 2 3\n8 ? 4\n? ? ?",
    ],
)
def test_a_labelled_goal_replaces_the_default(text, tmp_path):
    (tmp_path / "pair.txt").write_text(text)
    (board,) = tiles.read(tmp_path / "pair.txt")
    assert tiles.solve(text).cost == tiles.solve(pickle.loads(pickle.dumps(board))).cost == 5
    with pytest.raises(InputError, match="comes with the goal"):
        tiles.solve(text, "blank-first")


def test_starts_and_goals_may_take_turns():
    found = found_in("start 1: 1230\ngoal 1: 1203\nstart 2: 1032\ngoal 2: 1230")
    assert [(board, board.goal) for board in found] == [((1, 2, 3, 0), (1, 2, 0, 3)), ((1, 0, 3, 2), (1, 2, 3, 0))]


@pytest.mark.parametrize(("side", "blank"), [(4, "0"), (3, "0"), (3, "x"), (3, "9"), (4, "-1")])
@pytest.mark.parametrize("count", [2, 4, 100, 725])
def test_a_count_may_stand_above_grids_with_nothing_between_them(count, side, blank):
    written = [tiles.scramble(side, side, seed=seed) for seed in range(count)]
    text = re.sub(r"\b0\b", blank, "\n".join(map(str, written)).replace("/", "\n"))
    assert found_in(f"{count}\n{text}") == written


@pytest.mark.parametrize(
    ("board", "moves", "remark"),
    [
        ("1 2 3\n4 x 6\n7 5 8", "5 up, 8 left", ""),
        ("1 2 3\n4 9 6\n7 5 8", "5 up, 8 left", "9 is taken for the blank"),
        ("1 2 3\n4 -1 6\n7 5 8", "5 up, 8 left", "-1 is taken for the blank"),
        ("A B C\nD _ F\nG E H", "E up, H left", ""),
        ("1 2 3 4\n5 6 7 8\n9 0 B C\nD A E F", "A up, E left, F left", ""),
        ("123456789abc0def", "d left, e left, f left", ""),
    ],
)
def test_tiles_keep_their_names_and_a_guessed_blank_is_told(board, moves, remark):
    result = tiles.solve(board)
    assert (", ".join(map(str, result.moves)), result.puzzle.remark) == (moves, remark)
    assert tiles.solve(str(result.states[1])).moves == result.moves[1:]


@pytest.mark.parametrize(
    "goal", ["1 1 1/2 2 2/3 3 0", "111222330", "1 1 1\n\n2 2 2\n\n3 3 _", "1 1 1\n? ? ?\n? ? ?", "111/???/???"]
)
@pytest.mark.parametrize(
    "text", ["3 2 3\n1 2 2\n1 0 1\n" * 2, "3 2 3\n1 2 2\n1 x 1\n\n" * 2, "323122101\n3,2,3,1,2,2,1,0,1"]
)
def test_tiles_may_repeat_where_the_goal_has_them_so(text, goal):
    assert found_in(text, goal) == [(3, 2, 3, 1, 2, 2, 1, 0, 1)] * 2


def test_a_long_json_list_of_boards_may_be_on_one_line():
    assert found_in(json.dumps([HARD] * 20_000)) == [HARD] * 20_000


def test_a_bad_grid_costs_only_itself():
    entries = list(read_boards("8 6 7\n2 5 4\n3 0 1\n\n1 2 3\n4 5\n7 8 0\n\n1 2 3\n4 5 6\n7 0 8"))
    assert [line for line, _ in entries] == [1, 5, 9]
    assert [board == (HARD, None, EASY)[at] for at, (_, board) in enumerate(entries)] == [True, False, True]


@st.composite
def boards(draw, shortest=2, longest=12):
    sides = st.integers(shortest, longest)
    rows, cols = draw(sides), draw(sides)
    cells = draw(st.permutations(range(rows * cols)))
    return [cells[at : at + cols] for at in range(0, rows * cols, cols)]


@settings(max_examples=300)
@given(
    st.lists(boards(), min_size=1, max_size=3),
    st.sampled_from([" ", ",", ", ", "\t", ";"]),
    st.sampled_from(["\n", "\r\n", "/", " / "]),
    st.sampled_from(["{}", "{:3}", "{:03}"]),
    st.sampled_from(["", "Title\n", "{rows}x{cols}\n", "{rows} {cols}\n"]),
)
def test_written_boards_read_back(written, between_tiles, between_rows, number, head):
    text = "\n\n".join(
        head.format(rows=len(rows), cols=len(rows[0]))
        + between_rows.join(between_tiles.join(map(number.format, row)) for row in rows)
        for rows in written
    )
    assert [(board, board.shape) for board in found_in(text)] == [(b, b.shape) for b in map(parse_board, written)]


@given(boards(1, 5))
def test_a_board_keeps_its_shape_when_printed_or_pickled(rows):
    board = parse_board(rows)
    for copy in (parse_board(str(board)), pickle.loads(pickle.dumps(board))):
        assert (copy, copy.shape) == (board, board.shape)


PIECES = [
    *'0123456789 \n\n,;/|[]()x_-.:=#\t"aCD?\u0663\u00b2\ud800',
    "-1",
    "start",
    "10",
    "3x3",
    "goal",
    "size",
    "1 2 3 0",
    "]],[[",
]


@settings(max_examples=1500)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_gives_valid_boards_or_input_errors(text):
    entries = list(read_boards(text))
    assert entries
    for _, board in entries:
        assert isinstance(board, InputError) or board.goal or sorted(board) == list(range(board.shape.cells))


values = st.recursive(st.none() | st.integers() | st.integers(0, 3) | st.floats() | st.text(max_size=3), st.lists)


@settings(max_examples=300)
@given(values, values)
def test_any_value_gives_a_puzzle_or_an_input_error(board, goal):
    for arguments in ((board,), ("1 2/3 0", goal)):
        with suppress(InputError):
            puzzle = Puzzle.of(*arguments)
            assert not Counter(puzzle.goal) - Counter(puzzle.start) - Counter({tiles.ANY: len(puzzle.goal)})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_files_are_read_in_any_encoding(tmp_path, encoding):
    path = tmp_path / "boards.txt"
    path.write_bytes("# Transformação\r\n3\r\n8 6 7\r\n2 5 4\r\n3 0 1\r\n".encode(encoding))
    assert tiles.read(path) == [HARD]


def test_read_names_the_file_and_the_line(tmp_path):
    path = tmp_path / "boards.txt"
    path.write_text("1 2 3 3")
    with pytest.raises(InputError, match=r"boards\.txt: line 1: tile 3 appears twice"):
        tiles.read(path)


def test_benchmark_sets_are_read_as_they_are_published(shared):
    table = shared / "data/korf100.tsv"
    expected = [
        tuple(map(int, row["tiles"].split())) for row in csv.DictReader(table.read_text().splitlines(), delimiter="\t")
    ]
    assert tiles.read(shared / "data/board-files/korf/korf100.txt") == tiles.read(table) == expected
