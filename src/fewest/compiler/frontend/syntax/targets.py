"""Assignment to names, attributes, subscripts and tuples of them."""

import ast

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.flow import dispatch
from fewest.compiler.core.values import Value
from fewest.compiler.frontend.attributes import set_attribute
from fewest.compiler.frontend.scopes import Scope
from fewest.compiler.frontend.syntax.evaluation import evaluate, evaluates, operands
from fewest.compiler.prelude import operators
from fewest.compiler.types.sequences.tuples import items_of, tuple_of


def assign(b: Builder, scope: Scope, target: ast.expr, value: Value) -> None:
    if type(target) is ast.Name:
        scope.store(b, target.id, value)
    elif isinstance(target, ast.Attribute):
        set_attribute(b, operands(b, scope, [target.value], target)[0], scope.mangled(target.attr), value)
    elif isinstance(target, ast.Subscript):
        operators.set_item(b, *operands(b, scope, [target.value, target.slice], target), value)
    else:
        assert isinstance(target, (ast.Tuple, ast.List))
        b.node = target
        star = next((n for n, part in enumerate(target.elts) if isinstance(part, ast.Starred)), None)
        items = dispatch(b, value, lambda option: tuple_of(operators.unpacked(b, option, len(target.elts), star)))
        for part, item in zip(target.elts, items_of(items), strict=True):
            assign(b, scope, part.value if isinstance(part, ast.Starred) else part, item)


@evaluates(ast.NamedExpr)
def _named(b: Builder, scope: Scope, node: ast.NamedExpr) -> Value:
    assign(b, scope, node.target, value := evaluate(b, scope, node.value))
    return value
