"""Writes one function in LLVM's assembly language."""

import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple, NoReturn

from fewest.compiler.place import Place
from fewest.compiler.refusal import NeedsWiderInts, TooMuchCode, Unreachable

# Every compiled function is  status = f(key, out, room, scratch). A negative status is -1 - the index of a `Trip`.
PARAMETERS = "ptr noalias readonly %key, ptr noalias %out, i64 %room, ptr noalias %scratch"
INT_WIDTHS = (64, 192, 512)  # 128 would need division routines that not every platform has
SCRATCH_BYTES = 32 << 20  # for the sequences that one call makes; each call starts afresh


class Cause(Enum):
    """Why a compiled function gave up on a state."""

    NO_ROOM = "the steps do not fit their buffer"
    MISFIT = "a state does not have the form of the others"
    OVERFLOW = "an integer grows too large"
    INEXACT = "a number is too large to hold exactly in a float"
    RAISES = "an exception is raised"
    UNCOMMON = "a value takes a form that does not compile"
    SCRATCH = "one call builds too many sequences"
    SLOW = "one call loops for too long"


class Trip(NamedTuple):
    cause: Cause
    location: str


@dataclass(eq=False)
class Block:
    name: str
    phis: dict[str, list[str]] = field(default_factory=dict)  # "%r = phi type" and its "[value, block]" sources
    lines: list[str] = field(default_factory=list)
    end: str = "unreachable"
    order: int = -1  # of first use; a block comes after all that dominate it


