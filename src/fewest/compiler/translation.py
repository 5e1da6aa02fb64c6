"""Translates a problem into one module of LLVM's assembly."""

import ast
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from fewest.compiler import entries
from fewest.compiler.core.builder import Builder, Frame
from fewest.compiler.core.unit import Specialization, reachable
from fewest.compiler.core.values import NEVER, Unsupported
from fewest.compiler.frontend.calling.callouts import call_out
from fewest.compiler.frontend.language import PythonUnit
from fewest.compiler.frontend.syntax.labels import Needed
from fewest.compiler.ir.function import METADATA
from fewest.compiler.ir.runtime import MOST_DEPTH, MOST_TURNS, Context, Policy
from fewest.compiler.loading.blueprint import Blueprint
from fewest.compiler.prelude.caching import call_cached
from fewest.compiler.states.packing import States, is_ambiguous
from fewest.compiler.types.instances import shared_by_states
from fewest.compiler.types.numeric.floats import signs_of_zeros
from fewest.compiler.types.objects import RUNTIME
from fewest.compiler.types.survey import Survey
from fewest.errors import CompileError
from fewest.problem import Problem, State

MOST_ROUNDS = 60
MOST_ASSEMBLY_BYTES = 6_000_000  # LLVM would take minutes, and gigabytes, over more
COLD_ENTRIES = ("encode", "decode")
Subjects: TypeAlias = dict[str, tuple[entries.Entry, Any]]  # each entry, and the function that it wraps
CONVERSIONS: Subjects = {name: (getattr(entries, name), None) for name in ("encode", "decode", "repack")}


def translate(
    problem: Problem,
    examples: Sequence[State],
    policy: Policy,
    *,
    parameters: Mapping[Any, Any] = {},
    subjects: Subjects | None = None,
    is_exhaustive: bool = False,
) -> tuple[str, Blueprint]:
    """Raises `CompileError`. The examples are states that a search has met. `subjects` replaces its functions."""
    needed: frozenset[ast.AST] = frozenset()
    while True:
        unit = PythonUnit(policy, parameters)
        unit.needed, unit.is_exhaustive = needed, is_exhaustive
        try:
            roots = _settled(unit, problem, examples, subjects)
            break
        except Needed as need:
            needed |= need.nodes
        except Unsupported as refusal:
            raise CompileError(str(refusal)) from None
    functions = reachable(roots.values())
    effects = [note for function in functions for note in function.effects]
    gaps = _report([note for function in functions for note in function.gaps])
    if is_exhaustive:
        raise CompileError(_report(effects) + "\n" * bool(effects and gaps) + gaps or "the functions always raise")
    if effects or any(
        root.result is NEVER or (name == "moves" and root.gaps and not _packs(root)) for name, root in roots.items()
    ):
        return translate(problem, examples, policy, subjects=subjects, is_exhaustive=True)
    assembly = _assembly(roots, functions)
    if len(assembly) > MOST_ASSEMBLY_BYTES:
        raise CompileError("the functions are too large to compile")
    return assembly, Blueprint(
        (*roots,),
        (*unit.objects,),
        (*unit.fields,),
        policy,
        call_cached in unit.point.notes,
        call_out in unit.point.notes,
        gaps,
        (*shared_by_states(unit),),
    )


def edge_subjects(problem: Problem) -> Subjects:
    return {"edges": (entries.list_edges, problem.moves)}


def _packs(root: Specialization) -> bool:
    return any(getattr(callee.body, "__func__", None) is States._pack for callee in root.callees)


def _settled(
    unit: PythonUnit, problem: Problem, examples: Sequence[State], subjects: Subjects | None
) -> dict[str, Specialization]:
    """Each entry, translated until no function's assumptions have been overturned by another's."""
    frame = Frame(unit.point)
    b = Builder(unit, Specialization(lambda: None, []), frame)  # type: ignore[arg-type, return-value]
    states, tests_goal = _states(b, problem, examples)
    subjects = (subjects or _subjects(problem, tests_goal=tests_goal)) | CONVERSIONS
    roots: dict[str, Specialization] = {}
    for _ in range(MOST_ROUNDS):
        if states.are_compared(b):
            subjects["equal"] = entries.compare, None
        for name, (entry, subject) in subjects.items():
            roots[name] = unit.specialization(name, entries.body_of(entry, states, subject), entries.PARAMETERS)
            roots[name].is_cold = name in COLD_ENTRIES
        if any(function.gaps for function in reachable(roots.values())):  # what lies beyond them is not known
            signs_of_zeros(unit).revise(True)
        stale = next((root for root in roots.values() if root.is_stale), None)
        if stale is None:
            return roots
        unit.settle(stale, frame)
    raise Unsupported("the states keep changing their form", "keep each part of a state to one type")


