"""Translates a problem into one module of LLVM's assembly."""

import ast
from collections.abc import Callable, Sequence
from functools import cache, partial
from math import inf
from typing import Any, NamedTuple, TypeAlias

from fewest.compiler import entries
from fewest.compiler.assembling import assembly_of
from fewest.compiler.core.builder import Builder, Frame
from fewest.compiler.core.outside import CURRENT, Outside, Writes
from fewest.compiler.core.unions import holds
from fewest.compiler.core.unit import Specialization, reachable
from fewest.compiler.core.values import NEVER, Unsupported
from fewest.compiler.frontend.calling.callouts import call_out
from fewest.compiler.frontend.language import PythonUnit
from fewest.compiler.frontend.syntax.labels import Needed
from fewest.compiler.guarding import guards_of
from fewest.compiler.ir.runtime import Policy
from fewest.compiler.loading.blueprint import Blueprint, Schema
from fewest.compiler.loading.cost_forms import form_of
from fewest.compiler.loading.guards import Guard
from fewest.compiler.loading.places import NOWHERE, Line, definition_of, located
from fewest.compiler.prelude.caching import call_cached
from fewest.compiler.states.examples import classes_made_anew
from fewest.compiler.states.packing import States, is_ambiguous
from fewest.compiler.states.schema import schema_of
from fewest.compiler.types import written
from fewest.compiler.types.hashed.bitsets import is_set
from fewest.compiler.types.numeric.floats import signs_of_zeros
from fewest.compiler.types.survey import Survey
from fewest.errors import CompileError
from fewest.problem import NO_GOAL, ROLES, Problem, State

MOST_ROUNDS = 60
MOST_ASSEMBLY_BYTES = 6_000_000  # LLVM would take minutes, and gigabytes, over more
COLD_ENTRIES = ("encode", "decode", "carry_in", "carry_back")
Subjects: TypeAlias = dict[str, tuple[entries.Entry, Any]]  # each entry, and the function that it wraps
SubjectsOf: TypeAlias = Callable[[Callable[[str], Any]], Subjects]  # given what reads the parts of the problem
CONVERSIONS: Subjects = {name: (getattr(entries, name), None) for name in ("encode", "decode", "repack")}
CARRIERS: Subjects = {"carry_in": (written.carry_in, None), "carry_back": (written.carry_back, None)}


class Translation(NamedTuple):
    assembly: str
    blueprint: Blueprint
    objects: list[Any]  # that the code refers to by number
    guards: tuple[Guard, ...] | None


class Refusal(CompileError):
    guards: tuple[Guard, ...] | None = None  # under which another attempt would end alike


def translate(
    problem: Problem,
    examples: Sequence[State],
    policy: Policy,
    *,
    subjects: SubjectsOf | None = None,
    most_size: float = inf,
) -> Translation:
    """Raises `Refusal` and `TooLarge`. The examples are states that a search has met."""
    writes, policy = Writes(), policy._replace(cost_form=form_of(problem.moves, examples))
    for _ in range(MOST_ROUNDS):
        outside, known = Outside(writes, most_size), len(writes)
        door = CURRENT.set(outside)
        try:
            return _finished(*_translated(_Task(problem, examples, policy, outside, subjects or _subjects)), problem)
        except _WritesMore:
            continue
        except Refusal as refusal:
            if len(writes) == known:
                outside.pin_small_tables()
                refusal.guards = guards_of(outside, problem, [])
                raise
        finally:
            CURRENT.reset(door)
    raise Refusal(_of_moves(problem, "the functions change too many outside objects; keep them in one list"))


class _WritesMore(Exception):
    """The functions write to something that has been read as a constant."""


class _Task(NamedTuple):
    problem: Problem
    examples: Sequence[State]
    policy: Policy
    outside: Outside
    subjects: SubjectsOf

    def part(self, role: str) -> Any:
        """One of the problem's functions, or its goal."""
        return self.outside.read(role, getattr, self.problem, role)


def _translated(task: _Task) -> tuple[PythonUnit, dict[str, Specialization]]:
    unit, roots = _attempt(task, is_exhaustive=False)
    is_hopeless = any(
        root.result is NEVER or (name == "moves" and root.gaps and not _packs(root)) for name, root in roots.items()
    )
    if not is_hopeless and not any(function.effects for function in reachable(roots.values())):
        return unit, roots
    _, roots = _attempt(task, is_exhaustive=True)
    effects = _report(task.problem, roots, "effects")
    # What a refused call gives is unknown, so the form of the steps cannot be judged.
    gaps = _report(task.problem, roots, "gaps", only_on_lines=bool(effects))
    report = f"{effects}\n{gaps}".strip()
    raise Refusal(report or _of_moves(task.problem, "the functions always raise; try them on the start"))


def _attempt(task: _Task, *, is_exhaustive: bool) -> tuple[PythonUnit, dict[str, Specialization]]:
    needed: frozenset[ast.AST] = frozenset()
    while True:
        unit = PythonUnit(task.policy, task.outside)
        unit.needed, unit.is_exhaustive = needed, is_exhaustive
        try:
            return unit, _settled(unit, task)
        except Needed as need:
            needed |= need.nodes
        except Unsupported as refusal:
            raise Refusal(_of_moves(task.problem, str(refusal))) from None


