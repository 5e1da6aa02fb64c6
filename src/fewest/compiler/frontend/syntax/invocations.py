"""The syntax of calls and of inner functions."""

import ast
from collections.abc import Callable
from functools import partial
from inspect import CO_VARARGS
from types import FunctionType
from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.values import Keywords, Unsupported, Value, const, is_const
from fewest.compiler.frontend.attributes import get_attribute
from fewest.compiler.frontend.calling import purity
from fewest.compiler.frontend.calling.functions import call_function, closure
from fewest.compiler.frontend.scopes import Scope
from fewest.compiler.frontend.syntax import labels
from fewest.compiler.frontend.syntax.displays import source_of, spread, starred_items
from fewest.compiler.frontend.syntax.evaluation import evaluate, evaluates, operands
from fewest.compiler.loading.places import is_users
from fewest.compiler.prelude import formatting, spreading
from fewest.compiler.types.choices import each_member
from fewest.compiler.types.functions import KeywordsType, PartialType
from fewest.compiler.types.objects import is_object
from fewest.compiler.types.sequences.tuples import items_of

TEXT_MAKERS = (str, repr, format, map)


@evaluates(ast.Lambda)
def make_closure(b: Builder, scope: Scope, node: Any) -> Value:
    syntax = node.args
    names = [each.arg for each in (*syntax.posonlyargs, *syntax.args)][::-1][: len(syntax.defaults)][::-1]
    defaults = [*zip(names, syntax.defaults, strict=True)]
    defaults += [(each.arg, value) for each, value in zip(syntax.kwonlyargs, syntax.kw_defaults, strict=True) if value]
    return closure(scope, node, {name: evaluate(b, scope, value) for name, value in defaults})


@evaluates(ast.Call)
def _call(b: Builder, scope: Scope, node: ast.Call) -> Value:
    if parts := _bits_counted(node):
        return b.run(formatting.count_ones, *(evaluate(b, scope, part) for part in parts))
    callee = _method_of_label(b, scope, node) or evaluate(b, scope, node.func)
    if is_const(callee) and callee.obj is super and not node.args:
        return b.run(super, scope.load(b, "__class__"), scope.load(b, scope.routine.positional[0]))
    if is_const(callee) and callee.handle is print:  # a line of progress is rare, and may well read the clock
        raise Unsupported("calling print is left to Python", "remove it, or print only now and then")
    if not any(isinstance(arg, ast.Starred) for arg in node.args):
        args = operands(b, scope, node.args, node)
        return _with_keywords(b, scope, node, node.keywords, {}, partial(_finish, b, node, callee, args))

    def with_spread(items: Value, keywords: Keywords) -> Value:
        if isinstance(args := spread(b, items), list):
            return _finish(b, node, callee, args, keywords)
        whole = _takes_only_starred(callee) and call_function(b, callee.handle, [], keywords, starred=args)
        return whole or spreading.call(b, callee, args, keywords)

    match node.args:
        case [ast.Starred(alone)]:  # Python spreads it after the keywords have been evaluated
            items = source_of(b, scope, alone)
        case _:
            items = starred_items(b, scope, node.args, node)
    return _with_keywords(b, scope, node, node.keywords, {}, partial(with_spread, items))


def _bits_counted(node: ast.Call) -> tuple[ast.expr, ast.expr] | None:
    """`bin` and its argument, in the usual way to count bits. It needs no text."""
    match node:
        case ast.Call(ast.Attribute(ast.Call(ast.Name("bin") as name, [number], []), "count"), [ast.Constant("1")], []):
            return None if isinstance(number, ast.Starred) else (name, number)
    return None


def _takes_only_starred(callee: Value) -> bool:
    """Then it need not be translated for each number of arguments."""
    if not (is_const(callee) and callee.cls is FunctionType and is_users(callee.handle)):
        return False
    return not callee.handle.__code__.co_argcount and bool(callee.handle.__code__.co_flags & CO_VARARGS)


def _finish(b: Builder, node: ast.Call, callee: Value, args: list[Value], keywords: Keywords) -> Value:
    if labels.may_skip(b, node) and _only_makes_a_label(b, node, callee, args):
        return labels.skipped(node, [callee, *args, *keywords.values()])
    return b.call(callee, args, keywords)


def _method_of_label(b: Builder, scope: Scope, node: ast.Call) -> Value | None:
    if not (isinstance(node.func, ast.Attribute) and labels.may_skip(b, node)):
        return None
    (owner,) = operands(b, scope, [node.func.value], node.func)
    is_harmless = labels.is_skipped(owner) and not purity.is_changer(node.func.attr)
    return owner if is_harmless else get_attribute(b, owner, scope.mangled(node.func.attr))


def _only_makes_a_label(b: Builder, node: ast.Call, callee: Value, args: list[Value]) -> bool:
    """Below the function that gives the moves, only text is likely to be a label."""
    if not all(value.type.is_storable for value in args) and not all(map(labels.is_harmless, node.args, args)):
        return False
    if any(map(is_object, args)) and callee not in map(const, (str, repr, format)):  # one may be an iterator
        return False
    if labels.is_skipped(callee):
        return True
    function = Value(callee.type.items[0]) if isinstance(callee.type, PartialType) else callee
    if not is_const(function) or not purity.is_pure(function.obj) or purity.changes_first(function.obj):
        return False
    if any(is_const(arg) and callable(arg.handle) and not purity.is_pure(arg.obj) for arg in args):
        return False
    is_text = function.obj in TEXT_MAKERS or getattr(function.obj, "__objclass__", None) is str
    return is_text or len(b.frame.calls) == 1


def _with_keywords(
    b: Builder,
    scope: Scope,
    node: ast.Call,
    rest: list[ast.keyword],
    known: Keywords,
    finish: Callable[[Keywords], Value],
) -> Value:
    if not rest:
        b.node = node
        return finish(known)

    def go_on(*pairs: tuple[Any, Value]) -> Value:
        if any(type(name) is not str or name in known for name, _ in pairs):
            b.throw(TypeError)
        return _with_keywords(b, scope, node, rest[1:], known | dict(pairs), finish)

    match rest[0]:
        case ast.keyword(None, ast.Dict([ast.expr() as key], [entry])):
            name, item = operands(b, scope, [key, entry], node)
            return each_member(b, name, lambda each: go_on((each.obj, item)))
    value = evaluate(b, scope, rest[0].value)
    if rest[0].arg:
        return go_on((rest[0].arg, value))
    if isinstance(value.type, KeywordsType):
        return go_on(*zip(value.type.names, items_of(value), strict=True))
    if is_const(value) and type(value.obj) is dict:
        return go_on(*((name, const(item)) for name, item in value.obj.items()))
    return spreading.with_mapping(b, value, lambda pairs: go_on(*pairs))
