"""Functions that write to outside objects run natively, and no write is lost."""

import logging

import pytest

import fewest
from fewest.compiler.loading import custody
from support.compiling import define

SIDE = 150


def steps(cell):
    return [(None, near) for near in ((cell[0] + 1, cell[1]), (cell[0], cell[1] + 1)) if max(near) < SIDE]


def solved(moves, **options):
    result = fewest.solve((0, 0), moves, (SIDE - 1, SIDE - 1), engine="native", **options)
    assert (result.cost, result.engine) == (2 * SIDE - 2, "native")
    return result


@pytest.mark.parametrize("workers", [1, 2])
def test_a_counter_and_a_list_agree_with_the_calls_that_were_made(workers, monkeypatch):
    monkeypatch.setattr(custody, "LEAST_SLACK", 10_000)
    calls, visited = 0, []

    def moves(cell):
        nonlocal calls
        calls += 1
        visited.append([*cell])
        return steps(cell)

    result = solved(moves, workers=workers)
    assert result.expanded <= calls == len(visited) < 1.2 * result.expanded
    assert len({*map(tuple, visited)}) >= SIDE * SIDE - 2


def test_a_memo_is_right_and_whole_and_the_next_search_starts_from_it():
    memo, misses = {}, [0]

    def height(cell):
        if cell not in memo:
            misses[0] += 1
            memo[cell] = cell[0] * 3 + cell[1]
        return memo[cell]

    def moves(cell):
        return [step for step in steps(cell) if height(step[1]) > height(cell)]

    for _ in range(2):
        solved(moves)
        assert memo == {(x, y): x * 3 + y for x in range(SIDE) for y in range(SIDE)}
        assert misses == [SIDE * SIDE]


def test_states_may_be_numbered_as_they_are_met():
    cells, numbers = [(0, 0)], {(0, 0): 0}

    def number_of(cell):
        if cell not in numbers:
            numbers[cell] = len(cells)
            cells.append(cell)
        return numbers[cell]

    def moves(number):
        return [(None, number_of(near)) for _, near in steps(cells[number])]

    result = fewest.solve(0, moves, lambda number: cells[number] == (SIDE - 1, SIDE - 1), engine="native")
    assert (result.cost, len(cells)) == (2 * SIDE - 2, SIDE * SIDE)


@pytest.mark.parametrize("options", [{"max_states": 9000}, {"algorithm": "dfs"}])
def test_the_writes_are_there_however_the_search_ends(options):
    expanded = set()

    def moves(cell):
        expanded.add(cell)
        return steps(cell)

    result = fewest.solve((0, 0), moves, (-1, -1), engine="native", **options)
    assert len(expanded) >= result.expanded > 8000


def test_a_census_keeps_its_writes(tmp_path):
    calls = [0]

    def moves(n):
        calls[0] += 1
        return [(None, (2 * n + bit) % 2**19) for bit in (0, 1)]

    census = fewest.census(0, moves, engine="native", scratch=tmp_path)
    assert calls[0] >= len(census) == 2**19


class Spot:
    def __init__(self, number):
        self.number = number


