"""Skips the making of labels. A search stores none: Python names the moves of the solution afterwards."""

import ast
from collections.abc import Iterable
from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.values import Type, Value
from fewest.compiler.types.objects import ObjectType

PLAIN_CALLS = ("str", "repr", "len", "abs", "chr")


class Needed(Exception):
    """These expressions only looked like labels. The problem must be translated afresh, with them."""

    def __init__(self, nodes: frozenset[ast.AST]) -> None:
        super().__init__()
        self.nodes = nodes


class SkippedType(Type):
    """It may be stored and passed around. Any operation on it begins by asking for its class."""

    absorbs = 2

    def __init__(self, nodes: frozenset[ast.AST]) -> None:
        super().__init__(nodes)
        self.nodes = nodes

    @property
    def cls(self) -> Any:
        raise Needed(self.nodes)

    def join(self, b: Builder, other: Any) -> Type:
        return SkippedType(self.nodes | other.nodes)

    def accepts(self, other: Type) -> bool:
        return isinstance(other, SkippedType)

    def convert(self, b: Builder, value: Value) -> Value:
        return Value(self)


def may_skip(b: Builder, node: ast.AST) -> bool:
    """Within `try`, making a label may decide what happens next."""
    return getattr(node, "is_label", False) and node not in b.unit.needed and not b.frame.handlers


def is_skipped(value: Value) -> bool:
    return isinstance(value.type, SkippedType)


def skipped(node: ast.AST, operands: Iterable[Value]) -> Value:
    inner = (operand.type.nodes for operand in operands if isinstance(operand.type, SkippedType))
    return Value(SkippedType(frozenset({node}).union(*inner)))


def is_harmless(node: ast.AST, value: Value) -> bool:
    """Whether it makes no difference that this argument is never consumed."""
    if value.type.is_storable:
        return True
    sources = getattr(value.type, "sources", ())
    reads_an_iterator = any(isinstance(source, ObjectType) or not source.is_storable for source in sources)
    return (
        isinstance(node, ast.GeneratorExp)
        and not reads_an_iterator
        and not any(map(_may_change_something, ast.walk(node)))
    )


def _may_change_something(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return not (isinstance(node.func, ast.Name) and node.func.id in PLAIN_CALLS)
    return isinstance(node, ast.NamedExpr)
