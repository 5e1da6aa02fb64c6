"""Writes to the copies of outside objects, which lie at the bottom of the arena and last from call to call.

What a write replaces goes into a journal first. If the call trips, all is put back, and Python makes the call afresh.
If it has stored a pointer there, all that it has made lasts too, until the copies are next made anew.
"""

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.values import NONE, POINTER, Raw, Value
from fewest.compiler.ir.runtime import Context

NODE = ("ptr", "ptr", "i64")  # the node before it, where the bytes that follow belong, and their number
UNDO = f"""
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
define internal void @undo(ptr %context) noinline {{
entry:
  %journal = getelementptr i64, ptr %context, i64 {Context.JOURNAL.value}
  %latest = load ptr, ptr %journal
  br label %next
next:
  %node = phi ptr [%latest, %entry], [%earlier, %put_back]
  %is.done = icmp eq ptr %node, null
  br i1 %is.done, label %done, label %put_back
put_back:
  %target.at = getelementptr i64, ptr %node, i64 1
  %size.at = getelementptr i64, ptr %node, i64 2
  %bytes = getelementptr i64, ptr %node, i64 3
  %earlier = load ptr, ptr %node
  %target = load ptr, ptr %target.at
  %size = load i64, ptr %size.at
  call void @llvm.memcpy.p0.p0.i64(ptr %target, ptr %bytes, i64 %size, i1 false)
  br label %next
done:
  ret void
}}""".strip().split("\n", 1)


def lasts(b: Builder, pointer: str) -> str:
    """Whether it points into the part of the arena that lasts."""
    is_above = b.emit(f"icmp uge ptr {pointer}, {b.read_context(Context.BASE, 'ptr')}")
    is_below = b.emit(f"icmp ult ptr {pointer}, {b.read_context(Context.LASTING_END, 'ptr')}")
    return b.all_of(is_above, is_below)


def before_write(b: Builder, pointer: str, size: int | str, *, has_pointers: bool) -> None:
    """To memory that may be older than this call."""

    def note() -> None:
        b.outline(_append, _append, Value(POINTER, (pointer,)), Value(Raw("i64"), (str(size),)))
        if has_pointers:
            b.write_context(Context.KEEPS_ARENA, "1")

    if b.unit.has_effects:
        b.when(lasts(b, pointer), note)


def _append(b: Builder, pointer: Value, size: Value) -> Value:
    node = b.allocate(b.emit(f"add nuw i64 {size.reg}, 24"))
    b.store(NODE, [b.read_context(Context.JOURNAL, "ptr"), pointer.reg, size.reg], node)
    b.move(b.offset(node, 24), pointer.reg, size.reg)
    b.write_context(Context.JOURNAL, node, "ptr")
    return NONE
