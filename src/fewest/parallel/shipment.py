"""Carries a problem to other processes, and sees that they run today's code on today's data.

A worker finds an imported module in its own memory, as it was when that worker started. So it holds what the functions
read there to what they read here. If that is not shown to be the same, the user's modules are sent along too.
"""

import decimal
import io
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from enum import EnumType
from functools import cached_property, lru_cache, partial
from types import ModuleType
from typing import Any, NamedTuple

import cloudpickle

from fewest.errors import InputError
from fewest.forks import ForkSafeLock
from fewest.memos import entries_of, fill, fillable_cache
from fewest.messages import Message
from fewest.parallel.roots import functions_of, would_race
from fewest.problem import Problem
from fewest.reads import Reads, reads_and_imports
from fewest.reads.access import is_cached, is_record
from fewest.reads.libraries import SETTINGS, is_installed

NEVER_SENT = ("environ", "getenv", "import_module", "__import__", *SETTINGS)
_lock, _turn = ForkSafeLock(), ForkSafeLock()


class Stale(NamedTuple):
    """A worker's answer, in place of the task's."""

    names: list[str]
    has_modules: bool


class Bundle(NamedTuple):
    """What all the tasks share. A worker unpickles it once, so that its functions are also compiled only once."""

    pickled: bytes
    has_modules: bool
    would_race: bool  # if so, a worker's threads take turns
    context: bytes  # of `decimal`, pickled
    call: bytes  # differs for each, so that no cache in a worker's copy outlives the call

    def settings(self) -> AbstractContextManager[object]:
        """The caller's, for as long as a task runs."""
        return decimal.localcontext(pickle.loads(self.context))


class Shipment:
    """The problem, and whatever else is `shared`, is a part of each task.

    These and the user's classes are sent once, and then go to and fro by number. Were a class to come back whole,
    cloudpickle would put its copies of the methods in place of the user's own.
    """

    def __init__(self, problem: Problem, *shared: Any) -> None:
        self._known: list[Any] = [problem, *shared]
        self._state_classes: list[type] = []
        self._bundle: Bundle | None = None
        self.context = decimal.getcontext().copy()  # each thread has its own
        self._has_modules, self._stale_names = False, list[str]()

    def wrap(self, task: Callable[[], Any]) -> tuple[Bundle, bytes]:
        """Raises `InputError`. An executor may call this on a thread of its own."""
        with _lock:
            self._bundle = self._bundle or self._packed()
            pickled, classes = _dumps(task, self._known)
            if not (new := [kind for kind in classes if kind not in self._state_classes]):
                return self._bundle, pickled
            self._state_classes += new
            self._known += new
            self._bundle = None
            return self.wrap(task)

    def errand(self, task: Callable[[], Any]) -> "Errand":
        return Errand(task, self)

    def answer(self, reply: Any) -> Any:
        """None if the task must be sent again. Raises `InputError` if that would not help."""
        if isinstance(reply, Stale):
            self._send_modules(reply)
            return None
        return _loads(reply, self._known) if isinstance(reply, bytes) else reply

    def _send_modules(self, stale: Stale) -> None:
        if stale.has_modules:
            raise InputError(_differs(stale.names))
        with _lock:
            if not self._has_modules:
                self._has_modules, self._stale_names, self._bundle = True, stale.names, None

    def _packed(self) -> Bundle:
        with decimal.localcontext(self.context):
            reads, imports = _reads(self._known[0], self._state_classes)
        modules = _users_modules(imports) if self._has_modules else {}
        try:
            with _modules_by_value(self._has_modules):
                file = io.BytesIO()
                (pickler := _Pickler(file, [])).dump((self._known, modules))
                pickler.dump([(cached, entries_of(cached)) for cached in pickler.caches])
                self._known += [kind for kind in pickler.classes if kind not in self._known]
                pickler.dump((self._known[:], self._state_classes, reads, _members(self._known)))
        except Exception as error:
            if self._has_modules:
                raise InputError(_differs(self._stale_names)) from error
            raise
        races, context = would_race(self._known[0]), pickle.dumps(self.context)
        return Bundle(file.getvalue(), self._has_modules, races, context, os.urandom(8))


@dataclass
class Errand:
    """A task for any executor. In another process it gives a pickled answer, or `Stale`."""

    task: Callable[[], Any]
    shipment: Shipment

    def __call__(self) -> Any:
        with decimal.localcontext(self.shipment.context):
            return self.task()

    def __reduce__(self) -> tuple[Any, ...]:
        return partial, (_run, *self.shipment.wrap(self.task))


def _reads(problem: Problem, state_classes: list[type]) -> tuple[Reads, set[str]]:
    return reads_and_imports(functions_of(problem) | {"start": state_classes})


