import pytest

from fewest import InputError, tiles
from fewest.tiles import Move, Push

BOARD, GOAL = "1 2 3/4 8 5/0 7 6", (1, 2, 3, 4, 5, 6, 7, 8, 0)


def test_the_notations_name_opposite_ways_and_only_the_tiles_counts_runs():
    moves = [Move(7, "left"), Move(8, "left"), Move(6, "down"), Push(1, "right", 2), Move(4, "up")]
    assert (tiles.spell(moves, "blank"), tiles.spell(moves, "tile")) == ("rrulld", "L2DR2U")


@pytest.mark.parametrize(
    ("moves", "notation"),
    [
        ("LDLU", "tile"),
        ("l1 d, L U\n", "tile"),
        ("1L 1D 1L 1U", "tile"),
        ("left down left up", "tile"),
        ("rurd", "blank"),
        ("R U R D", "blank"),
        ("7 8 5 6", "tile"),
        ("7 left, 8 down, 5 left, 6 up", "blank"),
        ([7, 8, 5, 6], "tile"),
        (["L", "D", "left", "up"], "tile"),
        ([(7, "left"), Move(8, "down"), {"tile": 5, "direction": "left"}, Push(6, "up")], "blank"),
    ],
)
def test_moves_apply_however_they_are_written(moves, notation):
    assert tiles.apply(BOARD, moves, notation) == GOAL


@pytest.mark.parametrize("metric", ["single", "multi"])
@pytest.mark.parametrize("notation", ["blank", "tile"])
def test_a_spelled_solution_reaches_the_goal(metric, notation):
    for seed in range(5):
        board = tiles.scramble(2, 4, seed=seed)
        text = tiles.spell(tiles.solve(board, metric=metric).moves, notation)
        assert str(tiles.apply(board, text, notation)) == "1 2 3 4/5 6 7 0"


def test_lettered_tiles_are_moved_by_name():
    for moves in ("E H", ["E", "H"], "UL", "E up, H left"):
        assert str(tiles.apply("A B C/D _ F/G E H", moves)) == "A B C/D E F/G H _"


def test_a_tile_pushes_others_only_in_the_multi_tile_metric():
    assert tiles.apply("1 2 3/4 5 6/0 7 8", [8], metric="multi") == GOAL
    with pytest.raises(InputError, match="move 1 "):
        tiles.apply("1 2 3/4 5 6/0 7 8", [8])


@pytest.mark.parametrize(
    ("board", "moves", "message"),
    [
        (BOARD, "L2 D L", r"move 4 \(L\) is illegal"),
        (BOARD, "L999999999", "move 3 "),
        (BOARD, [7, 1], r"move 2 \(1\) is illegal"),
        (BOARD, [Move(7, "right")], "move 1 "),
        (BOARD, "L2Q", "move 3: 'Q' is not a move"),
        (BOARD, [None], "is not a move"),
        (BOARD, 7, "must be a list"),
        ("1 0 2/3 0 4", "L", "fits more than one tile"),
    ],
)
def test_a_bad_move_is_refused_with_its_position(board, moves, message):
    with pytest.raises(InputError, match=message):
        tiles.apply(board, moves)


def test_letters_cannot_spell_the_moves_of_several_blanks():
    with pytest.raises(InputError, match="several blanks"):
        tiles.spell(tiles.solve("1 0/0 2", "1 2/0 0").moves)