def _finished(unit: PythonUnit, roots: dict[str, Specialization], problem: Problem) -> Translation:
    functions = reachable(roots.values())
    assembly = assembly_of(roots, functions, has_effects=unit.has_effects)
    if len(assembly) > MOST_ASSEMBLY_BYTES:
        raise Refusal(_of_moves(problem, "the functions are too large to compile; loop over a table of cases"))
    originals = _originals(unit, problem)
    blueprint = Blueprint(
        entries=(*roots,),
        fields=(*unit.fields,),
        policy=unit.policy,
        context_cells=unit.context_cells,
        tables=unit.tables,
        schema=unit.point.notes[Schema],
        originals=originals,
        may_write_to_tables=unit.point.notes[written.note_written_tables],
        has_memos=call_cached in unit.point.notes,
        may_call_python=call_out in unit.point.notes,
        cuts_links=unit.point.notes[States.is_cut],
        lines=(*unit.lines,),
        gaps=_report(problem, roots, "gaps"),
        states_hold_sets=unit.point.notes[is_set],
    )
    return Translation(assembly, blueprint, unit.objects, guards_of(unit.outside, problem, unit.objects))


def _originals(unit: PythonUnit, problem: Problem) -> int | None:
    """Their number among the objects. Raises `Refusal` if the code takes for a constant what it writes to."""
    if not unit.has_effects:
        return None
    try:
        return unit.number_of(written.originals_of(unit))
    except Unsupported as refusal:
        raise Refusal(_of_moves(problem, str(refusal))) from None


def _of_moves(problem: Problem, text: str) -> str:
    return located(definition_of(problem.moves), text)


def edge_subjects(part: Callable[[str], Any]) -> Subjects:
    return {"edges": (entries.list_edges, part("moves"))}


def _packs(root: Specialization) -> bool:
    return any(getattr(callee.body, "__func__", None) is States._pack for callee in root.callees)


def _settled(unit: PythonUnit, task: _Task) -> dict[str, Specialization]:
    """Each entry, translated until no function's assumptions have been overturned by another's."""
    frame = Frame(unit.point)
    b = Builder(unit, Specialization(lambda: None, []), frame)  # type: ignore[arg-type, return-value]
    states, tests_goal = _states(b, task)
    subjects = task.subjects(task.part) | CONVERSIONS | (CARRIERS if unit.has_effects else {})
    known_writes = len(unit.outside.writes)
    if tests_goal and task.subjects is _subjects:
        subjects["goal"] = entries.test_goal, task.part("goal")
    roots: dict[str, Specialization] = {}
    for _ in range(MOST_ROUNDS):
        if states.are_compared(b):
            subjects["equal"] = entries.compare, None
        for name, (entry, subject) in subjects.items():
            roots[name] = unit.specialization(
                name, entries.body_of(entry, states, subject, is_repaired=name in ROLES), entries.PARAMETERS
            )
            roots[name].is_cold = name in COLD_ENTRIES
        if any(function.gaps for function in reachable(roots.values())):  # what lies beyond them is not known
            signs_of_zeros(unit).revise(True)
        unit.point.notes[written.note_written_tables] = written.note_written_tables(b)
        if len(unit.outside.writes) > known_writes:
            raise _WritesMore
        stale = next((root for root in roots.values() if root.is_stale), None)
        if stale is None:
            unit.point.notes[is_set] = holds(b, states.type(b), is_set)
            unit.point.notes[States.is_cut] = is_cut = states.is_cut(b)
            if is_cut and callable(task.problem.goal) and task.part("goal") == NO_GOAL:  # its states are handed out
                raise Unsupported("an explored state links to another", "leave out its parent: the space has the paths")
            unit.point.notes[Schema] = schema_of(b, states.type(b))
            return roots
        unit.settle(stale, frame)
    raise Unsupported("the states keep changing their form", "keep each part of a state to one type")


def _subjects(part: Callable[[str], Any]) -> Subjects:
    """The goal and the key are seen to with the states."""
    most_loss = (0.0 if part("ends_anywhere") else inf) if part("maximizes") else None
    wrappers: dict[str, entries.Entry] = {
        "steps": partial(entries.expand, maximizes=part("maximizes")),
        "estimate": partial(entries.estimate, most_loss=most_loss),
        "standing": entries.read_dominance,
    }
    roles = {name: wrappers[role.gives] for name, role in ROLES.items() if role.gives in wrappers}
    subjects = {name: (entry, part(name)) for name, entry in roles.items() if part(name) is not None}
    if "dominance" in subjects:
        subjects["same_group"] = entries.compare_groups, part("dominance")
    return subjects


def _states(b: Builder, task: _Task) -> tuple[States, bool]:
    """And whether the goal needs a function. If it is a state like the others, its key will do."""
    problem, examples, key, survey = task.problem, task.examples, task.part("key"), Survey(b, of_states=True)
    b.unit.classes_made_anew = cache(partial(classes_made_anew, problem.moves, examples))
    if callable(problem.goal):
        return States(survey.of(examples), key), True
    if problem.backward:
        return States(survey.of([*examples, problem.goal]), key), False
    if type(problem.goal) is type(examples[0]) and (key or type(problem.goal).__hash__ is not None):
        with_goal = survey.of([*examples, problem.goal])
        if key or not is_ambiguous(b, with_goal):
            return States(with_goal, key), False
    return States(survey.of(examples), key), True


def _report(problem: Problem, roots: dict[str, Specialization], kind: str, *, only_on_lines: bool = False) -> str:
    """The gaps or the effects. One that arises on no line of the user's is laid at the first function that meets it."""
    notes: dict[tuple[Line, str], Line] = {}
    for role, root in roots.items():
        default = definition_of(getattr(problem, role, None) or problem.moves)
        for line, text in (note for function in reachable([root]) for note in getattr(function, kind)):
            if line != NOWHERE or not only_on_lines:
                notes.setdefault((line, text), default if line == NOWHERE else line)
    return "\n".join(located(*each) for each in sorted({(line, text) for (_, text), line in notes.items()}))
