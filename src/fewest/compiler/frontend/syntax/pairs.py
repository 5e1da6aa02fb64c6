"""Tells whether `for one, other in combinations(some_set, 2)` does the same with each pair either way round."""

import ast
from typing import Any, TypeGuard

CARELESS_CALLS = ("set", "frozenset", "sorted", "min", "max", "union", "difference", "issuperset", "isdisjoint")


def is_symmetric(loop: ast.For, body: list[ast.stmt], *, has_labels: bool) -> bool:
    """It marks each `+` that this rests on `must_commute`, as that of strings and tuples does not."""
    match loop.target:
        case ast.Tuple([ast.Name(one), ast.Name(other)]):
            if _is_read_by_closure(body, (one, other)):
                return False
            labels = _labels(body) if has_labels else set()
            is_rebound = {one, other} & {node.id for each in loop.body for node in ast.walk(each) if _is_store(node)}
            return not is_rebound and _Form({}, labels).of(loop.body) == _Form({one: other, other: one}, labels).of(
                loop.body
            )
    return False


def _is_store(node: Any) -> TypeGuard[ast.Name]:
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)


def _is_read_by_closure(body: list[ast.stmt], names: tuple[str, str]) -> bool:
    functions = (node for node in ast.walk(ast.Module(body, [])) if isinstance(node, (ast.FunctionDef, ast.Lambda)))
    return any(getattr(node, "id", None) in names for function in functions for node in ast.walk(function))


def _labels(body: list[ast.stmt]) -> set[ast.AST]:
    """Of the steps that are yielded, or put in a list with which nothing is done but to return it."""
    nodes = [*ast.walk(ast.Module(body, []))]
    steps = [node.value for node in nodes if isinstance(node, ast.Yield)]
    match body[-1]:
        case ast.Return(ast.Name(name)):
            uses = [node for node in nodes if isinstance(node, ast.Name) and node.id == name]
            added = [
                node.args[0]
                for node in nodes
                if isinstance(node, ast.Call) and ast.unparse(node.func) == f"{name}.append"
            ]
            steps += added if len(uses) == len(added) + 2 else []
    return {step.elts[0] for step in steps if isinstance(step, ast.Tuple) and hasattr(step.elts[0], "is_label")}


class _Form:
    """Text that is the same for syntax that differs only in the order of what commutes."""

    def __init__(self, renamed: dict[str, str], labels: set[ast.AST]) -> None:
        self._renamed, self._labels = renamed, labels

    def of(self, node: Any) -> str:
        if isinstance(node, list):
            return repr([*map(self.of, node)])
        if not isinstance(node, ast.AST):
            return repr(node)
        if node in self._labels:
            return "label"
        match node:
            case ast.Name(name):
                return self._renamed.get(name, name)
            case ast.Set(items):
                return self._unordered(node, items)
            case ast.BoolOp(op, items) if all(isinstance(each, ast.Compare) for each in items):
                return self._unordered(op, items)
            case ast.Compare(left, [ast.Eq() | ast.NotEq() as op], [right]):
                return self._unordered(op, [left, right])
            case ast.BinOp(left, ast.Add() | ast.Mult() | ast.BitOr() as op, right) if self._mirror(left, right):
                vars(node)["must_commute"] = True
                return self._unordered(op, [left, right])
            case ast.Call(ast.Name("min" | "max") as function, [_, _, *_] as items, []):
                return self._unordered(function, items)
            case ast.Call(
                ast.Name(name) | ast.Attribute(attr=name) as function, [ast.Tuple(items) | ast.List(items)], []
            ):
                if name in CARELESS_CALLS:
                    return self._unordered(function, items)
        return type(node).__name__ + self.of([getattr(node, name, None) for name in node._fields])

    def _mirror(self, left: ast.expr, right: ast.expr) -> bool:
        """Whether they have one shape, and differ only in names."""
        return [*map(type, ast.walk(left))] == [*map(type, ast.walk(right))]

    def _unordered(self, head: ast.AST, items: list[ast.expr]) -> str:
        return ("set" if isinstance(head, ast.Set) else self.of(head)) + repr(sorted(map(self.of, items)))
