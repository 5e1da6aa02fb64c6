"""Puts the translated functions in one module, with a wrapper for each entry that a search calls."""

from collections.abc import Sequence

from fewest.compiler.core.journal import UNDO
from fewest.compiler.core.unit import Specialization, reachable
from fewest.compiler.ir.function import METADATA
from fewest.compiler.ir.runtime import MOST_TURNS, Context
from fewest.compiler.types.objects import RUNTIME


def assembly_of(roots: dict[str, Specialization], functions: Sequence[Specialization], *, has_effects: bool) -> str:
    declarations = {each for function in functions for each in function.declarations} | {*(UNDO if has_effects else ())}
    texts = {function.name: function.text for function in functions}
    wrappers = [_wrapper(name, [root], has_effects=has_effects) for name, root in roots.items()]
    wrappers.append(_wrapper("initialize", [function for function in functions if function.is_initializer]))
    return "\n".join([*sorted(declarations), *texts.values(), *wrappers, METADATA])


def _wrapper(name: str, bodies: list[Specialization], *, has_effects: bool = False) -> str:
    """Starts the arena afresh above what lasts, calls the bodies in turn, and lets go of Python's objects."""
    uses_python = any(function.declarations >= RUNTIME for function in reachable(bodies))
    lines = [f"define i64 @{name}(ptr %key, ptr %out, i64 %room, ptr %context) nounwind {{"]
    lines += [f"%{cell.name} = getelementptr i64, ptr %context, i64 {cell.value}" for cell in _WRAPPER_CELLS]
    lines += ["%base = load ptr, ptr %LASTING_END", "%limit = load ptr, ptr %LIMIT", "store ptr %base, ptr %TOP"]
    lines += [
        "store ptr %limit, ptr %END",
        f"store i64 {MOST_TURNS}, ptr %TURNS",
        "%stack = alloca i8",
        "store ptr %stack, ptr %STACK",
        *(f"store i64 0, ptr %{cell.name}" for cell in (*_ZEROED_CELLS, *(_EFFECTS_CELLS if has_effects else ()))),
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
    lines += [leave, _KEEPING if has_effects else "", f"ret i64 {status}"]
    lines += ["tripped:", leave, "call void @undo(ptr %context)" if has_effects else ""]
    return "\n".join([*lines, "%cause = load i64, ptr %STATUS", "ret i64 %cause", "}"])


_ZEROED_CELLS = Context.DEPTH, Context.LINKS, Context.LINE, Context.IGNORES_ORDER, Context.FLOOR
_EFFECTS_CELLS = Context.JOURNAL, Context.KEEPS_ARENA, Context.IS_CARRYING
_KEEPING = """%keeps = load i64, ptr %KEEPS_ARENA
%does.keep = icmp ne i64 %keeps, 0
%top = load ptr, ptr %TOP
%lasting = select i1 %does.keep, ptr %top, ptr %base
store ptr %lasting, ptr %LASTING_END"""
_WRAPPER_CELLS = (
    *_EFFECTS_CELLS,
    *(Context[name] for name in ("TOP", "END", "LASTING_END", "LIMIT", "STATUS", "TURNS", "STACK")),
    *_ZEROED_CELLS,
)
