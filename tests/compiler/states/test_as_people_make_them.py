"""Nodes, trees, mutable states and the like give the same search compiled as interpreted."""

import copy
from dataclasses import dataclass
from fractions import Fraction
from functools import singledispatch
from itertools import chain, combinations

import numpy as np
import pytest

import fewest

FIELDS = ("status", "moves", "cost", "expanded", "generated", "stored")
SCRAMBLED, SORTED = (3, 0, 4, 1, 5, 2), (0, 1, 2, 3, 4, 5)


def assert_alike(start, moves, goal, fields=FIELDS, **options):
    native, python = (fewest.solve(start, moves, goal, engine=engine, **options) for engine in ("native", "python"))
    assert (native.engine, native.engine_reason) == ("native", "")
    assert [getattr(native, name) for name in fields] == [getattr(python, name) for name in fields]
    return native


def swaps(items):
    for n in range(len(items) - 1):
        yield n, (*items[:n], items[n + 1], items[n], *items[n + 2 :])


class Node:
    def __init__(self, items, parent=None, action=None):
        self.rows, self.parent, self.action = [[*items[:3]], [*items[3:]]], parent, action
        self.depth = self.parent.depth + 1 if parent else 0
        self.h = None

    def __eq__(self, other):
        return self.rows == other.rows

    def __hash__(self):
        return hash(str(self.rows))

    def children(self):
        return [(n, Node(items, self, n)) for n, items in swaps(self.rows[0] + self.rows[1])]

    def estimate(self):
        if self.h is None:
            self.h = sum(item != place for place, item in enumerate(self.rows[0] + self.rows[1])) // 2
        return self.h


def test_a_node_with_a_parent_and_a_lazy_estimate_compiles_and_its_path_has_real_parents():
    result = assert_alike(Node(SCRAMBLED), Node.children, Node(SORTED), heuristic=Node.estimate)
    assert result.states[-1].parent.parent is result.states[-3]


@pytest.mark.parametrize("generations", [1, 3])
def test_moves_may_look_at_the_ancestors_of_a_node(generations):
    def moves(node):
        ancestor = node
        for _ in range(generations):
            ancestor = ancestor.parent or ancestor
        return [(n, child) for n, child in node.children() if child != ancestor]

    assert_alike(Node(SCRAMBLED), moves, Node(SORTED))


class Parent(Node):
    def __init__(self, *args):
        super().__init__(*args)
        self.offspring, self.rows = [], copy.deepcopy(self.rows)

    def children(self):
        for n, items in swaps(self.rows[0] + self.rows[1]):
            self.offspring.append(Parent(items, self, n))
            yield n, self.offspring[-1]


def test_a_node_may_note_its_children():
    assert_alike(Parent(SCRAMBLED), Parent.children, Parent(SORTED))


def test_a_change_to_what_a_state_is_known_by_is_no_note():
    def moves(node):
        if node.depth == 7:
            node.rows = [[], []]
        return node.children()

    with pytest.raises((fewest.CompileError, fewest.InputError), match="change"):
        fewest.solve(Node(tuple(range(8, 0, -1))), moves, Node(SORTED), engine="native")


def test_an_explored_space_gives_back_nodes_with_their_parents():
    space = fewest.explore(Node(SORTED), Node.children)
    assert all(node.parent.depth == node.depth - 1 for node in space if node.depth)
    with pytest.raises(fewest.CompileError, match="links to"):
        fewest.explore(Node(SORTED), Node.children, engine="native")


class Piece:
    def __init__(self, place):
        self.place = place


class Board:
    def __init__(self, pieces):
        self.pieces = set(pieces)

    def __str__(self):
        return repr(sorted(piece.place for piece in self.pieces))

    def moves(self):
        for moved in self.pieces:
            for step in (1, 2):
                if moved.place + step < 9:
                    yield None, Board(Piece(piece.place + step * (piece is moved)) for piece in self.pieces)


def test_plain_objects_in_a_set_are_told_apart_by_identity():
    start = Board(map(Piece, (0, 0, 3)))
    assert_alike(start, Board.moves, lambda board: str(board) == "[8, 8, 8]", ("cost", "stored"), key=str)


def ring(size):
    pieces = [*map(Piece, range(size))]
    for piece in pieces:
        piece.next = [(step, pieces[(piece.place + step) % size]) for step in (1, 7)]
    return pieces[0], lambda piece: piece.next, lambda piece: piece.place == size - 10


