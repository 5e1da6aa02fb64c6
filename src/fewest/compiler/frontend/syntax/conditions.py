"""Conditions. They lead to junctions, and narrow the type of a variable that they test."""

import ast
from collections.abc import Callable
from typing import Any, NoReturn

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.flow import Junction, branch, dispatch
from fewest.compiler.core.unions import UnionType
from fewest.compiler.core.values import Consumer, Value, is_const
from fewest.compiler.frontend.scopes import Scope
from fewest.compiler.frontend.syntax import rules
from fewest.compiler.frontend.syntax.evaluation import evaluate, evaluates
from fewest.compiler.frontend.syntax.targets import assign
from fewest.compiler.types.protocols import truth


def test(b: Builder, scope: Scope, node: ast.expr, yes: Junction, no: Junction) -> None:
    """Lead to one junction or the other."""
    b.attempt(lambda: _test(b, scope, node, yes, no))


def _test(b: Builder, scope: Scope, node: ast.expr, yes: Junction, no: Junction) -> NoReturn:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        _test(b, scope, node.operand, no, yes)
    if isinstance(node, ast.BoolOp):
        for operand in node.values[:-1]:
            undecided = Junction(b)
            test(b, scope, operand, *((undecided, no) if isinstance(node.op, ast.And) else (yes, undecided)))
            undecided.close()
        _test(b, scope, node.values[-1], yes, no)

    def decide() -> NoReturn:
        outcome = truth(b, evaluate(b, scope, node))
        if is_const(outcome):
            (yes if outcome.obj else no).jump()
        no.jump_unless(outcome.reg)
        yes.jump()

    variable = (name := _tested_name(node)) and scope.variable(name)
    if variable in b.variables and isinstance(b.variables[variable].type, UnionType):

        def narrowed(option: Value) -> NoReturn:
            b.variables[variable] = option
            decide()

        dispatch(b, b.variables[variable], narrowed)
    decide()


def _tested_name(node: ast.expr) -> str:
    """The variable whose class the condition may tell."""
    match node:
        case ast.Name(name) | ast.Call(ast.Name("isinstance" | "hasattr"), [ast.Name(name), _]):
            return name
        case ast.Compare(ast.Call(ast.Name("type"), [ast.Name(name)])):
            return name
        case ast.Compare(ast.Name(name), [ast.Is() | ast.IsNot()]):
            return name
        case ast.Compare(ast.Name(name), [ast.Eq() | ast.NotEq()], [ast.Constant(None)]):
            return name
    return ""


def iterate_over(b: Builder, scope: Scope, node: ast.For | ast.comprehension, source: Value, consume: Consumer) -> None:
    def guard(item: Value) -> Value:
        assign(b, scope, node.target, item)
        return evaluate(b, scope, condition)

    condition = rules.leading_condition(node) if is_const(source) else None
    rules.iterate_rules(b, source, guard if condition else None, consume)


def choose(b: Builder, scope: Scope, condition: ast.expr, *paths: Callable[[], Value | None]) -> Value:
    arms, after = (Junction(b), Junction(b)), Junction(b)
    test(b, scope, condition, *arms)
    for arm, path in zip(arms, paths, strict=True):
        after.follow(lambda: (arm.close(), path())[1])  # noqa: B023
    return after.close()


@evaluates(ast.IfExp)
def _conditional(b: Builder, scope: Scope, node: ast.IfExp) -> Value:
    return choose(b, scope, node.test, lambda: evaluate(b, scope, node.body), lambda: evaluate(b, scope, node.orelse))


@evaluates(ast.BoolOp)
def _boolean_operation(b: Builder, scope: Scope, node: ast.BoolOp) -> Value:
    done = Junction(b)

    def go_on_if_undecided(value: Value) -> None:
        paths: list[Any] = [lambda: None, lambda: done.jump(value)]
        branch(b, truth(b, value), *(paths if isinstance(node.op, ast.And) else paths[::-1]))

    def last() -> Value:
        for operand in node.values[:-1]:
            dispatch(b, evaluate(b, scope, operand), go_on_if_undecided)
        return evaluate(b, scope, node.values[-1])

    done.follow(last)
    return done.close()
