"""Tables, symmetries, pruning and the search, against brute force."""

from collections import deque
from itertools import product
from random import Random

import numpy as np
import pytest

from fewest.parallel.threads import ThreadPool
from fewest.tiles.board import Shape
from fewest.tiles.puzzle import Puzzle
from fewest.tiles.tuned import loading, surveying
from fewest.tiles.tuned.collection import Collection
from fewest.tiles.tuned.kernels.records import (
    ATTEMPT,
    MAX_PATTERNS,
    MAX_SLOTS,
    MAX_TRACKS,
    MAX_VIEWS,
    NODE,
    PRUNED,
    STATE_SHIFT,
    Survey,
)
from fewest.tiles.tuned.plans import Kind, plan_of_size, plans_for
from fewest.tiles.tuned.proof import Proof, directions
from fewest.tiles.tuned.pruning import automaton
from fewest.tiles.tuned.tasks import Task, run
from support.tile_oracle import distances

SMALL_KINDS = [Kind(Shape(*sides), blank) for sides in [(2, 2), (2, 3), (3, 2)] for blank in range(sides[0] * sides[1])]
SMALL_KINDS += [Kind(Shape(2, 4), 0), Kind(Shape(2, 4), 6), Kind(Shape(4, 2), 1), Kind(Shape(4, 2), 4)]
SQUARE_KINDS = [Kind(Shape(3, 3), blank) for blank in (8, 3, 4)]  # a corner, an edge and the centre
STEPS = (-1, 0), (0, -1), (0, 1), (1, 0)
DOMINOES = Collection(Shape(3, 3), "## -#/-#")
ENDLESS = 1 << 60


def name(value):
    return f"{value.grid}-{value.blank}" if isinstance(value, Kind) else None


def goal_of(kind):
    return (*range(1, kind.blank + 1), 0, *range(kind.blank + 1, kind.grid.cells))


def attempts(kind, boards):
    goal = goal_of(kind)
    batch = np.zeros(len(boards), ATTEMPT)
    batch["tiles"][:, : len(goal)] = np.argsort(goal)[np.array(boards)]
    return batch


def estimate(plan, board):
    return run(Task(plan, attempts(plan.kind, [board]), budget=0)).boards["bound"][0]


def beside(grid, cell):
    row, col = divmod(cell, grid.cols)
    cells = [(row + down, col + right) for down, right in STEPS]
    return [r * grid.cols + c if 0 <= r < grid.rows and 0 <= c < grid.cols else None for r, c in cells]


def pattern_distances(kind, tiles):
    """By the cells of the tiles and of the blank. Moving any other tile is free."""
    found, queue = {}, deque([(0, tuple(tiles), kind.blank)])
    while queue:
        moves, cells, blank = queue.popleft()
        if (cells, blank) not in found:
            found[cells, blank] = moves
            for cell in beside(kind.grid, blank):
                if cell in cells:
                    queue.append((moves + 1, tuple(blank if at == cell else at for at in cells), cell))
                elif cell is not None:
                    queue.appendleft((moves, cells, cell))
    return found


@pytest.mark.parametrize(
    ("kind", "size"),
    [
        *product(SMALL_KINDS, [2, 4]),
        *product(SQUARE_KINDS, [3, 5]),
        *((Kind(Shape(3, 4), blank), 3) for blank in (0, 2, 7, 6)),
        (Kind(Shape(4, 4), 6), 3),
    ],
    ids=name,
)
def test_an_estimate_is_the_best_views_sum_of_pattern_distances(kind, size):
    plan, goal, random = plan_of_size(kind, size), goal_of(kind), Random(size)
    exact = {tiles: pattern_distances(kind, sorted(tiles)) for view in plan.views for tiles in view}
    for _ in range(150):
        board = tuple(random.sample(goal, len(goal)))
        if not Puzzle(*kind.grid, board, goal).unsolvable_reason():
            cells = {tiles: tuple(board.index(goal[tile]) for tile in sorted(tiles)) for tiles in exact}
            sums = [sum(exact[tiles][cells[tiles], board.index(0)] for tiles in view) for view in plan.views]
            assert estimate(plan, board) == max(sums)


