"""Tells from its syntax whether a `for` comes to the same in whatever order it takes its items.

It does if each turn sets its own variables before it reads them, and passes on to the others only what it accumulates.
A change to an older container, other than by those statements, shows when the code runs.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

ADDING, REMOVING = ("add", "update", "append", "extend"), ("remove", "discard", "difference_update")
COMMUTING = {ast.Add: "add", ast.Sub: "add", ast.Mult: "mul", ast.BitOr: "or", ast.BitAnd: "and", ast.BitXor: "xor"}
ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
LEAVING = (ast.Break, ast.Continue, ast.Return, ast.Raise)
FUNCTIONS = (ast.FunctionDef, ast.Lambda)


class Independence(NamedTuple):
    accumulations: frozenset[ast.AST]  # the statements that may change an older container
    totals: tuple[str, ...]  # variables that are summed up, which is exact only for some classes


class _Contribution(NamedTuple):
    statement: ast.AST
    kind: str  # those of one kind can change places
    own_mentions: list[ast.AST]


def independence(loop: ast.For, body: list[ast.stmt]) -> Independence | None:
    """Of a loop in a function with this body. None if its order may matter."""
    tree, inside = _Tree(body), [node for statement in loop.body for node in _walk(statement)]
    contributions: dict[str, list[_Contribution]] = defaultdict(list)
    for node in inside:
        if found := _contribution(node):
            contributions[_root(found.own_mentions[0])].append(found)
    accumulators = {name: each for name, each in contributions.items() if _only_accumulates(name, each, loop)}
    passed_on = {name for name in loop.sets if tree.passes_on(loop, name)}  # type: ignore[attr-defined]
    if passed_on - accumulators.keys() or not _leaves_alike(loop, inside, tree, accumulators):
        return None
    statements = (each.statement for group in accumulators.values() for each in group)
    totals = (name for name in sorted(passed_on) if accumulators[name][0].kind in COMMUTING.values())
    return Independence(frozenset(statements), (*totals,))


def sole_match(loop: ast.For, body: list[ast.stmt]) -> ast.expr | None:
    """The condition of a loop that does nothing but for its first match. It minds the order only if there are two."""
    match loop.body:
        case [ast.If(condition, [*_, ast.Break() | ast.Return()] as block, [])]:
            is_plain = not any(isinstance(node, (ast.NamedExpr, ast.Yield)) for node in ast.walk(condition))
            goes_on = any(isinstance(node, ast.Continue) for statement in block for node in _walk(statement))
            ends_within = loop.orelse and isinstance(loop.orelse[-1], LEAVING)
            targets = (node.id for node in ast.walk(loop.target) if isinstance(node, ast.Name))
            keeps_last = not ends_within and any(_Tree(body).passes_on(loop, name) for name in targets)
            return condition if is_plain and not goes_on and not keeps_last else None
    return None


def _walk(node: ast.AST) -> Iterator[ast.AST]:
    """But not into inner functions."""
    yield node
    for child in () if isinstance(node, FUNCTIONS) else ast.iter_child_nodes(node):
        yield from _walk(child)


def _contribution(node: ast.AST) -> _Contribution | None:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(owner, name), [argument], [])) if name in (*ADDING, *REMOVING):
            kind, mentions = "add" if name in ADDING else "remove", [owner]
            if isinstance(argument, ast.Starred):
                return None
        case ast.AugAssign(target, op) if type(op) in COMMUTING and not isinstance(target, ast.Attribute):
            kind, mentions = "remove" if isinstance(op, ast.Sub) else COMMUTING[type(op)], [target]
        case ast.Assign([ast.Name() | ast.Subscript() as target], ast.Constant() as value):
            kind, mentions = ast.dump(value), [target]
        case ast.Assign([ast.Subscript() as target]):
            kind, mentions = "store", [target]
        case ast.Assign([ast.Name(name) as target], ast.BinOp(ast.Name(same) as left, op)) if name == same:
            if type(op) not in COMMUTING:
                return None
            kind, mentions = "remove" if isinstance(op, ast.Sub) else COMMUTING[type(op)], [target, left]
        case ast.Assign([ast.Name(name) as target], ast.Call(ast.Name("min" | "max" as kind), [_, _] as both, [])):
            mentions = [target, *[each for each in both if getattr(each, "id", None) == name][:1]]
            if len(mentions) < 2:
                return None
        case ast.If(ast.Compare(left, [op], [right]), [ast.Assign([ast.Name(name) as target], value)], []):
            old, new = (left, right) if getattr(left, "id", None) == name else (right, left)
            if not (
                isinstance(op, ORDERINGS) and getattr(old, "id", None) == name and ast.dump(new) == ast.dump(value)
            ):
                return None
            kind, mentions = "min" if isinstance(op, ORDERINGS[:2]) == (new is left) else "max", [target, old]
        case _:
            return None
    return _Contribution(node, kind, [*map(_base, mentions)]) if _root(mentions[0]) else None


def _base(node: Any) -> Any:
    return _base(node.value) if isinstance(node, (ast.Attribute, ast.Subscript)) else node


def _root(node: ast.AST) -> str:
    return getattr(_base(node), "id", "")


def _only_accumulates(name: str, contributions: list[_Contribution], loop: ast.For) -> bool:
    own = {mention for each in contributions for mention in each.own_mentions}
    nodes = (node for part in (loop.target, *loop.body) for node in ast.walk(part))
    is_seen = any(isinstance(node, ast.Name) and node.id == name and node not in own for node in nodes)
    return not is_seen and len({each.kind for each in contributions}) == 1


def _leaves_alike(loop: ast.For, inside: list[ast.AST], tree: "_Tree", accumulators: dict[str, Any]) -> bool:
    """Whether it is all the same which turn leaves the loop early."""
    exits = [node for node in inside if isinstance(node, ast.Return) or tree.is_break_of(node, loop)]
    if not exits:
        return True
    if any(isinstance(node, (ast.Yield, ast.YieldFrom)) for node in inside):
        return False
    endings = [tree.ending_with(node) for node in exits]
    mentioned = {node.id for node in ast.walk(exits[0]) if isinstance(node, ast.Name)}
    if len({(*map(ast.dump, ending),) for ending in endings}) > 1 or mentioned & {*loop.sets, *accumulators}:  # type: ignore[attr-defined]
        return False
    flags = {statement for ending in endings for statement in ending}
    unfinished = (name for name, each in accumulators.items() if not flags.issuperset(one.statement for one in each))
    return all(tree.is_dropped(loop, name, exits[0]) for name in unfinished)


class _Tree:
    """A function's body, with the parent of each node."""

    def __init__(self, body: list[ast.stmt]) -> None:
        self._nodes = [*ast.walk(ast.Module(body, []))]
        self._parents: dict[ast.AST, Any] = {
            child: node for node in self._nodes for child in ast.iter_child_nodes(node)
        }

    def _around(self, node: ast.AST) -> Iterator[tuple[Any, Any]]:
        """Each node on the way up, with its parent."""
        while parent := self._parents.get(node):
            yield node, parent
            node = parent

    def _before(self, node: ast.AST) -> list[ast.stmt]:
        """The earlier statements of its block, nearest first."""
        blocks = (getattr(self._parents[node], name, None) for name in ("body", "orelse", "finalbody"))
        return next((block[: block.index(node)][::-1] for block in blocks if type(block) is list and node in block), [])

    def _holds(self, outer: ast.AST, node: ast.AST) -> bool:
        return any(each is outer for each, _ in self._around(node))

    def is_break_of(self, node: ast.AST, loop: ast.For) -> bool:
        loops = (up for each, up in self._around(node) if isinstance(up, (ast.For, ast.While)) and each in up.body)
        return isinstance(node, ast.Break) and next(loops) is loop

    def ending_with(self, leaving: Any) -> list[ast.stmt]:
        """The statement, and the flags that are set just before it."""
        ending = [leaving]
        for statement in self._before(leaving):
            if not (isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Constant)):
                break
            ending.append(statement)
        return ending

    def _reads(self, name: str) -> Iterator[ast.AST]:
        for node in self._nodes:
            is_named = isinstance(node, ast.Name) and node.id == name
            if is_named and (not _is_store(node, name) or isinstance(self._parents[node], ast.AugAssign)):
                yield node

    def passes_on(self, loop: ast.For, name: str) -> bool:
        """Whether what a turn puts in this variable may be read after that turn."""
        return any(self._may_see(loop, name, read) for read in self._reads(name))

    def is_dropped(self, loop: ast.For, name: str, leaving: ast.AST) -> bool:
        """Whether what has been accumulated here is never seen, once the loop is left early."""
        is_made_here = any(_sets(each, name) for node, _ in self._around(loop) for each in self._before(node))
        reads = (read for read in self._reads(name) if not self._holds(loop, read))
        return is_made_here and (
            isinstance(leaving, ast.Return) or not any(self._may_see(loop, name, r) for r in reads)
        )

    def _may_see(self, loop: ast.For, name: str, read: ast.AST) -> bool:
        for node, parent in self._around(read):
            for earlier in self._before(node):
                if self._holds(earlier, loop):
                    return True
                if _sets(earlier, name):
                    return False
            if _binds_for(parent, node, name):
                return False
            is_repeated = isinstance(parent, (ast.For, ast.While)) and node is not getattr(parent, "iter", None)
            follows_within = isinstance(parent, ast.Try) and node not in parent.body
            if (is_repeated or follows_within) and self._holds(parent, loop):
                return True
        return False


