"""Tuples, lists, sets and dicts that are written out."""

import ast
from collections.abc import Sequence
from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.values import Value, const, is_const
from fewest.compiler.frontend.calling.folding import UNCHANGING
from fewest.compiler.frontend.scopes import Scope
from fewest.compiler.frontend.syntax.evaluation import evaluate, evaluates, operands
from fewest.compiler.prelude import operators
from fewest.compiler.types.sequences import shuffled, spans
from fewest.compiler.types.sequences.tuples import MOST_ITEMS, TupleType, tuple_of


def starred_items(b: Builder, scope: Scope, nodes: Sequence[ast.expr], node: ast.AST) -> Value:
    """A tuple of the items, which may be starred."""
    pieces: list[list[Value] | Value] = [[]]
    for each in nodes:
        value = evaluate(b, scope, each.value if isinstance(each, ast.Starred) else each)
        b.node = each
        items = spread(b, value) if isinstance(each, ast.Starred) else [value]
        if isinstance(items, list) and isinstance(pieces[-1], list):
            pieces[-1] += items
        else:
            pieces.append(items)
    b.node = node
    rows = [_constant_if_possible(b, piece) if isinstance(piece, list) else piece for piece in pieces]
    return rows[0] if len(rows) == 1 else shuffled.joined(b, rows)


def _constant_if_possible(b: Builder, items: list[Value]) -> Value:
    if not all(map(is_const, items)):
        return tuple_of(items)
    return const(b.unit.remember((tuple, *items), lambda: tuple(item.handle for item in items)))


def spread(b: Builder, value: Value) -> list[Value] | Value:
    """The items of an iterable if they are few and their number is known, and otherwise a span of them."""
    if not spans.is_row(b, value):
        value = shuffled.gathered(b, value)
    if is_const(value) and len(value.handle) <= MOST_ITEMS:
        return [*map(const, value.obj)]
    row: Any = spans.sequence(b, value)
    if row.type.size is not None and not row.type.is_marked and (row.type.size <= 8 or isinstance(row.type, TupleType)):
        return [spans.item_at(b, row, str(position)) for position in range(row.type.size)]
    return shuffled.joined(b, [row]) if row.type.is_mutable or row.cls is not tuple else row


@evaluates(ast.Tuple)
def tuple_display(b: Builder, scope: Scope, node: Any) -> Value:
    return starred_items(b, scope, node.elts, node)


def source_of(b: Builder, scope: Scope, node: ast.expr) -> Value:
    """Something to loop over or to search. A list that is written out need not be made."""
    return tuple_display(b, scope, node) if isinstance(node, ast.List) else evaluate(b, scope, node)


@evaluates(ast.List, ast.Set)
def _display(b: Builder, scope: Scope, node: ast.List | ast.Set) -> Value:
    cls, items = list if isinstance(node, ast.List) else set, tuple_display(b, scope, node)
    if cls is list and getattr(node, "is_read_only", False) and not items.type.is_storable:
        return items  # a tuple can hold inner functions
    return _shared(b, node, cls, items) or (b.run(cls, items) if node.elts else b.run(cls))


def _shared(b: Builder, node: Any, cls: type, items: Value) -> Value | None:
    """One constant serves for every call, if it is only read."""
    if not (getattr(node, "is_read_only", False) and is_const(items) and _is_unchanging(items.handle)):
        return None
    return const(b.unit.remember((cls, items.type), lambda: cls(items.obj)))


def _is_unchanging(obj: Any) -> bool:
    return all(map(_is_unchanging, obj)) if isinstance(obj, tuple) else isinstance(obj, UNCHANGING) or callable(obj)


@evaluates(ast.Dict)
def _dict(b: Builder, scope: Scope, node: ast.Dict) -> Value:
    if len(keys := [key for key in node.keys if key]) == len(node.keys):
        pairs = [
            _constant_if_possible(b, operands(b, scope, pair, node)) for pair in zip(keys, node.values, strict=True)
        ]
        items = _constant_if_possible(b, pairs)
        return _shared(b, node, dict, items) or b.run(dict, items)
    made = b.run(dict)
    for key, value in zip(node.keys, node.values, strict=True):
        entry = operands(b, scope, [key, value] if key else [value], value)
        b.run(dict.__setitem__ if key else operators.merge_mapping, made, *entry)
    return made
