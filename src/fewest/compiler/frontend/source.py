"""Finds the syntax tree of a function."""

import __future__

import ast
import linecache
import sys
import warnings
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any, TypeAlias

from fewest.compiler.core.outside import is_own
from fewest.compiler.core.values import Unsupported
from fewest.compiler.frontend.generated import generated_source

Definition: TypeAlias = ast.FunctionDef | ast.Lambda
SHORT_FILE_LINES = 300


def definition(function: FunctionType, owner: type | None) -> Definition:
    """The tree that compiles to exactly this function's code, so a file edited since its import is never trusted."""
    code = function.__code__
    if source := generated_source(function, owner):
        return _parse_first(source)
    lines = _lines(function)
    if is_own(function) and "." not in code.co_qualname and code.co_name != "<lambda>":
        return _parse_first(_statement(lines, code.co_firstlineno))
    if len(lines) > SHORT_FILE_LINES and (found := _find(code, _statement(lines, code.co_firstlineno))):
        return found
    if found := _find(code, "".join(lines)):
        return found
    linecache.checkcache(code.co_filename)  # the module may have been reloaded since its lines were cached
    if found := _find(code, "".join(_lines(function))):
        return found
    rewriter = sys.modules.get("_pytest.assertion.rewrite") if "@pytest_ar" in function.__globals__ else None
    if rewriter and (found := _definitions("".join(_lines(function)), 0, None, rewriter.rewrite_asserts).get(code)):
        return found
    if lines:
        cause = "has been edited since it was loaded, or was rewritten by an import hook"
        raise Unsupported(f"the source of {code.co_name} {cause}", "load it again, without the hook")
    raise Unsupported(f"the source of {code.co_name} is not available", "define it in a file or a notebook")


def _lines(function: FunctionType) -> list[str]:
    code = function.__code__
    typed_at_the_prompt: Any = getattr(linecache, "_getlines_from_code", lambda code: [])  # from Python 3.13.3 on
    file = function.__globals__.get("__file__", "") if code.co_filename.startswith("<frozen ") else code.co_filename
    return linecache.getlines(file, function.__globals__) or typed_at_the_prompt(code)


def _parse_first(source: str) -> Definition:
    found = ast.parse(source).body[0]
    assert isinstance(found, ast.FunctionDef)
    return found


def _statement(lines: list[str], line: int) -> str:
    """The top-level statement around this line, on its own line numbers. It spares parsing a long file."""

    def starts_one(number: int) -> bool:
        return lines[number][0] not in " \t\r\n#)]" and (number == 0 or lines[number - 1][0] != "@")

    first = next((number for number in range(min(line, len(lines)) - 1, -1, -1) if starts_one(number)), 0)
    end = next((number for number in range(line, len(lines)) if starts_one(number)), len(lines))
    return "\n" * first + "".join(lines[first:end])


def _find(code: CodeType, text: str) -> Definition | None:
    flags = code.co_flags & __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    return _definitions(text, flags, None).get(code) or _definitions(text, flags, code.co_firstlineno).get(code)


@lru_cache(maxsize=32)
def _definitions(text: str, flags: int, only_line: int | None, rewrite: Any = None) -> dict[CodeType, Definition]:
    """A notebook compiles each statement alone, which gives other bytecode; `only_line` does the same.

    pytest compiles a copy of the tree, in which it has had to `rewrite` each `assert`.
    """
    with warnings.catch_warnings(action="ignore"):
        try:
            tree = ast.parse(text)
            if only_line is not None:
                tree.body = [node for node in tree.body if _first_line(node) <= only_line <= (node.end_lineno or 0)]
            if rewrite:
                rewrite(compiled := ast.parse(text), text.encode())
            module = compile(compiled if rewrite else tree, "", "exec", flags, dont_inherit=True)
        except (SyntaxError, ValueError):
            return {}
    named: dict[tuple[str, int], list[Definition]] = {}
    for node in ast.walk(tree) if "lambda" in text else _statements(tree.body):
        if isinstance(node, (ast.FunctionDef, ast.Lambda)):
            named.setdefault((getattr(node, "name", "<lambda>"), _first_line(node)), []).append(node)
    found = {code: _among(code, named.get((code.co_name, code.co_firstlineno), [])) for code in _nested(module)}
    return {code: node for code, node in found.items() if node}


def _among(code: CodeType, candidates: list[Definition]) -> Definition | None:
    """Lambdas can share a line. The right one is the innermost whose body holds the code's instructions."""
    if len(candidates) <= 1:
        return next(iter(candidates), None)
    places = [
        ((line, column), (end_line, end_column))
        for line, end_line, column, end_column in code.co_positions()
        if line and end_line and column and end_column
    ]

    def share(node: Definition) -> tuple[int, int, int]:
        assert isinstance(node, ast.Lambda)
        first, last = (node.body.lineno, node.body.col_offset), (node.body.end_lineno, node.body.end_col_offset)
        return sum(first <= start and end <= last for start, end in places), *first

    best = max(candidates, key=share)
    return best if share(best)[0] else None


def _statements(body: list[ast.stmt]) -> Iterator[ast.AST]:
    for node in body:
        yield node
        for name in ("body", "orelse", "finalbody", "handlers", "cases"):
            yield from _statements(getattr(node, name, []))


def _nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _nested(constant)


def _first_line(node: ast.stmt | ast.expr) -> int:
    return min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
