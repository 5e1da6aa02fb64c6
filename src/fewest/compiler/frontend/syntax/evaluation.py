"""Evaluates an expression, by the function that is registered for its kind of syntax."""

import ast
from collections.abc import Callable, Sequence
from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.values import Unsupported, Value, const
from fewest.compiler.frontend.scopes import Scope

EVALUATORS: dict[type, Callable[[Builder, Scope, Any], Value]] = {
    ast.Constant: lambda b, scope, node: const(node.value),
    ast.Name: lambda b, scope, node: scope.load(b, node.id),
}


def evaluates(*kinds: type) -> Callable[[Any], Any]:
    def register(evaluator: Any) -> Any:
        EVALUATORS.update(dict.fromkeys(kinds, evaluator))
        return evaluator

    return register


def evaluate(b: Builder, scope: Scope, node: Any) -> Value:
    return EVALUATORS.get(type(node), _unknown)(b, scope, node)


def _unknown(b: Builder, scope: Scope, node: ast.AST) -> Value:
    raise Unsupported(f"`{ast.unparse(node)}` does not compile", "write it as a loop")


def operands(b: Builder, scope: Scope, nodes: Sequence[ast.expr], node: ast.AST) -> list[Value]:
    """Evaluate them, and then turn to the node that they belong to."""
    values = [evaluate(b, scope, each) for each in nodes]
    b.node = node
    return values