@pytest.mark.parametrize("width", [2, 12])
@pytest.mark.parametrize("has_objects", [False, True])
def test_a_move_that_is_undone_after_its_yield_is_never_left_made(width, has_objects):
    made = [0]

    def numbers(n):
        for stride in range(1, width + 1):
            made[0] += stride
            yield stride, n + made[0]
            made[0] -= stride

    def spots(spot):
        for stride, n in numbers(spot.number):
            yield stride, Spot(n)

    if has_objects:
        result = fewest.solve(Spot(0), spots, Spot(12_000), key=lambda spot: spot.number, engine="native")
    else:
        result = fewest.solve(0, numbers, 12_000, engine="native")
    assert (result.cost, made) == (12_000 // width, [0])


def test_a_memo_may_recurse_deeply():
    memo = {}

    def height(n):
        if n not in memo:
            memo[n] = height(n - 1) + 1 if n else 0
        return memo[n]

    def moves(n):
        yield "on", n + 1 + (height(450 * (n // 1000)) < 0)

    assert fewest.solve(0, moves, 20_000, engine="native").cost == 20_000
    assert memo.items() >= {n: n for n in range(450 * 19 + 1)}.items()


def test_a_callback_sees_the_writes_and_its_own_are_kept():
    stats, reported = {"calls": 0, "reports": 0}, []

    def moves(cell):
        stats["calls"] += 1
        return steps(cell)

    def note(progress):
        stats["reports"] += 1
        reported.append(stats["calls"] >= progress.expanded)

    solved(moves, progress=note)
    assert all(reported)
    assert stats["reports"] == len(reported) > 0


def test_a_part_of_a_table_is_changed_where_it_is():
    rows = [[0] * SIDE for _ in range(SIDE)]
    last_row = rows[-1]

    def moves(cell):
        (rows[cell[0]] if cell[1] else [0])[cell[1]] = 1
        return steps(cell)

    solved(moves)
    assert rows[-1] is last_row
    assert sum(last_row) >= SIDE - 2


def test_what_is_written_under_one_name_is_never_read_stale_under_another():
    rows = [[0], [0]]
    first = rows[0]

    def moves(n):
        rows[n % 2][0] = n
        yield "on", first[0] + 1 if n % 2 == 0 else n + 1

    assert fewest.solve(0, moves, 100_000).cost == 100_000


BOARD = """
import collections, dataclasses, operator, types
import numpy as np
@dataclasses.dataclass
class Board:
    mark: int = 0
    turn = 0
board, rows, marks, data = Board(), [[0], [0]], {{0: 0}}, bytearray(1)
row, view, values, array = rows[0], types.MappingProxyType(marks), marks.values(), np.frombuffer(data, np.uint8)
shelf = collections.OrderedDict(row=row)
def moves(n):
    {0} = n // 3000
    seen = int({1})
    {0} = 0
    if seen < 2:
        yield "on", n + 1
"""


@pytest.mark.parametrize(
    ("place", "reading"),
    [
        ("row[0]", "np.sum(rows)"),
        ("row[0]", "2 * ('2' in str(shelf))"),
        ("marks[0]", "view[0]"),
        ("marks[0]", "sum(values)"),
        ("data[0]", "array[0]"),
        ("board.mark", "dataclasses.astuple(board)[0]"),
        ("board.mark", "operator.attrgetter('mark')(board)"),
        ("board.__dict__['mark']", "board.mark"),
        ("Board.turn", "getattr(board, 'turn')"),
    ],
)
def test_python_is_never_asked_about_an_object_whose_copy_has_changed(place, reading):
    moves = define(BOARD.format(place, reading))["moves"]
    try:
        assert len(fewest.explore(0, moves, engine="native", max_states=9000)) == 6001
    except fewest.CompileError as refusal:
        assert "also read by way of another object" in str(refusal)


def test_logging_that_is_off_costs_nothing_and_logging_that_is_on_is_done(caplog):
    logger = logging.getLogger("a search")

    def moves(cell):
        logger.debug("at %s", cell)
        logging.getLogger("a search").info(f"at {cell!r:>20}")
        if cell == (100, 120):
            logger.warning("nearly there")
        return steps(cell)

    solved(moves)
    assert {*caplog.messages} == {"nearly there"}
    with caplog.at_level(logging.DEBUG), pytest.raises(fewest.CompileError, match=r"line \d+: this is logged"):
        solved(moves)


def test_a_change_to_a_constant_that_is_chosen_at_run_time_is_left_to_python():
    def moves(n):
        if n == 5000:
            logs[n % 2].append(n)
        yield "on", n + 1

    logs = [[0], [1]]
    result = fewest.solve(0, moves, 6000)
    assert (result.cost, logs[0][1]) == (6000, 5000)