@pytest.mark.parametrize("kind", [SMALL_KINDS[-1], *SQUARE_KINDS], ids=name)
def test_a_table_of_all_the_tiles_holds_the_true_distances(kind):
    plan = plan_of_size(kind, kind.grid.cells - 1)
    for board, moves in list(distances(kind.grid.cols, goal_of(kind)).items())[::-97]:
        assert estimate(plan, board) == moves


@pytest.mark.parametrize("kind", SMALL_KINDS + SQUARE_KINDS, ids=name)
def test_every_board_gets_its_true_length(kind):
    exact = distances(kind.grid.cols, goal_of(kind))
    report = run(Task(plans_for(kind)[0], attempts(kind, list(exact)), ENDLESS))
    assert report.boards["solved"].all()
    assert report.boards["bound"].tolist() == list(exact.values())


@pytest.mark.parametrize("kind", [SMALL_KINDS[-1], *SQUARE_KINDS], ids=name)
def test_probes_under_weak_tables_give_true_lengths_and_paths(kind):
    exact = dict(list(distances(kind.grid.cols, goal_of(kind)).items())[::-211])
    boards = run(Task(plan_of_size(kind, 2), attempts(kind, list(exact)), ENDLESS)).boards
    assert (boards["bound"] - boards["estimate"] >= 8).sum() > 20  # far enough off for probes
    for (board, moves), solved in zip(exact.items(), boards, strict=True):
        proof = Proof(Puzzle(*kind.grid, board, goal_of(kind)))
        proof.offer_path(solved["path"].tobytes(), solved["bound"])
        assert len(proof.puzzle.replay(proof.best)[0]) == moves


@pytest.mark.parametrize("stale", [False, True])
def test_a_pass_that_is_cut_into_pieces_loses_and_repeats_nothing(stale):
    kind = SQUARE_KINDS[0]
    plan, board = plan_of_size(kind, 2), attempts(kind, [(8, 6, 7, 2, 5, 4, 3, 0, 1)])  # 31 moves
    board["bound"], board["probes"] = 29, 99
    started = run(Task(plan, board, budget=0))
    whole = run(Task(plan, started.boards, ENDLESS, started.nodes)).boards[0]
    bundles, generated, pieces = [started.nodes], 0, 0
    while bundles:
        nodes = bundles.pop()
        if stale:
            nodes["entries"], nodes["tiles"], nodes["state"] = 0, 0, 0
        report = run(Task(plan, started.boards, 40, nodes, stale))
        bundles += [hand.copy() for hand in (report.nodes[::2], report.nodes[1::2]) if len(hand)]
        generated, pieces = generated + report.boards["generated"][0], pieces + 1
    assert pieces > 20
    assert (generated, whole["solved"], whole["bound"]) == (whole["generated"], False, 31)


@pytest.mark.parametrize(("sides", "depth"), [((2, 2), 14), ((2, 3), 30), ((4, 2), 22), ((3, 3), 16), ((4, 4), 13)])
def test_pruning_keeps_a_shortest_path_to_every_board(sides, depth):
    grid = Shape(*sides)
    moves = automaton(grid, 12, lambda: None).tolist()
    for blank in {0, 1, grid.cols + 1}:
        start = tuple(range(grid.cells))
        seen, plain, pruned = {start}, {start}, [(start, blank)]

        def slid(board, direction, blank=blank):
            here = board.index(blank)
            there, after = beside(grid, here)[direction], list(board)
            if there is None:
                return board
            after[here], after[there] = after[there], after[here]
            return tuple(after)

        for layer in range(1, depth + 1):
            plain = {slid(board, direction) for board in plain for direction in range(4)} - seen
            seen |= plain
            pruned = [
                (slid(board, direction), move >> STATE_SHIFT)
                for board, state in pruned
                for direction, move in enumerate(moves[state])
                if move != PRUNED
            ]
            assert plain <= {board for board, _ in pruned}
            assert len(pruned) == len(plain) or layer > 12  # within its depth, it leaves no repeats at all


