"""Gets a problem's machine code: from this process's memory, from the disk, or by translating it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import inf
from types import FunctionType
from typing import TYPE_CHECKING, Any, NamedTuple

from fewest.compiler.errors import FallBack, TooLarge
from fewest.compiler.ir.runtime import Policy
from fewest.compiler.loading import cache
from fewest.compiler.loading.cache import Variant
from fewest.compiler.loading.guards import Changed, Guard, check
from fewest.compiler.loading.outlines import code_digest
from fewest.compiler.loading.readers import cell
from fewest.compiler.loading.support import lookup
from fewest.errors import CompileError
from fewest.forks import ForkSafeLock
from fewest.problem import Problem, State

if TYPE_CHECKING:
    from fewest.compiler.helper import Helper
    from fewest.compiler.loading.machine import Link, Machine

MOST_LOADED = MOST_VARIANTS = 8
ASSEMBLY = "-assembly"  # after the name of object code that has yet to be made

_translating = ForkSafeLock()  # the translator's modules register their parts as they are imported
_variants: dict[str, list[Variant]] = {}  # by the code of the functions
_machines: dict[tuple[str, bytes], Machine] = {}


class _Draft(NamedTuple):
    """A translation, before LLVM."""

    variant: Variant
    objects: list[Any]
    assembly: bytes


class Compilation:
    """Its methods raise `CompileError`, and `TooLarge` if the tables hold more than `most_size` items."""

    refusal = ""  # why an earlier attempt under the same guards failed
    changed = ""  # what has changed since the functions were last compiled
    _helper: Helper | None = None
    _draft: _Draft | None = None
    _left_over: _Draft | None = None  # by an earlier search, and its guards hold
    _object_code: bytes | None = None
    _guards: tuple[Guard, ...] | None = None  # of the latest outcome

    def __init__(self, problem: Problem, *, lists_edges: bool = False) -> None:
        self._problem, self._lists_edges = problem, lists_edges
        self._functions = repr([*map(_label, problem._replace(start=None)), type(problem.start).__name__, lists_edges])
        self._superseded: list[Variant] = []

    def is_known(self) -> bool:
        """Whether `look_up` could find anything."""
        with _refusing():
            return bool(_variants.get(self._functions)) or cache.has_variants(self._functions)

    def look_up(self, most_size: float = inf) -> Link | None:
        with _refusing():
            known = _variants.get(self._functions, [])
            if (link := self._first_that_holds(known, most_size)) or self.refusal:
                return link
            saved = [variant for variant in cache.load_variants(self._functions) if variant not in known]
            _keep(_variants, self._functions, (known + saved)[:MOST_VARIANTS])
            return self._first_that_holds(saved, most_size)

    def _first_that_holds(self, variants: list[Variant], most_size: float) -> Link | None:
        for variant in variants:
            try:
                objects = check(variant.guards, self._problem)[-1]
                link = self._link(variant, objects, most_size) if variant.blueprint else None
            except Changed as change:
                self.changed = self.changed or str(change)
                continue
            self._superseded.append(variant)
            self._guards, self.refusal, self.changed = variant.guards, variant.refusal, ""
            assembly = variant.blueprint and not link and cache.load_code(variant.code_name + ASSEMBLY)
            self._left_over = _Draft(variant, objects, assembly) if assembly else None
            return link
        return None

    def _link(self, variant: Variant, objects: list[Any], most_size: float = inf) -> Link | None:
        from fewest.compiler.loading.machine import Link, Machine, size_of_tables

        assert variant.blueprint
        if (size := size_of_tables(variant.blueprint, objects)) > most_size:
            raise TooLarge(size)
        key = variant.code_name, repr(variant.blueprint).encode()
        if not (machine := _machines.get(key)):
            if not (object_code := self._object_code or cache.load_code(variant.code_name)):
                return None
            machine = Machine(object_code, variant.blueprint)
        _keep(_machines, key, machine)
        return Link(machine, objects, variant.guards)

    def has_changed(self) -> bool:
        """Whether something that the code rests on is no longer as it was when the search began."""
        try:
            check(self._guards or (), self._problem)
        except Changed:
            return True
        return False

    def begin(self, examples: Sequence[State], policy: Policy, most_size: float = inf) -> None:
        """Translate now, unless an earlier search has, and have LLVM go on in the background."""
        self.close()
        try:
            with _refusing():
                from fewest.compiler.helper import Helper

                self._helper = Helper("fewest.compiler.ir.backend", "llvmlite")
                self._draft = self._left_over or self._translated(examples, policy, most_size)
        except (CompileError, TooLarge):
            self.close()
            raise
        self._left_over, self._object_code = None, cache.load_code(self._draft.variant.code_name)
        if self._object_code is None:
            self._helper.submit(self._draft.assembly)

    def _translated(self, examples: Sequence[State], policy: Policy, most_size: float) -> _Draft:
        self._guards = None
        with _translating:
            from fewest.compiler.translation import Refusal, edge_subjects, translate

            subjects = edge_subjects if self._lists_edges else None
            try:
                made = translate(self._problem, examples, policy, subjects=subjects, most_size=most_size)
            except Refusal as refusal:
                self._guards = refusal.guards
                self.refuse(str(refusal))
                raise CompileError(str(refusal)) from None
        self._guards = made.guards
        variant = Variant(made.guards or (), made.blueprint, cache.code_name(made.assembly))
        return _Draft(variant, made.objects, made.assembly.encode())

    def finish(self, timeout: float | None) -> Link | None:
        """None if LLVM is not done in time."""
        assert self._helper and self._draft
        variant, objects, _ = self._draft
        if self._object_code is None:
            if (object_code := self._helper.reply(timeout)) is None:
                return None
            self._object_code = object_code
            cache.save_code(variant.code_name, object_code)
        self.close()
        with _refusing():
            link = self._link(variant, objects)
        self._remember(variant)
        return link

    def put_off(self) -> None:
        """The search has ended before LLVM. The next will not be held up by translating again."""
        assert self._draft
        if self._guards is not None:
            cache.save_code(self._draft.variant.code_name + ASSEMBLY, self._draft.assembly)
            self._remember(self._draft.variant)

    def close(self) -> None:
        if self._helper:
            self._helper.close()
            self._helper = None

    def refuse(self, reason: str) -> None:
        """Spare later searches the attempt."""
        self._remember(Variant(self._guards or (), None, refusal=reason))

    def _remember(self, variant: Variant) -> None:
        if self._guards is not None:
            others = [each for each in _variants.get(self._functions, []) if each not in self._superseded]
            _keep(_variants, self._functions, variants := [variant, *others][:MOST_VARIANTS])
            self._superseded.append(variant)
            cache.save_variants(self._functions, variants)


def _keep(kept: dict[Any, Any], key: Any, value: Any) -> None:
    """Those that were used longest ago make room."""
    kept.pop(key, None)
    kept[key] = value
    for old in [*kept][:-MOST_LOADED]:
        kept.pop(old, None)


def _label(part: Any, depth: int = 0) -> Any:
    """What files a problem's code. It need not tell all problems apart, as the guards do that."""
    if not callable(part) or depth > 2:
        return callable(part)
    if type(part) is not FunctionType:
        inner = (getattr(part, name, None) for name in ("__func__", "func", "__wrapped__"))
        return _label(next(filter(callable, inner), lookup(type(part), "__call__")), depth + 1)
    cells = (cell(part, name) for name in part.__code__.co_freevars)
    return code_digest(part.__code__), *(_label(each, depth + 1) for each in cells if callable(each))


@contextmanager
def _refusing() -> Iterator[None]:
    """Whatever goes wrong in the compiler, the interpreter can still give the answer."""
    try:
        yield
    except (CompileError, TooLarge):
        raise
    except Changed as change:
        raise CompileError(f"{change} could not be converted for compiled code") from None
    except FallBack as cause:
        raise CompileError(str(cause)) from None
    except Exception as failure:
        raise CompileError(f"the compiler failed ({type(failure).__name__}: {failure})") from failure
