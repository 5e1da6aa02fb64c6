"""A function's instructions, the names in them, and their digest."""

import dis
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from types import CodeType
from typing import Any, NamedTuple

SIGNATURE_FLAGS = 0x2C  # `*args`, `**keywords`, and being a generator
LOCAL_LOADS = ("LOAD_FAST", "LOAD_DEREF", "LOAD_CLOSURE")


class Step(NamedTuple):
    op: str
    operand: Any
    instruction: dis.Instruction

    @property
    def stack_effect(self) -> int:
        return dis.stack_effect(self.instruction.opcode, self.instruction.arg)


@lru_cache(maxsize=1024)
def steps_of(code: CodeType) -> list[Step]:
    """The instructions, with each that fuses two accesses to variables taken apart."""
    steps = []
    for instruction in dis.get_instructions(code):
        op, operand = instruction.opname, instruction.argval
        if "_FAST" in op:
            verbs = [word for word in op.split("_") if word in ("LOAD", "STORE", "DELETE")]
            names = operand if len(verbs) == 2 else [operand]
            steps += [Step(f"{verb}_FAST", name, instruction) for verb, name in zip(verbs, names, strict=True)]
        elif op == "LOAD_COMMON_CONSTANT" and not callable(operand) and instruction.argrepr == repr(operand):
            steps.append(Step("LOAD_CONST", operand, instruction))  # such as None, from Python 3.15 on
        else:
            steps.append(Step(op, code.co_consts[instruction.arg or 0] if op == "KW_NAMES" else operand, instruction))
    return steps


def may_stop_early(code: CodeType, get_iter: Step) -> bool:
    """Whether the loop that begins here has a `break` or a `return`, or is a generator that `next` may be given."""
    steps = [step for step in steps_of(code) if step.op != "EXTENDED_ARG"]
    loop, *rest = steps[steps.index(get_iter) + 1 :]
    if loop.op != "FOR_ITER":
        return "next" in code.co_names
    body = [step for step in rest if step.instruction.offset < loop.operand]
    return any(step.op.startswith("RETURN_") or (_is_jump(step) and step.operand >= loop.operand) for step in body)


def _is_jump(step: Step) -> bool:
    return step.instruction.opcode in dis.hasjrel


def with_inner(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from with_inner(constant)


@lru_cache(maxsize=1024)
def names_in(code: CodeType) -> frozenset[str]:
    """Those of attributes and globals. A word in a string may name an attribute too, for `format` or a `match`."""
    steps = (step for inner in with_inner(code) for step in steps_of(inner))
    operands = (step.operand for step in steps if step.op.startswith("LOAD_") and step.op not in LOCAL_LOADS)
    texts = chain.from_iterable(operand if type(operand) is tuple else [operand] for operand in operands)
    return frozenset(word for text in texts if type(text) is str for word in attributes_in(text))


def attributes_in(text: str) -> list[str]:
    return re.findall(r"(?:^|\.)(\w+)", text)


def is_generated(code: CodeType) -> bool:
    """Whether it is a dataclass's way to compare or show its fields."""
    return code.co_qualname.startswith("__create_fn__") and code.co_name != "__init__"


def text_of(code: CodeType) -> bytes:
    """All that decides what it does. Line numbers and docstrings are left out."""
    signature = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_flags & SIGNATURE_FLAGS
    steps = [(step.op, _shown(step.operand), _mode(step)) for step in steps_of(code)]
    return repr((signature, code.co_varnames, steps, code.co_exceptiontable)).encode()


def _mode(step: Step) -> int | None:
    """The argument of an instruction, unless it is a position among the constants."""
    return None if step.instruction.opcode in dis.hasconst else step.instruction.arg


def _shown(operand: Any) -> Any:
    if isinstance(operand, CodeType):
        return text_of(operand).decode()
    if type(operand) in (tuple, frozenset):
        items = [*map(_shown, operand)]
        return items if type(operand) is tuple else ("set", sorted(items, key=repr))
    return type(operand).__name__, hex(operand) if type(operand) is int else repr(operand)
