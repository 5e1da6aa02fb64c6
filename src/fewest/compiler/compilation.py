"""Gets a problem's machine code: from this process's memory, from the disk, or by translating it."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from contextlib import contextmanager
from math import inf
from typing import TYPE_CHECKING, Any

from fewest.compiler.errors import FallBack
from fewest.compiler.ir.runtime import Policy
from fewest.compiler.loading import cache
from fewest.compiler.loading.fingerprint import Fingerprint, TooSlow, fingerprint, made_of
from fewest.compiler.loading.parameters import Parameters
from fewest.errors import CompileError
from fewest.problem import Problem, State

if TYPE_CHECKING:
    from collections.abc import Iterator

    from fewest.compiler.helper import Helper
    from fewest.compiler.loading.blueprint import Blueprint
    from fewest.compiler.loading.machine import Machine

MOST_LOADED = 8
_translating = threading.RLock()  # the translator's modules register their parts as they are imported
_loaded: dict[str, tuple[Machine | str, list[Any]]] = {}  # by digest: a machine or a refusal, and the objects


class Compilation:
    """Its methods raise `CompileError`."""

    def __init__(
        self, problem: Problem, most_seconds: float = inf, *, varies: bool = False, lists_edges: bool = False
    ) -> None:
        """Raises `TooSlow` if the problem has so much data that even looking at it takes longer."""
        self._problem, self.parameters = problem, Parameters(problem if varies else None)
        self._helper: Helper | None = None
        self._object_code: bytes | None = None
        self._translated: tuple[str, Blueprint] | None = None
        self._goal_is_data, self._lists_edges = not callable(problem.goal), lists_edges
        with _refusing():
            self.fingerprint = self._fingerprint(most_seconds)

    def _fingerprint(self, most_seconds: float = inf) -> Fingerprint:
        """Of the start, and of a goal that is a state, only the classes count."""
        problem = self._problem
        goal = None if self._goal_is_data else problem.goal
        ends = problem.start, problem.goal if self._goal_is_data else None
        return fingerprint(
            [*problem._replace(start=None, goal=goal), self._goal_is_data, self._lists_edges, *made_of(ends)],
            most_seconds,
            self.parameters.shapes,
        )

    def has_changed(self) -> bool:
        """Whether something that the code rests on is no longer as it was when the code was made."""
        return self._fingerprint().digest != self.fingerprint.digest

    def look_up(self) -> Machine | None:
        found = self.fingerprint
        known, objects = _loaded.get(found.digest, (None, []))
        if known and len(objects) == len(found.objects) and all(map(_is_as_good, objects, found.objects)):
            if isinstance(known, str):
                raise CompileError(known)
            return known if self._suits(known.blueprint) else None
        saved = cache.load_problem(found)
        return self._load(*saved) if saved and self._suits(saved[1]) else None

    def _suits(self, blueprint: Blueprint) -> bool:
        return blueprint.digest == self._digest(blueprint)

    def _digest(self, blueprint: Blueprint) -> str:
        """Of what this code rests on beside the fingerprint. A goal that is unlike the states is tested by code."""
        goals = [self._problem.goal] if self._goal_is_data and "goal" in blueprint.entries else []
        return fingerprint([*goals, *blueprint.shared]).digest if goals or blueprint.shared else ""

    def begin(self, examples: Sequence[State], policy: Policy) -> None:
        """Translate now, and have LLVM go on in the background."""
        try:
            with _refusing():
                from fewest.compiler.helper import Helper

                self.close()
                self._helper = Helper("fewest.compiler.ir.backend", "llvmlite")
                with _translating:
                    from fewest.compiler.translation import edge_subjects, translate

                    subjects = edge_subjects(self._problem) if self._lists_edges else None
                    assembly, blueprint = translate(
                        self._problem, examples, policy, parameters=self.parameters.shapes, subjects=subjects
                    )
        except CompileError as refusal:
            self.close()
            raise refusal from refusal.__cause__
        self.fingerprint = self._fingerprint()  # a table that is made on first use may have been made since
        self._translated = assembly, blueprint._replace(digest=self._digest(blueprint))
        self._object_code = cache.load_code(assembly)
        if self._object_code is None:
            self._helper.submit(assembly.encode())

    def finish(self, timeout: float | None) -> Machine | None:
        """None if LLVM is not done in time."""
        assert self._helper and self._translated
        assembly, blueprint = self._translated
        object_code = self._object_code or self._helper.reply(timeout)
        if object_code is None:
            return None
        self.close()
        machine = self._load(object_code, blueprint)
        if self._object_code is None:
            cache.save_code(assembly, object_code)
        cache.save_problem(self.fingerprint, object_code, blueprint)
        return machine

    def close(self) -> None:
        if self._helper:
            self._helper.close()
            self._helper = None

    def refuse(self, reason: str) -> None:
        """Spare later searches the attempt."""
        self._keep(reason)

    def _load(self, object_code: bytes, blueprint: Blueprint) -> Machine:
        with _refusing():
            from fewest.compiler.loading.machine import Machine

            self._keep(machine := Machine(object_code, blueprint))
        return machine

    def _keep(self, outcome: Machine | str) -> None:
        _loaded.pop(self.fingerprint.digest, None)
        _loaded[self.fingerprint.digest] = outcome, self.fingerprint.objects
        for digest in [*_loaded][:-MOST_LOADED]:
            _loaded.pop(digest, None)


def _is_as_good(old: Any, new: Any) -> bool:
    """Code tells classes and most instances apart by identity, and holds on to what can change."""
    return old is new or (callable(old) and not isinstance(old, type)) or type(old) in (tuple, frozenset, range)


@contextmanager
def _refusing() -> Iterator[None]:
    """Whatever goes wrong in the compiler, the interpreter can still give the answer."""
    try:
        yield
    except (CompileError, TooSlow):
        raise
    except FallBack as cause:
        raise CompileError(str(cause)) from None
    except Exception as failure:
        raise CompileError(f"the compiler failed ({type(failure).__name__}: {failure})") from failure