@pytest.mark.parametrize("size", [30, 3000])
def test_the_nodes_of_a_graph_that_is_there_already_stay_themselves_under_a_key(size):
    assert_alike(*ring(size), key=lambda piece: piece.place)


def test_a_large_graph_of_objects_is_refused_before_it_is_described():
    with pytest.raises(fewest.CompileError, match="large graph of Piece"):
        fewest.solve(*ring(20_000), engine="native")


def swapped_copies(state):
    for n in range(5):
        child = copy.deepcopy(state)
        child[n], child[n + 1] = state[n + 1], state[n]
        yield n, child


@pytest.mark.parametrize(
    ("make", "key"),
    [
        (list, tuple),
        (lambda items: dict(enumerate(items)), str),
        (np.array, np.ndarray.tobytes),
        (lambda items: np.array([[item, 0.5] for item in items]), lambda array: tuple(array.flatten())),
    ],
)
def test_with_a_key_a_state_may_be_unhashable(make, key):
    assert_alike(make(SCRAMBLED), swapped_copies, make(SORTED), key=key)


def test_with_a_key_a_state_may_be_a_set():
    def moves(lit):
        return [(n, lit ^ {n, n + 1}) for n in range(7)]

    assert_alike({0}, moves, {7, 3, 4}, key=frozenset)


class Record:
    def __init__(self, left, right):
        self.left, self.right = left, right

    def __eq__(self, other):
        return self.__dict__ == other.__dict__

    def __hash__(self):
        return hash(tuple(vars(self).items()))

    def moves(self):
        for name, size in (("left", 7), ("right", 11)):
            twin = Record.__new__(Record)
            twin.__dict__.update(self.__dict__)
            twin.__dict__[name] = (self.left + self.right) % size
            yield name, twin


def test_objects_may_be_compared_and_copied_by_their_dicts():
    assert_alike(Record(1, 0), Record.moves, Record(3, 9))


@dataclass(frozen=True)
class Sum:
    left: object
    right: object


@singledispatch
def regroupings(leaf):
    return ()


@regroupings.register
def _(tree: Sum):
    match tree:
        case Sum(Sum(a, b), c):
            yield "turn", Sum(a, Sum(b, c))
        case Sum(Fraction() as a, Fraction() as b):
            yield "add", a + b
    yield "swap", Sum(tree.right, tree.left)
    yield from ((why, Sum(left, tree.right)) for why, left in regroupings(tree.left))
    yield from ((why, Sum(tree.left, right)) for why, right in regroupings(tree.right))


def test_a_state_may_be_a_tree_of_objects():
    start = Sum(Sum(Fraction(1, 2), "x"), Sum("y", Fraction(1, 3)))
    assert_alike(start, regroupings, Sum("y", Sum("x", Fraction(5, 6))))


def turns(tree):
    if not isinstance(tree, (tuple, list)):
        return []
    kind, (left, right) = type(tree), tree
    children = [kind((right, left))]
    if isinstance(left, kind):
        children.append(kind((left[0], kind((left[1], right)))))
    return children + [kind((each, right)) for each in turns(left)] + [kind((left, each)) for each in turns(right)]


@pytest.mark.parametrize(
    ("start", "goal", "key"),
    [(((((1, 2), 3), "x"), 5), (3, (1, (5, (2, "x")))), None), ([[[[1, 2], 3], 4], 5], [3, [1, [5, [2, 4]]]], repr)],
)
def test_a_state_may_be_a_tree_of_tuples_or_lists(start, goal, key):
    assert_alike(start, lambda tree: [(None, child) for child in turns(tree)], goal, key=key)


class Row:
    def __init__(self, cells):
        self.cells = cells

    def __eq__(self, other):
        return self.cells == other.cells

    def __hash__(self):
        return hash(sum(cell << 70 * place for place, cell in enumerate(self.cells)))


def test_a_hash_may_be_made_from_a_wide_integer():
    assert_alike(Row(SCRAMBLED), lambda row: [(n, Row(cells)) for n, cells in swaps(row.cells)], Row(SORTED))


def test_iterators_may_be_kept_until_they_are_chained():
    def moves(left):
        for taken in chain(*(combinations(left, count) for count in (1, 2))):
            yield taken, tuple(item for item in left if item not in taken)

    assert_alike(SORTED, moves, ())