def _subjects(problem: Problem, *, tests_goal: bool) -> Subjects:
    subjects: Subjects = {
        "moves": (entries.expand, problem.moves),
        "backward": (entries.expand, problem.backward),
        "heuristic": (entries.estimate, problem.heuristic),
    }
    given = {name: subject for name, subject in subjects.items() if subject[1] is not None}
    return given | {"goal": (entries.test_goal, problem.goal)} if tests_goal else given


def _states(b: Builder, problem: Problem, examples: Sequence[State]) -> tuple[States, bool]:
    """And whether the goal needs a function. If it is a state like the others, its key will do."""
    key, survey = getattr(problem, "key", None), Survey(b, of_states=True)
    if callable(problem.goal):
        return States(survey.of(examples), key), True
    if problem.backward:
        return States(survey.of([*examples, problem.goal]), key), False
    if _is_like(problem.goal, examples[0]):
        with_goal = survey.of([*examples, problem.goal])
        if key or not is_ambiguous(b, with_goal):
            return States(with_goal, key), False
    return States(survey.of(examples), key), True


def _is_like(goal: Any, start: Any) -> bool:
    return type(goal) is type(start) and type(goal).__hash__ is not None


def _report(notes: list[tuple[tuple[str, int], str]]) -> str:
    lines = (f"{file}, line {line}: {text}" if file else text for (file, line), text in sorted({*notes}))
    return "\n".join(lines)


def _assembly(roots: dict[str, Specialization], functions: Sequence[Specialization]) -> str:
    declarations = {each for function in functions for each in function.declarations}
    texts = {function.name: function.text for function in functions}
    wrappers = [_wrapper(name, [root]) for name, root in roots.items()]
    wrappers.append(_wrapper("initialize", [function for function in functions if function.is_initializer]))
    return "\n".join([*sorted(declarations), *texts.values(), *wrappers, METADATA])


def _wrapper(name: str, bodies: list[Specialization]) -> str:
    """Starts the arena afresh, calls the bodies in turn, and lets go of Python's objects."""
    uses_python = any(function.declarations >= RUNTIME for function in reachable(bodies))
    lines = [f"define i64 @{name}(ptr %key, ptr %out, i64 %room, ptr %context) nounwind {{"]
    lines += [f"%{cell.name} = getelementptr i64, ptr %context, i64 {cell.value}" for cell in _WRAPPER_CELLS]
    lines += ["%base = load ptr, ptr %BASE", "%limit = load ptr, ptr %LIMIT", "store ptr %base, ptr %TOP"]
    lines += [
        "store ptr %limit, ptr %END",
        f"store i64 {MOST_TURNS}, ptr %TURNS",
        f"store i64 {MOST_DEPTH}, ptr %DEPTH",
    ]
    leave, status = "call void @leave_python(ptr %context)" if uses_python else "", "0"
    for number, body in enumerate(bodies):
        whole, arguments = body.result_type, "" if body.is_initializer else ", ptr %key, ptr %out, i64 %room"
        lines += [
            f"%result{number} = call fastcc {whole} @{body.name}(ptr %context{arguments})",
            f"%ok{number} = extractvalue {whole} %result{number}, 0",
            f"br i1 %ok{number}, label %next{number}, label %tripped",
            f"next{number}:",
        ]
        if not body.is_initializer:
            lines.append(f"{(status := '%status')} = extractvalue {whole} %result{number}, 1")
    return "\n".join(
        [*lines, leave, f"ret i64 {status}", "tripped:", leave, "%cause = load i64, ptr %STATUS", "ret i64 %cause", "}"]
    )


_WRAPPER_CELLS = (Context.TOP, Context.END, Context.BASE, Context.LIMIT, Context.STATUS, Context.TURNS, Context.DEPTH)
