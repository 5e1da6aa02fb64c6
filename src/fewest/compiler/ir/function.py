"""Writes one function in LLVM's assembly language."""

import struct
from collections.abc import Callable, Sequence
from functools import cache
from typing import NoReturn

from fewest.compiler.ir.runtime import Cause, Context

# Memory of one kind is never reached as another, which lets LLVM keep sizes and tables in registers.
ITEM, HEADER, CONTEXT, CONSTANT = (f"!tbaa !{number}" for number in (11, 12, 13, 14))
FREQUENT_CHECKS = (Cause.NO_ROOM, Cause.RANGE, Cause.RAISES, Cause.LIMIT)  # they share one exit, for speed
METADATA = "\n".join(
    [
        '!0 = !{!"branch_weights", i32 100000, i32 1}',
        '!5 = !{!"memory"}',
        *(f'!{n} = !{{!"kind {n}", !5}}\n!1{n} = !{{!{n}, !{n}, i64 0}}' for n in range(1, 5)),
    ]
)


class Unreachable(Exception):
    """The path that was being translated ends here."""


class Block:
    __slots__ = ("end", "lines", "name", "phis")

    def __init__(self, name: str) -> None:
        self.name = name
        self.phis: list[tuple[str, list[str]]] = []  # "%r = phi type" and its "[value, block]" sources
        self.lines: list[str] = []
        self.end = ""  # a block that is never finished trips, so a translation may stop anywhere