class Assembly:
    def __init__(self, int_bits: int, place: Place, most_registers: float) -> None:
        self.int_bits, self.int, self.cell_bytes = int_bits, f"i{int_bits}", int_bits // 8
        self.place = place
        self.trips: dict[Trip, Block] = {}
        self._most_registers = most_registers
        self._blocks: list[Block] = []
        self._homes: dict[str, Block] = {}
        self._declarations: set[str] = set()
        self._entered = 0
        self.entry = self.block = self.new_block()
        self.enter(self.entry)
        self._scratch_used = self.variable("i64", "0")

    def emit(self, instruction: str) -> str:
        """Add an instruction, and return the register of its result."""
        register = self._register()
        self.block.lines.append(f"{register} = {instruction}")
        return register

    def do(self, instruction: str) -> None:
        self.block.lines.append(instruction)

    def phi(self, type_name: str, sources: list[str]) -> str:
        register = self._register()
        self.block.phis[f"{register} = phi {type_name}"] = sources
        return register

    def call_external(self, result: str, name: str, *arguments: str) -> str:
        """Each argument is "type register". `nobuiltin` keeps LLVM from using one that rounds otherwise."""
        types = ", ".join(argument.split()[0] for argument in arguments)
        self._declarations.add(f"declare {result} @{name}({types})")
        return self.emit(
            f"call {result} @{name}({', '.join(arguments)}){'' if name.startswith('llvm.') else ' nobuiltin'}"
        )

    def divide(self, left: str, right: str) -> str:
        """Rounds towards zero. Inlined, a wide division might narrow to 128 bits, for which LLVM needs a library."""
        t = self.int
        if self.int_bits == 64:
            return self.emit(f"sdiv {t} {left}, {right}")
        self._declarations.add(f"define {t} @divide({t} %a, {t} %b) noinline {{\n%q = sdiv {t} %a, %b\nret {t} %q\n}}")
        return self.emit(f"call {t} @divide({t} {left}, {t} {right})")

    def literal(self, number: int) -> str:
        if not -(1 << self.int_bits - 1) <= number < 1 << self.int_bits - 1:
            raise NeedsWiderInts
        return str(int(number))

    def resize(self, register: str, from_bits: int, to_bits: int, signed: bool = True) -> str:
        if from_bits == to_bits:
            return register
        operation = "trunc" if to_bits < from_bits else "sext" if signed else "zext"
        return self.emit(f"{operation} i{from_bits} {register} to i{to_bits}")

    def word(self, register: str) -> str:
        """An integer that is known to be small, as 64 bits."""
        return self.resize(register, self.int_bits, 64)

    def offset(self, pointer: str, words: str, stride: int = 1) -> str:
        return self.emit(f"getelementptr inbounds [{stride} x i8], ptr {pointer}, i64 {words}")

    def stack_memory(self, size: int) -> str:
        with self.inside(self.entry):
            return self.emit(f"alloca [{size} x i8], align 8")

    def variable(self, type_name: str, initial: str) -> str:
        with self.inside(self.entry):
            slot = self.emit(f"alloca {type_name}")
            self.do(f"store {type_name} {initial}, ptr {slot}")
        return slot

    def allocate(self, count: str, stride: int) -> str:
        """Scratch memory for `count` items, which lasts until the function returns."""
        self.guard(self.emit(f"icmp ule {self.int} {count}, {SCRATCH_BYTES}"), Cause.SCRATCH)
        used = self.emit(f"load i64, ptr {self._scratch_used}")
        total = self.emit(f"add nuw i64 {used}, {self.emit(f'mul nuw i64 {self.word(count)}, {stride}')}")
        self.guard(self.emit(f"icmp ule i64 {total}, {SCRATCH_BYTES}"), Cause.SCRATCH)
        self.do(f"store i64 {total}, ptr {self._scratch_used}")
        return self.offset("%scratch", used)

    def free_scratch(self) -> None:
        self.do(f"store i64 0, ptr {self._scratch_used}")

    def new_block(self) -> Block:
        self._blocks.append(Block(f"%b{len(self._blocks)}"))
        return self._blocks[-1]

    def enter(self, block: Block) -> None:
        if block.order < 0:
            block.order = self._entered = self._entered + 1
        self.block = block

    @contextmanager
    def inside(self, block: Block) -> Iterator[None]:
        """Add straight-line code to the end of an earlier block."""
        current, self.block = self.block, block
        try:
            yield
        finally:
            self.block = current

    def first_block_with(self, registers: list[str]) -> Block:
        """The earliest block at whose end all of these exist."""
        return max([self.entry, *(self._homes.get(name, self.entry) for name in registers)], key=lambda b: b.order)

    def jump(self, target: Block) -> None:
        self.block.end = f"br label {target.name}"

    def fork(self, condition: str, if_true: Block, if_false: Block) -> None:
        self.block.end = f"br i1 {condition}, label {if_true.name}, label {if_false.name}"

    def guard(self, condition: str, cause: Cause) -> None:
        """Trip unless `condition` holds."""
        passed = self.new_block()
        self.fork(condition, passed, self._exit(cause))
        self.block.end += ", !prof !0"
        self.enter(passed)

    def trip(self, cause: Cause) -> NoReturn:
        self.jump(self._exit(cause))
        raise Unreachable

    def repeat(self, count: str, body: Callable[[str], None]) -> None:
        """A loop over `range(count)` whose body sets no variable of the program."""
        header, inner, after = self.new_block(), self.new_block(), self.new_block()
        sources = [f"[0, {self.block.name}]"]
        self.jump(header)
        self.enter(header)
        index = self.phi(self.int, sources)
        self.fork(self.emit(f"icmp slt {self.int} {index}, {count}"), inner, after)
        self.enter(inner)
        try:
            body(index)
            following = self.emit(f"add nuw nsw {self.int} {index}, 1")
            sources.append(f"[{following}, {self.block.name}]")
            self.jump(header)
        except Unreachable:
            pass
        self.enter(after)

    def text(self, name: str) -> str:
        # Without these attributes LLVM calls `memcpy` for sequences of a few items.
        lines = [*sorted(self._declarations), f'define i64 @{name}({PARAMETERS}) nounwind "no-builtins" {{']
        for block in self._blocks:
            phis = [f"{head} {', '.join(sources)}" for head, sources in block.phis.items()]
            lines += [f"{block.name[1:]}:", *phis, *block.lines, block.end]
        return "\n".join([*lines, "}", '!0 = !{!"branch_weights", i32 100000, i32 1}'])

    def _register(self) -> str:
        if len(self._homes) > self._most_registers:
            raise TooMuchCode
        register = f"%r{len(self._homes)}"
        self._homes[register] = self.block
        return register

    def _exit(self, cause: Cause) -> Block:
        trip = Trip(cause, self.place.location)
        if trip not in self.trips:
            block = self.new_block()
            block.end = f"ret i64 {-1 if cause is Cause.NO_ROOM else -2 - len(self.trips)}"
            self.trips[trip] = block
        return self.trips[trip]


def float_literal(number: float) -> str:
    return f"0x{struct.pack('>d', number).hex().upper()}"


def address_literal(address: int) -> str:
    return f"inttoptr (i64 {address} to ptr)"
