import pickle
from itertools import product
from math import inf
from random import Random

import numpy as np
import pytest

import fewest
from fewest.search.tabulating.numbering import Diagram, edges_of
from support.permuting import distances

GOAL = (1, 2, 3, 4, 5, 6, 7, 0)
BESIDE = [[at ^ 4, *(to for to in (at - 1, at + 1) if to // 4 == at // 4)] for at in range(8)]


@pytest.fixture(autouse=True)
def _every_table_is_large(monkeypatch, tmp_path):
    monkeypatch.setenv("FEWEST_CACHE", str(tmp_path))
    monkeypatch.setattr("fewest.search.tabulating.collecting.FEWEST_PATTERNS", 5)
    monkeypatch.setattr("fewest.search.handover.PATIENCE_SECONDS", 0)


def slide(board):
    blank = board.index(0)
    for to in BESIDE[blank]:
        after = [*board]
        after[blank], after[to] = after[to], 0
        yield to, tuple(after)


def relabelled(board):
    return tuple([tile if tile < 3 else None for tile in board])


def cells(board):
    return board.index(0), board.index(1), board.index(2)


def rows_and_columns(board):
    return tuple([divmod(cell, 4) for cell in cells(board)])


def spelt(board):
    return "".join("_ab....."[tile] for tile in board)


def ragged(board):
    return board.index(0), (("cell", board.index(1)), board.index(2))


def two_lines(board):
    return spelt(board)[:4], spelt(board)[4:]


def alike(board):
    return tuple([min(tile, 1 + tile // 4) for tile in board])


def growing(board):
    return cells(board) + (None,) * (board.index(1) == 7)


def true_table(abstract):
    table = {}
    for board, distance in sorted(distances(GOAL, slide).items(), key=lambda pair: -pair[1]):
        table[abstract(board)] = distance
    return table


@pytest.mark.parametrize("abstract", [relabelled, cells, spelt, rows_and_columns, ragged, two_lines, alike])
def test_a_large_table_has_a_byte_for_each_pattern_and_compiles(abstract):
    heuristic, true = pickle.loads(pickle.dumps(fewest.pattern_heuristic(GOAL, slide, abstract))), true_table(abstract)
    assert (heuristic.table, len(heuristic._distances.entries)) == (true, len(true))
    assert fewest.pattern_heuristic(GOAL, slide, abstract).table == true
    assert (heuristic.table.get("other"), heuristic.beyond) == (None, inf)
    start = (7, 3, 1, 0, 6, 2, 4, 5)
    result = fewest.solve(start, slide, GOAL, heuristic=heuristic, engine="native")
    assert (result.cost, result.optimal) == (distances(GOAL, slide).get(start), True)


@pytest.mark.parametrize("seed", range(10))
def test_a_diagram_ranks_any_rows_in_sorted_order_and_no_others(seed):
    every = [*product(range(3), repeat=1 + seed // 2)]
    rows = sorted(Random(seed).sample(every, 1 + len(every) * seed // 12))
    diagram = Diagram([0, 1, 2], edges_of([*np.array(rows, np.uint8).T], 3, 1000), len(rows))
    assert [*map(diagram.rank, every)] == [rows.index(row) if row in rows else -1 for row in every]
    assert [tuple(diagram.items(rank)) for rank in range(len(rows))] == rows


def test_patterns_that_stop_fitting_go_back_to_a_dict():
    assert fewest.pattern_heuristic(GOAL, slide, growing).table == true_table(growing)


def test_the_table_is_read_only():
    with pytest.raises(TypeError):
        fewest.pattern_heuristic(GOAL, slide, lambda board: board.index(0)).table[0] = 0


def test_a_table_is_found_on_disk_until_what_its_functions_read_is_changed(monkeypatch):
    built, found = (fewest.pattern_heuristic(GOAL, slide, cells) for _ in range(2))
    assert (built.expanded, found.expanded, found.table) == (336, 0, built.table)
    monkeypatch.setitem(globals(), "BESIDE", [[*each, 7 - at] for at, each in enumerate(BESIDE)])
    assert fewest.pattern_heuristic(GOAL, slide, cells).table == true_table(cells) != built.table


def test_states_may_be_lists_with_a_key_and_steps_may_have_another_order(engine):
    def boards(board):
        return [[*after] for _, after in slide(board)]

    heuristic = fewest.pattern_heuristic([*GOAL], boards, cells, key=tuple, yields="state", engine=engine, workers=2)
    assert heuristic.table == true_table(cells)


def test_compiled_code_reads_each_search_s_own_table_of_bytes_in_place():
    def cheapest(prices, engine):
        def moves(at):
            return [(step, at + step, prices[-at * step]) for step in (1, 2)]

        return fewest.solve(0, moves, 400, engine=engine).cost

    for prices in (Random(seed).randbytes(2000 + seed) for seed in range(2)):
        assert cheapest(prices, "native") == cheapest(prices, "python")
    with pytest.raises(IndexError):
        cheapest(bytes([1] * 300), "native")