class Function:
    """It takes the context, and returns whether it finished and then its results. If not, the context has the cause."""

    def __init__(self) -> None:
        self.declarations: set[str] = set()
        self.size = 0  # in instructions
        self._blocks: list[Block] = []
        self._placed_exits: dict[tuple[str, int], None] = {}
        self._causes = {Cause.UNSUPPORTED}
        self._entry, self.block = self.new_block(), self.new_block()
        self._entry.end = f"br label {self.block.name}"

    def emit(self, instruction: str) -> str:
        """Add an instruction, and return the register of its result."""
        self.size += 1
        self.block.lines.append(f"%r{self.size} = {instruction}")
        return f"%r{self.size}"

    def do(self, instruction: str) -> None:
        self.block.lines.append(instruction)

    def emit_later(self) -> tuple[str, Callable[[int], None]]:
        """A register, and a function that says what number it holds."""
        register, lines = self.emit("add i64 0, 0"), self.block.lines
        position = len(lines) - 1
        return register, lambda number: lines.__setitem__(position, f"{register} = add i64 0, {number}")

    def phi(self, type_name: str, sources: list[str]) -> str:
        self.size += 1
        self.block.phis.append((f"%r{self.size} = phi {type_name}", sources))
        return f"%r{self.size}"

    def external(self, result: str, name: str, *arguments: str, attributes: str = "") -> str:
        """Call a function of LLVM, C or Python. Each argument is "type register"."""
        self.declarations.add(f"declare {result} @{name}({', '.join(each.split()[0] for each in arguments)})")
        call = f"call {result} @{name}({', '.join(arguments)}) {attributes}"
        if result != "void":
            return self.emit(call)
        self.do(call)
        return ""

    def resize(self, register: str, from_bits: int, to_bits: int, *, signed: bool = True) -> str:
        if from_bits == to_bits:
            return register
        operation = "trunc" if to_bits < from_bits else "sext" if signed else "zext"
        return self.emit(f"{operation} i{from_bits} {register} to i{to_bits}")

    # Memory

    def slot(self, type_name: str, initial: str | None = None) -> str:
        """A variable on the stack, which is set here."""
        current, self.block = self.block, self._entry
        slot, self.block = self.emit(f"alloca {type_name}"), current
        if initial is not None:
            self.do(f"store {type_name} {initial}, ptr {slot}")
        return slot

    def offset(self, pointer: str, count: str | int, stride: int = 1) -> str:
        return pointer if count in (0, "0") else self.emit(f"getelementptr [{stride} x i8], ptr {pointer}, i64 {count}")

    def load(self, leaves: tuple[str, ...], pointer: str, kind: str = ITEM) -> tuple[str, ...]:
        return tuple(
            self.emit(f"load {leaf}, ptr {self.offset(pointer, offset)}, align {align}, {kind}")
            for leaf, offset, align in placed(leaves)[0]
        )

    def store(self, leaves: tuple[str, ...], registers: Sequence[str], pointer: str, kind: str = ITEM) -> None:
        for (leaf, offset, align), register in zip(placed(leaves)[0], registers, strict=True):
            self.do(f"store {leaf} {register}, ptr {self.offset(pointer, offset)}, align {align}, {kind}")

    def move(self, target: str, source: str, size: str | int, *, may_overlap: bool = False) -> None:
        name = f"llvm.{'memmove' if may_overlap else 'memcpy'}.p0.p0.i64"
        self.external("void", name, f"ptr {target}", f"ptr {source}", f"i64 {size}", "i1 false")

    def read_context(self, cell: int, type_name: str = "i64") -> str:
        return self.emit(f"load {type_name}, ptr {self.offset('%context', int(cell), 8)}, {CONTEXT}")

    def write_context(self, cell: int, register: str, type_name: str = "i64") -> None:
        self.do(f"store {type_name} {register}, ptr {self.offset('%context', int(cell), 8)}, {CONTEXT}")

    def allocate(self, size: str | int) -> str:
        """Memory in the arena. The size must be far from overflowing."""
        if isinstance(size, int):
            size = -(-size // 8) * 8
        else:
            size = self.emit(f"and i64 {self.emit(f'add i64 {size}, 7')}, -8")
        start = self.read_context(Context.TOP, "ptr")
        top = self.offset(start, size)
        self.guard(self.emit(f"icmp ule ptr {top}, {self.read_context(Context.END, 'ptr')}"), Cause.LIMIT)
        self.write_context(Context.TOP, top, "ptr")
        return start

    def spend(self, cell: Context, amount: str | int) -> None:
        """Take from one of a call's allowances."""
        left = self.emit(f"sub i64 {self.read_context(cell)}, {amount}")
        self.write_context(cell, left)
        self.guard(self.emit(f"icmp sgt i64 {left}, 0"), Cause.LIMIT)

    # Control

    def new_block(self) -> Block:
        self._blocks.append(block := Block(f"%b{len(self._blocks)}"))
        return block

    def discard(self, first: Block) -> None:
        """Remove this block and all later ones. Nothing may lead to them."""
        del self._blocks[int(first.name[2:]) :]

    def jump(self, target: Block) -> None:
        self.block.end = f"br label {target.name}"

    def fork(self, bit: str) -> tuple[Block, Block]:
        yes, no = self.new_block(), self.new_block()
        self.block.end = f"br i1 {bit}, label {yes.name}, label {no.name}"
        return yes, no

    def switch(self, number: str, cases: Sequence[int]) -> list[Block]:
        blocks = [self.new_block() for _ in cases]
        arms = " ".join(f"i64 {case}, label {block.name}" for case, block in zip(cases[1:], blocks[1:], strict=True))
        self.block.end = f"switch i64 {number}, label {blocks[0].name} [{arms}]"
        return blocks

    def guard(self, bit: str, cause: Cause | None) -> None:
        """Trip unless `bit` is set. With no cause, a callee has already given it."""
        passed = self.new_block()
        self.block.end = f"br i1 {bit}, label {passed.name}, label {self._exit(cause)}, !prof !0"
        self.block = passed

    def trip(self, cause: Cause) -> NoReturn:
        self.block.end = f"br label {self._exit(cause)}"
        raise Unreachable

    def attempt(self, path: Callable[[], object]) -> bool:
        """Translate a path, and say whether its end can be reached."""
        raise NotImplementedError

    def when(self, bit: str, body: Callable[[], object]) -> None:
        """A branch whose body sets no variable of the program."""
        self.block, after = self.fork(bit)
        if self.attempt(body):
            self.jump(after)
        self.block = after

    def repeat(self, count: str, body: Callable[[str], object], first: str = "0") -> None:
        """A loop over `range(first, count)` whose body sets no variable of the program."""
        sources, header = [f"[{first}, {self.block.name}]"], self.new_block()
        self.jump(header)
        self.block = header
        index = self.phi("i64", sources)
        self.block, after = self.fork(self.emit(f"icmp slt i64 {index}, {count}"))
        if self.attempt(lambda: body(index)):
            sources.append(f"[{self.emit(f'add nuw nsw i64 {index}, 1')}, {self.block.name}]")
            self.jump(header)
        self.block = after

    def finish(self, leaves: tuple[str, ...], registers: Sequence[str]) -> None:
        whole = result_type(leaves)
        result = self.emit(f"insertvalue {whole} poison, i1 true, 0")
        for position, (leaf, register) in enumerate(zip(leaves, registers, strict=True), 1):
            result = self.emit(f"insertvalue {whole} {result}, {leaf} {register}, {position}")
        self.block.end = f"ret {whole} {result}"

    def invoke(self, name: str, leaves: Sequence[str], arguments: Sequence[str], results: tuple[str, ...]) -> list[str]:
        whole = result_type(results)
        listed = "".join(f", {leaf} {register}" for leaf, register in zip(leaves, arguments, strict=True))
        result = self.emit(f"call fastcc {whole} @{name}(ptr %context{listed})")
        self.guard(self.emit(f"extractvalue {whole} {result}, 0"), None)
        return [self.emit(f"extractvalue {whole} {result}, {position + 1}") for position in range(len(results))]

    def body(self, results: tuple[str, ...]) -> str:
        lines, unfinished = [], f"br label {self._exit(Cause.UNSUPPORTED)}"
        for block in self._blocks:
            lines.append(f"{block.name[1:]}:")
            lines += [f"{head} {', '.join(sources)}" for head, sources in block.phis]
            lines += block.lines
            lines.append(block.end or unfinished)
        for label, number in self._placed_exits:  # the innermost line is noted first, and stays
            name = f"{label}.{number}"
            lines += [
                f"{name}:",
                f"%{name}.cell = getelementptr i64, ptr %context, i64 {Context.LINE.value}",
                f"%{name}.old = load i64, ptr %{name}.cell, {CONTEXT}",
                f"%{name}.is.first = icmp eq i64 %{name}.old, 0",
                f"%{name}.new = select i1 %{name}.is.first, i64 {number}, i64 %{name}.old",
                f"store i64 %{name}.new, ptr %{name}.cell, {CONTEXT}",
                f"br label %{label}",
            ]
        for cause in sorted(self._causes):
            lines += [
                f"{cause.name}:",
                f"%{cause.name}.cell = getelementptr i64, ptr %context, i64 {Context.STATUS.value}",
                f"store i64 {cause.value}, ptr %{cause.name}.cell, {CONTEXT}",
                "br label %tripped",
            ]
        return "\n".join([*lines, "tripped:", f"ret {result_type(results)} zeroinitializer"])

    def _exit(self, cause: Cause | None) -> str:
        if cause is not None:
            self._causes.add(cause)
        label = "tripped" if cause is None else cause.name
        if cause in FREQUENT_CHECKS or not (number := self.line_number()):
            return f"%{label}"
        self._placed_exits[label, number] = None
        return f"%{label}.{number}"

    def line_number(self) -> int:
        """Of the user's line that is being translated, or 0."""
        raise NotImplementedError


def result_type(leaves: tuple[str, ...]) -> str:
    return f"{{{', '.join(['i1', *leaves])}}}"


@cache
def placed(leaves: tuple[str, ...]) -> tuple[list[tuple[str, int, int]], int]:
    """Each leaf with its offset and alignment in memory, and the bytes that they take together."""
    places, end, widest = [], 0, 1
    for leaf in leaves:
        size = -(-int(leaf[1:]) // 8) if leaf[0] == "i" else 8
        align = min(size, 8)
        start = -(-end // align) * align
        places.append((leaf, start, align))
        end, widest = start + size, max(widest, align)
    return places, -(-end // widest) * widest


def float_literal(number: float) -> str:
    return f"0x{struct.pack('>d', number).hex().upper()}"
