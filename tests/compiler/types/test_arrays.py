"""NumPy in a move gives in machine code what it gives in Python, down to the classes and the last bit."""

import itertools

import numpy as np
import pytest

import fewest
from support.compiling import Tripped, assert_same_as_python, define

NAMES = define("""
import copy, enum
import numpy as np
Cell = enum.IntEnum("Cell", "WALL DOOR")
GRID = np.arange(12).reshape(3, 4) * 7 % 5
HEIGHTS = np.sin(np.arange(12.0)).reshape(3, 4)
BYTES = np.array([3, 100, 7, 0], np.uint8)
COUNTS = np.array([3, 100, 7, 0], np.uint64)
WAVES = np.sin(np.arange(60.0)).reshape(5, 12)
DELAYS = [np.timedelta64(n, "ns") for n in range(4)]
STEPS = {"up": np.array([0, 1]), "left": np.array([-1, 0])}
""")
PAIRS = [*itertools.product(range(-2, 4), range(-1, 3))]


def function_for(body):
    lines = ["a, b = state", "m = np.array([[a, b, 2], [0, 5, a * b]])", *body.splitlines()]
    return define("def function(state):\n" + "".join(f"    {line}\n" for line in lines), **NAMES)["function"]


@pytest.mark.parametrize(
    "expression",
    [
        "np.hypot(a, b), np.exp(HEIGHTS[b, a]), np.abs(a), np.abs(a / 3), np.sqrt(abs(a)), np.arctan2(a, b)",
        "np.sign(a), np.maximum(a, b), np.minimum(a, 0.5), np.floor(a / 2), np.deg2rad(a), HEIGHTS[b, a] ** 2",
        "-GRID[b, a], abs(HEIGHTS[b, a]), round(HEIGHTS[b, a] * 9), int(HEIGHTS[b, a] * 9), GRID[b, a].item()",
        "(GRID[b, a] > 1) & (a > 0), ~(GRID[b, a] > 1), (GRID[b, a] > 1) + 1, np.int8(a), np.float64(b)",
        "COUNTS[a] + GRID[1, b], COUNTS[a] // GRID[1, 0], BYTES[a] == -1, np.int8(a) << 2, 2 ** GRID[b, a]",
        "GRID[b, a] == Cell.WALL, m != Cell.DOOR, GRID[b, a] in (Cell.WALL, Cell.DOOR)",
        "m.shape, m.size, m.ndim, len(m), m[b], m[b, a], m[:, a], m[::-1, a:], GRID[b:, 1::2], m[b][a]",
        "m + a, 2.5 * m, m - m[0], m // 2, -m, abs(m), m**2, m == a, BYTES + abs(a), (m > 0) & (m < 3)",
        "m[[0, b]], m[[0, 1], [a, b]], m[b, [0, a]], m[m > a], GRID.ravel()[m], GRID[tuple(m[0, :2])]",
        "[*np.ndenumerate(np.frombuffer(m.tobytes(), int).reshape(3, 2))], GRID[m[1, 0] if a else 2, b]",
        "np.roll(m, a), np.roll(m, a, axis=b), np.roll(m[0], b)",
        "m.T, np.flip(m), np.flip(m, b), np.fliplr(m), np.flipud(m), np.rot90(m, a)",
        "m.reshape(3, 2), m.reshape(-1), m.T.ravel(), m.flatten(), m.astype(None), m.tolist(), m.T.tobytes()",
        "np.argwhere(m == a), np.where(m == 0), np.where(m > a, m, 0.5), np.count_nonzero(m), a in m",
        "m.sum(), np.sum(m != GRID[:2, :3]), m.min(), np.max(m), m.argmin(), np.argmax(m), m.any(), (m >= 0).all()",
        "m.sum(axis=b), m.min(0), np.argmax(m, axis=-1), (m == a).any(axis=1), np.count_nonzero(m, axis=0)",
        "np.linalg.norm(np.array((a, b)) - np.array((4, 3))), np.array_equal(m[0], [a, 1, 2]), np.array_equal(m, m[0])",
        "np.zeros((2, abs(a)), dtype=int), np.ones(3), np.full((1, 2), b), np.zeros_like(m), np.array([a, 0.5])",
        "np.concatenate((m[0], m[1, a:])), [tuple(m[0, :2] + step) for step in STEPS.values()], [*map(tuple, m)]",
    ],
)
def test_an_expression_gives_what_numpy_gives_without_calling_it(expression):
    assert_same_as_python(function_for(f"return {expression}"), PAIRS)


