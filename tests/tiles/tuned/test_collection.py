"""The collection of 5x5 tables is too large for a test to build, so one of small tables for 4x4 stands in."""

import json

import pytest

from fewest import tiles
from fewest.tiles.board import Shape
from fewest.tiles.tuned import sizing
from fewest.tiles.tuned.collection import FIVE_BY_FIVE, Collection
from fewest.tiles.tuned.plans import Kind, plan_of_size, plans_for, table_for
from support.tuned import GOAL, KORF_1, KORF_2, reaches_goal

SMALL = Collection(Shape(4, 4), "##/## #### -##/-## ##/# ##/-# .#/## -/#### ###/# ###/-# -/-##/-# -##/-# ###")


@pytest.fixture
def collected(cache, monkeypatch):
    monkeypatch.setattr(sizing, "plans_for", lambda kind: [plan_of_size(kind, 5)._replace(collection=SMALL)])


def test_every_goal_of_5x5_has_many_views_from_the_same_tables():
    plans = [plans_for(Kind(FIVE_BY_FIVE.grid, blank))[-1] for blank in range(25)]
    for plan in plans:
        assert len(plan.views) > 40
        assert {table_for(plan.kind, tiles)[0] for view in plan.views for tiles in view} <= plans[0].tables


@pytest.mark.parametrize("workers", [1, 3])
def test_surveys_in_both_directions_give_the_true_lengths(collected, workers):
    boards = [KORF_1, KORF_2, *(tiles.scramble(4, 4, goal=GOAL, moves=moves, seed=1) for moves in (0, 9, 20))]
    lengths = [57, 55, *(tiles.solve(board, GOAL, algorithm="astar").cost for board in boards[2:])]
    results = list(tiles.solve_many(boards, GOAL, heuristic="patterns", workers=workers))
    assert [(result.cost, result.optimal) for result in results] == [(length, True) for length in lengths]
    assert all(map(reaches_goal, results))


def test_a_backward_pass_goes_on_from_its_checkpoint_with_other_tables(collected, monkeypatch, tmp_path):
    resumed = []
    for start, goal in ((KORF_1, list(range(16))), (list(range(16)), KORF_1)):
        tiles.solve(start, goal, checkpoint=(file := tmp_path / f"{start[0]}.json"), workers=1, max_states=30_000)
        saved = json.loads(file.read_text())["progress"]["0"]
        if saved["pass"][3] and saved["open"]:
            resumed.append((start, goal, file))
    monkeypatch.setattr(sizing, "plans_for", plans_for)
    assert resumed
    for start, goal, file in resumed:
        result = tiles.solve(start, goal, checkpoint=file)
        assert (result.cost, result.optimal) == (57, True) and reaches_goal(result)
