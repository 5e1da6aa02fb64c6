"""The code of a function's twin. Python itself runs it, so loops, scopes and generators mean just what they did.

Its free variables become globals. It calls the checks of its sandbox as `__name__`, which no user's name may look like.
"""

import ast
from copy import deepcopy
from functools import lru_cache
from types import CodeType
from typing import Any

from fewest.compiler.frontend.source import Definition
from fewest.permutations.proof.stand_ins import Unproved

# Not `try`, `with`, `match`, `global`, `nonlocal`, `import` or `class`.
STATEMENTS = (ast.FunctionDef, ast.Return, ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Delete, ast.Expr, ast.Pass)
CONTROL = (ast.For, ast.While, ast.If, ast.Break, ast.Continue, ast.Assert, ast.Raise)
DISPLAYS = (ast.Tuple, ast.List, ast.Dict, ast.Set, ast.ListComp, ast.DictComp, ast.GeneratorExp, ast.JoinedStr)
OPERATIONS = (ast.BoolOp, ast.BinOp, ast.UnaryOp, ast.Compare, ast.IfExp, ast.Call, ast.Attribute, ast.Subscript)
OTHER_EXPRESSIONS = (ast.Name, ast.Constant, ast.Lambda, ast.NamedExpr, ast.Yield, ast.YieldFrom, ast.Starred)
PARTS = (ast.Slice, ast.FormattedValue, ast.comprehension, ast.arguments, ast.arg, ast.keyword)
SYMBOLS = (ast.expr_context, ast.operator, ast.boolop, ast.unaryop, ast.cmpop)
ALLOWED = STATEMENTS + CONTROL + DISPLAYS + OPERATIONS + OTHER_EXPRESSIONS + PARTS + SYMBOLS


@lru_cache(maxsize=32)
def twin_code(definition: Definition) -> CodeType:
    """Raises `Unproved`."""
    body = deepcopy(definition.body)
    statements = body if isinstance(body, list) else [ast.Return(body)]
    nodes = [node for part in (*statements, definition.args) for node in ast.walk(part)]
    if not all(isinstance(node, ALLOWED) and not _name_of(node).startswith("__") for node in nodes):
        raise Unproved
    rewriter = _Rewriter({_name_of(node) for node in nodes if _binds(node)})
    module: Any = ast.parse("def __twin__(): pass")
    module.body[0].args, module.body[0].body = _bare(definition.args), [*map(rewriter.visit, statements)]
    compiled = compile(ast.fix_missing_locations(module), "<twin>", "exec", dont_inherit=True)
    return next(constant for constant in compiled.co_consts if isinstance(constant, CodeType))


def global_names(code: CodeType) -> set[str]:
    inner = (global_names(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return {*code.co_names}.union(*inner)


def _name_of(node: Any) -> str:
    return next(filter(None, (getattr(node, field, "") for field in ("id", "attr", "arg", "name"))), "")


def _binds(node: ast.AST) -> bool:
    is_target = isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load)
    return is_target or isinstance(node, (ast.arg, ast.FunctionDef))


def _bare(parameters: ast.arguments) -> ast.arguments:
    """Without defaults, as the function has their values already."""
    bare = deepcopy(parameters)
    bare.defaults, bare.kw_defaults = [], [None] * len(bare.kwonlyargs)
    return bare


def _check(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(f"__{name}__", ast.Load()), [*arguments], [])


class _Rewriter(ast.NodeTransformer):
    def __init__(self, local_names: set[str]) -> None:
        self._local_names = local_names

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        if not isinstance(node.ctx, ast.Load):
            raise Unproved
        return _check("attribute", self.visit(node.value), ast.Constant(node.attr))

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if not any(isinstance(operator, (ast.Is, ast.IsNot)) for operator in node.ops):
            return node
        if len(node.ops) > 1:
            raise Unproved
        same = _check("is", node.left, node.comparators[0])
        return same if isinstance(node.ops[0], ast.Is) else ast.UnaryOp(ast.Not(), same)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        self.generic_visit(node)
        return _check("not", node.operand) if isinstance(node.op, ast.Not) else node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.op, ast.Mod):  # it may format
            node.right = _check("plain", node.right)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        self.generic_visit(node)
        if isinstance(node.op, ast.Mod):
            node.value = _check("plain", node.value)
        return node

    def visit_Set(self, node: ast.Set) -> ast.expr:
        """Only of constants, whose order is the same in every such set."""
        if not all(isinstance(member, ast.Constant) for member in node.elts):
            raise Unproved
        return _check("members", node)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.expr:
        return _check("concatenated", *map(self.visit, node.values))

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.expr:
        self.generic_visit(node)
        if node.conversion < 0 and not node.format_spec:
            return _check("text", node.value)
        node.value = _check("plain", node.value)
        node.format_spec = node.format_spec and ast.JoinedStr([ast.FormattedValue(node.format_spec, -1, None)])
        return ast.JoinedStr([node])

    def visit_ListComp(self, node: ast.ListComp | ast.GeneratorExp) -> ast.expr:
        """An element that is made of the loop's variable alone can be worked out for each value that this may have."""
        target, parts = node.generators[-1].target, [*ast.walk(node.elt)]
        used = {part.id for part in parts if isinstance(part, ast.Name)} & self._local_names
        is_put_off = any(isinstance(part, (ast.Lambda, ast.GeneratorExp)) for part in parts)  # and reads it later
        is_computed = not isinstance(node.elt, ast.Name) and not is_put_off
        self.generic_visit(node)
        if is_computed and isinstance(target, ast.Name) and used == {target.id}:
            parameters = ast.arguments([], [ast.arg(target.id)], None, [], [], None, [])
            node.elt = _check("each", ast.Lambda(parameters, node.elt), ast.Name(target.id, ast.Load()))
        return node

    visit_GeneratorExp = visit_ListComp