@pytest.mark.parametrize(
    "statements",
    [
        "row = m[0]\nrow[a] = 9\nm[b, 0], m[0, a] = m[0, a], m[b, 0]\nm[1] = a / 2",
        "m[b] = np.roll(m[b], 1)\nm[:, a] = m[::-1, a]\nm[0, 1:] = m[0, :2]",
        "m[[0, 1]] = m[[1, 0]]\nm[:, [0, 1]] = m[:, [b, 0]]\nm[m == a] = 7\nm[0, [a, b]] = [8, 9]",
        "row = m[1]\nrow += a\nm *= 2\nm.reshape(6)[b] = 1\ncopy.deepcopy(m)[0] = 3\nm.copy().fill(4)",
        "try:\n    m[a, b] = 1\nexcept IndexError:\n    m[0] = -1",
    ],
)
def test_a_change_shows_in_every_view_and_in_no_copy(statements):
    assert_same_as_python(function_for(f"{statements}\nreturn m"), PAIRS)


@pytest.mark.parametrize(
    "statements",
    [
        "m[None, b] = 3\nm[0] = np.cumsum(m[1])\nreturn m, np.unique(m), (m / 3).sum(axis=b)",
        "return WAVES.T[:, a:].sum(), np.dot((WAVES * a)[:, 0], WAVES[:, 1]), m.T.ravel(order='K'), DELAYS[a]",
        "return np.linalg.norm(HEIGHTS[b] * a), (HEIGHTS * a).sum(), (m * -0.0).max(), np.int64(a) * [1]",
    ],
)
def test_what_has_no_translation_calls_numpy(statements):
    assert_same_as_python(function_for(statements), PAIRS, may_call_python=True)


@pytest.mark.parametrize(
    "statements",
    [
        "return BYTES * (a + 2)",
        "m[:, 1] = m[0, :2]\nreturn m",
        "return (WAVES.T * a).sum(), np.mean([WAVES.T * b])",
        "return m[np.where(m > 9)[0], 3 * a]",
        "return m // a, np.sqrt(b)",
        "turned = np.copy(m.T)\nturned.ravel()[1] = 99\nreturn turned",
    ],
)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_where_numpy_wraps_warns_or_may_copy_it_trips(statements):
    outcomes = assert_same_as_python(function_for(statements), PAIRS, may_trip=True, may_call_python=True)
    assert any(isinstance(outcome, Tripped) for outcome in outcomes)


@pytest.mark.parametrize("statements", ["return np.shares_memory(m, m[0])", "np.asarray(m, np.longlong)[0] = 7"])
def test_what_numpy_would_answer_for_a_copy_is_refused(statements):
    if np.dtype(np.longlong).type is np.int_ and "longlong" in statements:
        pytest.skip("they are one class here")
    with pytest.raises(fewest.CompileError):
        assert_same_as_python(function_for(statements), PAIRS)


def test_a_table_of_arrays_compiles_beside_a_counter():
    steps, calls = {"up": np.array([0, 1]), "right": np.array([1, 0])}, [0]

    def moves(cell):
        calls[0] += 1
        return [(name, tuple((cell + step).tolist())) for name, step in steps.items()]

    result = fewest.solve((0, 0), moves, (20, 30), engine="native")
    assert (result.cost, result.engine) == (50, "native")


def test_an_array_is_packed_with_its_shape_and_class():
    states = [(np.arange(n, dtype=np.int8), np.eye(n, 2).T > 0, np.array([n / 3])) for n in range(4)]
    function = define("def same(state): return state")["same"]
    assert_same_as_python(function, states, key=define("key = lambda state: len(state[0])")["key"])
