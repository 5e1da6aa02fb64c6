"""Operators, comparisons, attributes, subscripts and f-strings."""

import ast
import operator
from typing import Any

from fewest.compiler.core import order
from fewest.compiler.core.builder import Builder
from fewest.compiler.core.flow import branch
from fewest.compiler.core.unions import options_of
from fewest.compiler.core.values import NONE, Value
from fewest.compiler.frontend.attributes import get_attribute
from fewest.compiler.frontend.scopes import Scope
from fewest.compiler.frontend.syntax import labels
from fewest.compiler.frontend.syntax.displays import source_of, tuple_display
from fewest.compiler.frontend.syntax.evaluation import evaluate, evaluates, operands
from fewest.compiler.prelude import formatting, operators
from fewest.compiler.types.numeric.integers import negation
from fewest.compiler.types.protocols import binary, identical, truth
from fewest.compiler.types.sequences.ranges import new_slice

OPERATORS: dict[type, Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.MatMult: operator.matmul,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
}


@evaluates(ast.Compare)
def _comparison(b: Builder, scope: Scope, node: ast.Compare) -> Value:
    def from_link(position: int, left: Value) -> Value:
        op, operand = type(node.ops[position]), node.comparators[position]
        right = source_of(b, scope, operand) if op in (ast.In, ast.NotIn) else evaluate(b, scope, operand)
        b.node = operand
        if op in OPERATORS:
            result = binary(b, OPERATORS[op], left, right)
        else:
            result = identical(b, left, right) if op in (ast.Is, ast.IsNot) else operators.contains(b, right, left)
            result = negation(b, result) if op in (ast.IsNot, ast.NotIn) else result
        if position == len(node.ops) - 1:
            return result
        return branch(b, truth(b, result), lambda: from_link(position + 1, right), lambda: result)

    return from_link(0, evaluate(b, scope, node.left))


@evaluates(ast.BinOp)
def _binary(b: Builder, scope: Scope, node: ast.BinOp) -> Value:
    op = OPERATORS[type(node.op)]
    if op is operator.add and isinstance(node.left, ast.BinOp) and isinstance(node.left.op, ast.Add):
        return _sum(b, scope, node)
    left = evaluate(b, scope, node.left)
    if isinstance(node.right, ast.Set) and op in (operator.sub, operator.or_) and left.cls in (set, frozenset):
        method = left.cls.difference if op is operator.sub else left.cls.union  # spares making the set
        return b.run(method, left, tuple_display(b, scope, node.right))
    (right,) = operands(b, scope, [node.right], node)
    return _combined(b, node, op, left, right)


def _combined(b: Builder, node: ast.AST, op: Any, left: Value, right: Value) -> Value:
    if labels.may_skip(b, node) and any(labels.is_skipped(each) or each.cls is str for each in (left, right)):
        return labels.skipped(node, (left, right))
    if hasattr(node, "must_commute") and not all(map(_commutes, (left, right))):
        order.mind_turns(b)
    return binary(b, op, left, right)


def _commutes(value: Value) -> bool:
    return all(option.cls in (int, bool, float, set, frozenset) for option in options_of(value.type))


def _sum(b: Builder, scope: Scope, node: ast.BinOp) -> Value:
    """A chain of `+`. Strings and tuples, which cannot change meanwhile, are joined in one go."""
    chain: list[Any] = [node]
    while isinstance(chain[-1].left, ast.BinOp) and isinstance(chain[-1].left.op, ast.Add):
        chain.append(chain[-1].left)
    pieces = [evaluate(b, scope, chain[-1].left)]
    for link in reversed(chain):
        pieces += operands(b, scope, [link.right], link)
        if labels.may_skip(b, link) or not pieces[0].cls is pieces[-1].cls in (str, tuple):
            left = operators.joined(b, pieces[:-1])
            pieces = [_combined(b, link, operator.add, left, pieces[-1])]
    return operators.joined(b, pieces)


@evaluates(ast.UnaryOp)
def _unary(b: Builder, scope: Scope, node: ast.UnaryOp) -> Value:
    (operand,) = operands(b, scope, [node.operand], node)
    return negation(b, truth(b, operand)) if isinstance(node.op, ast.Not) else b.run(OPERATORS[type(node.op)], operand)


@evaluates(ast.Attribute)
def _attribute(b: Builder, scope: Scope, node: ast.Attribute) -> Value:
    return get_attribute(b, operands(b, scope, [node.value], node)[0], scope.mangled(node.attr))


@evaluates(ast.Subscript)
def _subscript(b: Builder, scope: Scope, node: ast.Subscript) -> Value:
    return operators.get_item(b, *operands(b, scope, [node.value, node.slice], node))


@evaluates(ast.Slice)
def _slice(b: Builder, scope: Scope, node: ast.Slice) -> Value:
    return new_slice(b, *[evaluate(b, scope, part) if part else NONE for part in (node.lower, node.upper, node.step)])


@evaluates(ast.JoinedStr)
def _text(b: Builder, scope: Scope, node: ast.JoinedStr) -> Value:
    if labels.may_skip(b, node):
        fields = [part.value for part in node.values if isinstance(part, ast.FormattedValue)]
        return labels.skipped(node, operands(b, scope, fields, node))
    return formatting.text_of(b, operands(b, scope, node.values, node))


@evaluates(ast.FormattedValue)
def _field(b: Builder, scope: Scope, node: ast.FormattedValue) -> Value:
    value, spec = operands(b, scope, [node.value, node.format_spec or ast.Constant("")], node)
    return formatting.field(b, value, "" if node.conversion < 0 else chr(node.conversion), spec)