def _users_modules(packages: set[str]) -> dict[str, ModuleType]:
    names = [name for name in [*sys.modules] if name.partition(".")[0] in packages - {"__main__"}]
    return {name: sys.modules[name] for name in names if _is_users(name)}


def _members(known: list[Any]) -> list[tuple[Any, dict[str, Any]]]:
    """Those of enums, with their attributes, which cloudpickle leaves out."""
    enums = [kind for kind in known if isinstance(kind, EnumType) and _goes_by_value(kind.__module__)]
    return [(member, vars(member)) for kind in enums for member in vars(kind)["_member_map_"].values()]


def _run(bundle: Bundle, pickled: bytes) -> bytes | Stale:
    with _turn if bundle.would_race else nullcontext(), bundle.settings():
        known = unpacked(bundle)
        return known if isinstance(known, Stale) else _dumps(_loads(pickled, known)(), known)[0]


@lru_cache(maxsize=4)
def unpacked(bundle: Bundle) -> list[Any] | Stale:
    unpickler = pickle.Unpickler(io.BytesIO(bundle.pickled))
    try:
        (_, modules), caches = unpickler.load(), unpickler.load()
        known, state_classes, callers_reads, members = unpickler.load()
    except (AttributeError, ImportError) as error:  # it was written after this worker started
        return Stale([error.name or str(error)], bundle.has_modules)
    for member, attributes in members:
        vars(member).update(attributes)
    for cached, entries in caches:
        fill(cached, entries)
    sys.modules.update(modules)  # for an `import` within a function
    with bundle.settings():
        edited, unsure = _reads(known[0], state_classes)[0].compared_with(callers_reads)
    # A copy is today's, even if it cannot be compared.
    names = edited + [name for name in unsure if not bundle.has_modules or _is_never_sent(name)]
    return Stale(names, bundle.has_modules) if names else known


def _is_never_sent(name: str) -> bool:
    return name.endswith(NEVER_SENT) or name.startswith("iter(")  # the order of a set


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO, known: list[Any]) -> None:
        super().__init__(file)
        self.classes: dict[type, None] = {}  # the user's, which it has met
        self.caches: dict[Any, None] = {}  # that it has sent, empty
        self._numbers = {id(value): number for number, value in enumerate(known)}

    def persistent_id(self, value: Any) -> int | None:
        if isinstance(value, type) and _is_users(value.__module__):
            self.classes[value] = None
        return self._numbers.get(id(value))

    def reducer_override(self, value: Any) -> Any:
        if is_cached(value) and _goes_by_value(value.__module__):  # it would go by name, and find an old cache
            self.caches[value] = None
            return fillable_cache, (value.__wrapped__, value.cache_parameters())
        if type(value) is cached_property:  # up to Python 3.11 it holds a lock
            return cached_property, (value.func,), {"attrname": value.attrname}
        if _has_lost_slots(value):
            return object.__new__, (type(value),), (None, vars(value))
        return super().reducer_override(value)


def _has_lost_slots(value: Any) -> bool:
    """cloudpickle's copy of a class keeps in a `__dict__` what the class itself keeps in slots."""
    kind = type(value)
    slots, is_plain = getattr(kind, "__slots__", ()), is_record(kind) and not hasattr(kind, "__setstate__")
    return bool(slots) and is_plain and any(name in slots for name in getattr(value, "__dict__", ()))


def _dumps(value: Any, known: list[Any]) -> tuple[bytes, list[type]]:
    """With the user's classes in it."""
    (pickler := _Pickler(file := io.BytesIO(), known)).dump(value)
    return file.getvalue(), [*pickler.classes]


def _loads(pickled: bytes, known: list[Any]) -> Any:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, number: int) -> Any:
            return known[number]

    return Unpickler(io.BytesIO(pickled)).load()


def _is_users(module: str) -> bool:
    return module == "__main__" or not (module.partition(".")[0] == "fewest" or is_installed(module))


def _goes_by_value(module: str) -> bool:
    return module == "__main__" or module in cloudpickle.list_registry_pickle_by_value()


@contextmanager
def _modules_by_value(is_wanted: bool) -> Iterator[None]:
    names = [name for name in [*sys.modules] if is_wanted and _is_users(name) and not _goes_by_value(name)]
    modules = [sys.modules[name] for name in names if getattr(sys.modules[name], "__name__", None) == name]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def _differs(names: list[str]) -> Message:
    return Message(
        "workers-differ",
        "the executor's workers may not have the same {names} as this process, and it cannot be sent to them; "
        "read it before the search, into data that can be pickled",
        names=", ".join(f"`{name}`" for name in names),
    )
