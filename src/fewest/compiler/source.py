"""Finds the syntax tree of a function."""

import __future__

import ast
import copy
import linecache
import warnings
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType
from typing import TypeAlias

from fewest.compiler.refusal import SideEffect

Definition: TypeAlias = ast.FunctionDef | ast.Lambda
FIRST_TAG = 1 << 24  # a line number that no file has


def definition(function: FunctionType) -> Definition:
    """The tree that compiles to exactly this function's code, so a file edited since its import is never trusted."""
    code = function.__code__
    text = "".join(linecache.getlines(code.co_filename, function.__globals__))
    if found := _find(code, text):
        return found
    linecache.checkcache(code.co_filename)  # the module may have been reloaded since its lines were cached
    if found := _find(code, "".join(linecache.getlines(code.co_filename, function.__globals__))):
        return found
    if text:
        raise SideEffect(f"the source of {code.co_name} has changed since it was loaded", "load it again")
    raise SideEffect(f"the source of {code.co_name} is not available", "define it in a file or a notebook")


@lru_cache(maxsize=512)
def _find(code: CodeType, text: str) -> Definition | None:
    flags = code.co_flags & __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    return _definitions(text, flags, None).get(code) or _definitions(text, flags, code.co_firstlineno).get(code)


@lru_cache(maxsize=32)
def _definitions(text: str, flags: int, only_line: int | None) -> dict[CodeType, Definition]:
    """A notebook compiles each statement alone, which gives other bytecode; `only_line` does the same."""
    with warnings.catch_warnings(action="ignore"):
        try:
            tree = ast.parse(text)
            if only_line is not None:
                tree.body = [node for node in tree.body if _first_line(node) <= only_line <= (node.end_lineno or 0)]
            module = compile(tree, "", "exec", flags, dont_inherit=True)
        except (SyntaxError, ValueError):
            return {}
        functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
        named = {(node.name, _first_line(node)): node for node in functions}
        found: dict[CodeType, Definition] = {
            code: node for code in _nested(module) if (node := named.get((code.co_name, code.co_firstlineno)))
        }
        return found | _lambdas(tree, module, flags)


def _lambdas(tree: ast.Module, module: CodeType, flags: int) -> dict[CodeType, Definition]:
    """Lambdas can share a line. Compiling a copy in which each has a line of its own tells them apart."""
    lambdas = [node for node in ast.walk(tree) if isinstance(node, ast.Lambda)]
    if not lambdas:
        return {}
    tagged = copy.deepcopy(tree)
    for tag, node in enumerate((node for node in ast.walk(tagged) if isinstance(node, ast.Lambda)), FIRST_TAG):
        node.lineno = node.end_lineno = tag
        node.col_offset = 0
    codes, twins = [*_nested(module)], [*_nested(compile(tagged, "", "exec", flags, dont_inherit=True))]
    pairs = zip(codes, twins, strict=True) if len(codes) == len(twins) else ()
    return {code: lambdas[twin.co_firstlineno - FIRST_TAG] for code, twin in pairs if code.co_name == "<lambda>"}


def _nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _nested(constant)


def _first_line(node: ast.stmt) -> int:
    return min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