def test_every_plan_of_every_rectangle_splits_all_the_tiles():
    for rows, cols in product(range(2, 13), repeat=2):
        for blank in range(rows * cols if rows * cols <= 25 else 0):
            for plan in plans_for(Kind(Shape(rows, cols), blank)):
                assert min(len(plan.views), MAX_TRACKS) * max(map(len, plan.views)) <= MAX_SLOTS
                assert 2 <= len(plan.views) <= MAX_VIEWS and len(set().union(*plan.views)) <= MAX_PATTERNS
                for view in plan.views:
                    assert sorted([blank, *(tile for tiles in view for tile in tiles)]) == list(range(rows * cols))
                    assert max(map(len, view)) == plan.size


def test_threads_build_the_same_table_as_one_does(cache, monkeypatch):
    from fewest.tiles.tuned import building, manage

    plan = plan_of_size(Kind(Shape(3, 4), 0), 6)
    alone = loading.load(plan, ThreadPool(1)).arrays
    manage.clear()
    loading.forget()
    monkeypatch.setattr(building, "WORDS_PER_SLICE", 5000)
    monkeypatch.setattr(building, "SHAPES_PER_SLICE", 100)
    together = loading.load(plan, ThreadPool(3)).arrays
    assert [array.tobytes() for array in alone] == [array.tobytes() for array in together]


def with_dominoes(blank):
    return plan_of_size(Kind(Shape(3, 3), blank), 2)._replace(collection=DOMINOES)


@pytest.mark.parametrize("blank", [0, 4, 8])
def test_a_collection_gives_true_lengths_and_paths_in_either_direction(blank, monkeypatch):
    monkeypatch.setattr(surveying, "LEAST_NODES", 50)  # so that views and direction change between passes
    plan = with_dominoes(blank)
    goal, choices = goal_of(plan.kind), set()
    for board, moves in list(distances(3, goal).items())[::-499]:
        if board.index(0) % 2:  # dominoes cannot cover the other cells
            continue
        (solved,) = run(Task(plan, attempts(plan.kind, [board]), ENDLESS)).boards
        proof = Proof(Puzzle(3, 3, board, goal))
        proof.offer_path(solved["path"].tobytes(), solved["bound"], solved["backward"])
        assert len(proof.puzzle.replay(proof.best)[0]) == moves
        choices.add((bool(solved["backward"]), solved["views"].tobytes()))
    assert {backward for backward, _ in choices} == {False, True} and len(choices) > 10


def nodes_of_full_pass(plan, board, views):
    board = board.copy()
    board["views"], board["probes"], board["pause_at"] = views, 99, 1
    report = run(Task(plan, board, ENDLESS, np.zeros(1, NODE), stale=True))
    return report.boards["expanded"][0] - 1  # without the root


@pytest.mark.parametrize(("width", "error"), [(20_000, 0), (100, 0.25)])
def test_a_survey_counts_the_nodes_that_each_view_would_leave(width, error):
    plan, board = with_dominoes(8), attempts(Kind(Shape(3, 3), 8), [(8, 6, 7, 2, 5, 4, 3, 0, 1)])  # 31 moves
    board["bound"], views, memory = 29, np.array([0, 1, 2], np.uint8), Survey.allocate(width)
    cells = board["tiles"][0, :9].argsort().astype(np.uint8)
    surveying._End(loading.load(plan, ThreadPool()).guide, cells, views).improve(memory, 29)
    exact = [nodes_of_full_pass(plan, board, [view, 1, 2]) for view in range(len(plan.views))]
    assert memory.sizes[: len(exact)].tolist() == pytest.approx(exact, rel=error)
    assert exact[views[-1]] == pytest.approx(min(exact), rel=error) and min(exact) < max(exact)


def test_a_path_is_read_two_bits_a_move():
    assert directions(bytes([0b11_10_01_00, 0b11_11_11_10]), 5) == [0, 1, 2, 3, 2]