def _is_store(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Store)


def _stores(node: ast.AST, name: str) -> bool:
    return any(_is_store(each, name) for each in ast.walk(node))


def _sets(statement: ast.stmt, name: str) -> bool:
    """Whether the variable is set afresh on every way past this statement."""
    match statement:
        case ast.Assign(targets):
            return any(_stores(target, name) for target in targets)
        case ast.AnnAssign(target, _, value):
            return value is not None and _stores(target, name)
        case ast.If(condition, body, orelse):
            return _stores(condition, name) or all(_block_sets(block, name) for block in (body, orelse))
        case ast.Try(body, handlers):
            return all(_block_sets(block, name) for block in (body, *(handler.body for handler in handlers)))
    return isinstance(statement, ast.FunctionDef) and statement.name == name


def _block_sets(block: list[ast.stmt], name: str) -> bool:
    return any(isinstance(statement, LEAVING) or _sets(statement, name) for statement in block)


def _binds_for(parent: Any, node: ast.AST, name: str) -> bool:
    """Whether the parent sets the variable before this part of it runs."""
    match parent:
        case ast.For(target, _, body):
            return node in body and _stores(target, name)
        case ast.If(condition) | ast.While(condition) | ast.IfExp(condition):
            return node is not condition and _stores(condition, name)
        case ast.BoolOp(_, values):
            return any(_stores(earlier, name) for earlier in values[: values.index(node)])  # type: ignore[arg-type]
        case ast.match_case(pattern):
            return any(getattr(each, "name", None) == name for each in ast.walk(pattern))
    if isinstance(parent, FUNCTIONS):
        return any(isinstance(each, ast.arg) and each.arg == name for each in ast.walk(parent.args))
    return any(_stores(clause, name) for clause in getattr(parent, "generators", ()))
