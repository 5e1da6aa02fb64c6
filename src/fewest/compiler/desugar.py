"""Rewrites rarer syntax in terms of the common kind, and lists a function's local names."""

import ast
import copy
from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple

from fewest.compiler.source import Definition


class Routine(NamedTuple):
    """A function, ready to be inlined."""

    arguments: ast.arguments
    body: list[ast.stmt]
    local_names: frozenset[str]
    is_generator: bool


@lru_cache(maxsize=512)
def routine(definition: Definition) -> Routine:
    statements = definition.body if isinstance(definition, ast.FunctionDef) else [_return(definition.body)]
    body: list[Any] = [*map(_Desugar().visit, copy.deepcopy(statements))]
    nodes = [node for statement in body for node in _own_nodes(statement)]
    bound = {node.arg for node in ast.walk(definition.args) if isinstance(node, ast.arg)}
    bound |= {node.id for node in nodes if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load)}
    bound |= {node.name for node in nodes if isinstance(node, (ast.FunctionDef, ast.ClassDef))}
    bound |= {(node.asname or node.name).split(".")[0] for node in nodes if isinstance(node, ast.alias)}
    bound -= {name for node in nodes if isinstance(node, (ast.Nonlocal, ast.Global)) for name in node.names}
    is_generator = any(isinstance(node, (ast.Yield, ast.YieldFrom)) for node in nodes)
    return Routine(definition.args, body, frozenset(bound), is_generator)


def _return(value: ast.expr) -> ast.stmt:
    return ast.copy_location(ast.Return(value), value)


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes of one scope. A comprehension's targets are its own, but a `:=` within it is the function's."""
    yield node
    if isinstance(node, (ast.FunctionDef, ast.Lambda, ast.ClassDef)):
        return
    for child in [node.iter, *node.ifs] if isinstance(node, ast.comprehension) else ast.iter_child_nodes(node):
        yield from _own_nodes(child)


def _load(name: str) -> ast.expr:
    return ast.Name(name, ast.Load())


class _Desugar(ast.NodeTransformer):
    def __init__(self) -> None:
        self._temporaries = (f"<{number}>" for number in count())

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, (ast.FunctionDef, ast.Lambda)):
            return node  # rewritten when it is called
        rewritten = self._rewrite(self.generic_visit(node))
        return node if rewritten is node else ast.fix_missing_locations(ast.copy_location(rewritten, node))

    def _rewrite(self, node: ast.AST) -> ast.AST:
        match node:
            case ast.Assert(test):
                return ast.If(test, [ast.Pass()], [ast.Raise()]) if __debug__ else ast.Pass()
            case ast.AnnAssign(target=target, value=value):
                return ast.Assign([target], value) if value else ast.Pass()
            case ast.Expr(ast.YieldFrom(source)):
                item = next(self._temporaries)
                return ast.For(ast.Name(item, ast.Store()), source, [ast.Expr(ast.Yield(_load(item)))], [])
            case ast.Match(subject, cases):
                return self._match(subject, cases) or node
        return node

    def _match(self, subject: ast.expr, cases: list[ast.match_case]) -> ast.stmt | None:
        name = next(self._temporaries)
        chain: list[ast.stmt] = []
        for case in reversed(cases):
            test = _test(case.pattern, _load(name))
            if test is None:
                return None
            chain = [ast.If(ast.BoolOp(ast.And(), [test, case.guard]) if case.guard else test, case.body, chain)]
        return ast.If(ast.Constant(True), [ast.Assign([ast.Name(name, ast.Store())], subject), *chain], [])


def _test(pattern: ast.pattern, subject: ast.expr) -> ast.expr | None:
    """An expression for whether `subject` matches, or None for a pattern that is not supported."""
    match pattern:
        case ast.MatchValue(value):
            return ast.Compare(subject, [ast.Eq()], [value])
        case ast.MatchSingleton(constant):
            return ast.Compare(subject, [ast.Is()], [ast.Constant(constant)])
        case ast.MatchAs(None, None):
            return ast.Constant(True)
        case ast.MatchAs(None, str(name)):
            return ast.Tuple([ast.NamedExpr(ast.Name(name, ast.Store()), subject)], ast.Load())  # always true
        case ast.MatchSequence(parts) if not any(isinstance(part, ast.MatchStar) for part in parts):
            size = ast.Compare(_call(len, subject), [ast.Eq()], [ast.Constant(len(parts))])
            items = [_test(part, ast.Subscript(subject, ast.Constant(n), ast.Load())) for n, part in enumerate(parts)]
            is_sequence = _call(isinstance, subject, ast.Constant((tuple, list, range, deque)))  # type: ignore[arg-type]
            return ast.BoolOp(ast.And(), [is_sequence, size, *filter(None, items)]) if all(items) else None
        case ast.MatchOr(options) if not _captures(pattern):
            tests = [_test(option, subject) for option in options]
            return ast.BoolOp(ast.Or(), [*filter(None, tests)]) if all(tests) else None
    return None


def _call(function: Any, *arguments: ast.expr) -> ast.expr:
    """By the object, as the user may have given its name another meaning."""
    return ast.Call(ast.Constant(function), [*arguments], [])


def _captures(pattern: ast.pattern) -> bool:
    return any(isinstance(node, ast.MatchAs) and node.name for node in ast.walk(pattern))
