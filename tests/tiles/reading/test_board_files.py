"""Real board files, kept outside the repository, against their known answers."""

import csv

import pytest

from fewest import InputError, tiles
from fewest.limits.limiter import Limiter
from fewest.tiles import Puzzle
from fewest.tiles.approximate.widening import improving_solutions
from fewest.tiles.general.plain import solve_easy
from support.tile_oracle import played


def test_each_file_gives_its_answer_or_where_that_is_hard_to_prove_bounds_that_hold_it(shared):
    folder = shared / "data/board-files"
    for name, goal, answer in list(csv.reader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t"))[1:]:
        if answer == "invalid":
            with pytest.raises(InputError, match="line 6: tile 42"):
                tiles.read(folder / name)
            continue
        (board,) = tiles.read(folder / name)
        assert tiles.is_solvable(board, goal) == (answer != "unsolvable"), name
        if answer.isdigit():
            puzzle = Puzzle.of(board, goal)
            if result := solve_easy(puzzle):
                assert result.cost == int(answer), name
            moves, _ = puzzle.replay(next(improving_solutions(puzzle, Limiter())))
            assert played(puzzle.cols, board, moves) == puzzle.goal
            assert int(answer) in range(tiles.linear_conflict(board, goal), len(moves) + 1, 2), name
