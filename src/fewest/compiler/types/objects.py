"""Objects that only Python can look into, and the calls to Python that make and read them."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from fewest.compiler.core.bits import Reader, Writer
from fewest.compiler.core.builder import Builder
from fewest.compiler.core.facts import Fact
from fewest.compiler.core.flow import Junction
from fewest.compiler.core.unions import UnionType, convert, holds, options_of, select
from fewest.compiler.core.values import POINTER, Const, Keywords, Puller, Type, Value, const
from fewest.compiler.ir.runtime import Cause, Context
from fewest.compiler.loading.copies import Originals
from fewest.compiler.loading.support import Handles

CLASS_OFFSET, ITEMS_OFFSET = object.__basicsize__ - 8, tuple.__basicsize__
GIL, KEPT, CALLOUTS, TOP, END = (Context[name].value for name in ("GIL", "KEPT", "CALLOUTS", "TOP", "END"))

# The GIL is taken when a call first needs Python. It, and every object that was made, is let go when the call ends.
RUNTIME = {
    "declare i32 @PyGILState_Ensure()",
    "declare void @PyGILState_Release(i32)",
    "declare void @Py_DecRef(ptr)",
    "declare i32 @PyErr_ExceptionMatches(ptr)",
    "declare void @PyErr_Clear()",
    "declare void @PyErr_SetInterrupt()",
    "declare ptr @PyErr_Occurred()",
    f"""
define internal void @take_gil(ptr %context) noinline {{
  %gil.at = getelementptr i64, ptr %context, i64 {GIL}
  %gil = load i64, ptr %gil.at
  %is.held = icmp ne i64 %gil, 0
  br i1 %is.held, label %done, label %take
take:
  %state = call i32 @PyGILState_Ensure()
  %wide = zext i32 %state to i64
  %held = add i64 %wide, 1
  store i64 %held, ptr %gil.at
  %count.at = getelementptr i64, ptr %context, i64 {CALLOUTS}
  %count = load i64, ptr %count.at
  %more = add i64 %count, 1
  store i64 %more, ptr %count.at
  br label %done
done:
  ret void
}}
define internal i1 @keep(ptr %context, ptr %object) noinline {{
  %is.null = icmp eq ptr %object, null
  br i1 %is.null, label %failed, label %check
check:
  %top.at = getelementptr i64, ptr %context, i64 {TOP}
  %end.at = getelementptr i64, ptr %context, i64 {END}
  %node = load ptr, ptr %top.at
  %end = load ptr, ptr %end.at
  %top = getelementptr i64, ptr %node, i64 2
  %fits = icmp ule ptr %top, %end
  br i1 %fits, label %link, label %full
link:
  %kept.at = getelementptr i64, ptr %context, i64 {KEPT}
  %older = load ptr, ptr %kept.at
  %older.at = getelementptr i64, ptr %node, i64 1
  store ptr %object, ptr %node
  store ptr %older, ptr %older.at
  store ptr %node, ptr %kept.at
  store ptr %top, ptr %top.at
  ret i1 true
full:
  call void @Py_DecRef(ptr %object)
  br label %failed
failed:
  ret i1 false
}}
@PyExc_KeyboardInterrupt = external global ptr
define internal void @leave_python(ptr %context) noinline {{
entry:
  %gil.at = getelementptr i64, ptr %context, i64 {GIL}
  %kept.at = getelementptr i64, ptr %context, i64 {KEPT}
  %gil = load i64, ptr %gil.at
  %is.held = icmp ne i64 %gil, 0
  br i1 %is.held, label %held, label %done
held:
  %interrupt = load ptr, ptr @PyExc_KeyboardInterrupt
  %matches = call i32 @PyErr_ExceptionMatches(ptr %interrupt)
  call void @PyErr_Clear()
  %first = load ptr, ptr %kept.at
  br label %next
next:
  %node = phi ptr [%first, %held], [%older, %drop]
  %is.last = icmp eq ptr %node, null
  br i1 %is.last, label %dropped, label %drop
drop:
  %object = load ptr, ptr %node
  %older.at = getelementptr i64, ptr %node, i64 1
  %older = load ptr, ptr %older.at
  call void @Py_DecRef(ptr %object)
  br label %next
dropped:
  %was.interrupted = icmp ne i32 %matches, 0
  br i1 %was.interrupted, label %again, label %release
again:
  call void @PyErr_SetInterrupt()
  br label %release
release:
  store ptr null, ptr %kept.at
  store i64 0, ptr %gil.at
  %wide = sub i64 %gil, 1
  %state = trunc i64 %wide to i32
  call void @PyGILState_Release(i32 %state)
  br label %done
done:
  ret void
}}""",
}


class Unknown:
    """Stands for the class of an object that only Python can look into. Nothing may be concluded from it."""


class ObjectType(Type):
    """Every operation on it calls Python. It `is_shared` if it may be, or be a view of, something that outlives it."""

    cls, leaves = Unknown, POINTER.leaves

    def __init__(self, *, is_shared: bool) -> None:
        super().__init__(is_shared)
        self.is_shared = is_shared

    def join(self, b: Builder, other: Any) -> Type:
        return self if self.is_shared else other

    def accepts(self, other: Type) -> bool:
        return isinstance(other, ObjectType)

    def is_canonical(self, b: Builder) -> bool:
        return False

    def box(self, b: Builder, value: Value) -> str:
        return value.reg

    def unbox(self, b: Builder, pointer: str) -> Value:
        return Value(self, (pointer,))

    def pack(self, b: Builder, value: Value, bits: Writer) -> None:
        bits.put(as_i64(b, call(b, const(_handles(b).number), [value])))

    def unpack(self, b: Builder, bits: Reader) -> Value:
        number = Value(OBJECT, (new(b, "PyLong_FromLongLong", f"i64 {bits.take()}"),))
        return Value(self, (call(b, const(_handles(b).objects.__getitem__), [number]),))

    def puller(self, b: Builder, value: Value) -> Puller:
        iterator = new(b, "PyObject_GetIter", f"ptr {value.reg}")

        def pull(done: Junction) -> Value:
            item = api(b, "ptr", "PyIter_Next", f"ptr {iterator}")
            b.guard(b.emit(f"icmp eq ptr {api(b, 'ptr', 'PyErr_Occurred')}, null"), Cause.RAISES)
            done.jump_unless(b.emit(f"icmp ne ptr {item}, null"))
            b.spend(Context.TURNS, 64)
            return Value(SHARED_OBJECT if b.read(hold_shared(b)) else self, (_kept(b, item),))

        return pull


OBJECT, SHARED_OBJECT = ObjectType(is_shared=False), ObjectType(is_shared=True)


def hold_shared(b: Builder) -> Fact:
    """Whether an object that the call owns may have a part that it does not, such as a copy of one of its lists."""
    return b.unit.point.fact(hold_shared, False)


def _handles(b: Builder) -> Handles:
    return b.unit.remember(Handles, Handles)


def is_object(value: Value) -> bool:
    return type(value.type) is ObjectType


def holds_object(b: Builder, type_: Type) -> bool:
    return holds(b, type_, lambda part: isinstance(part, ObjectType))


def api(b: Builder, result: str, name: str, *arguments: str) -> str:
    """Call a function of Python's C interface."""
    b.declarations |= RUNTIME
    b.do("call void @take_gil(ptr %context)")
    return b.external(result, name, *arguments)


def new(b: Builder, name: str, *arguments: str) -> str:
    """Call one that gives a new object, or raises."""
    return _kept(b, api(b, "ptr", name, *arguments))


def _kept(b: Builder, pointer: str) -> str:
    b.guard(b.emit(f"call i1 @keep(ptr %context, ptr {pointer})"), Cause.RAISES)
    return pointer


def call(b: Builder, callee: Value, args: Sequence[Value], keywords: Keywords | None = None) -> str:
    """Have Python make this call, with copies of the arguments."""
    pointers = [box(b, value) for value in (callee, *args, *(keywords or {}).values())]
    array = b.slot(f"[{len(pointers)} x ptr]")
    for position, pointer in enumerate(pointers[1:]):
        b.do(f"store ptr {pointer}, ptr {b.offset(array, position, 8)}")
    names = b.unit.pointer_to(b, b.unit.remember((call, *keywords), lambda: (*keywords,))) if keywords else "null"
    return new(b, "PyObject_Vectorcall", f"ptr {pointers[0]}", f"ptr {array}", f"i64 {len(args)}", f"ptr {names}")


def wrap(pointer: str) -> Value:
    return Value(OBJECT, (pointer,))


def as_i64(b: Builder, pointer: str) -> str:
    overflow = b.slot("i32")
    number = api(b, "i64", "PyLong_AsLongLongAndOverflow", f"ptr {pointer}", f"ptr {overflow}")
    b.expect(b.emit(f"icmp eq i32 {b.emit(f'load i32, ptr {overflow}')}, 0"))
    return number


def tuple_size(b: Builder, pointer: str) -> str:
    return api(b, "i64", "PyTuple_Size", f"ptr {pointer}")


def tuple_item(b: Builder, pointer: str, position: str | int) -> str:
    return api(b, "ptr", "PyTuple_GetItem", f"ptr {pointer}", f"i64 {position}")


def fill_tuple(b: Builder, pointer: str, position: str | int, value: Value) -> None:
    """The tuple is new, and takes over a reference."""
    if not (item := value.type.new_reference(b, value)):
        b.external("void", "Py_IncRef", f"ptr {(item := box(b, value))}")
    b.do(f"store ptr {item}, ptr {b.offset(b.offset(pointer, ITEMS_OFFSET), position, 8)}")


def append(b: Builder, objects_list: str, item: str) -> None:
    status = api(b, "i32", "PyList_Append", f"ptr {objects_list}", f"ptr {item}")
    b.guard(b.emit(f"icmp eq i32 {status}, 0"), Cause.RAISES)


def box(b: Builder, value: Value) -> str:
    if not value.type.parts(b):
        return value.type.box(b, value)
    return b.outline(box, _box, value, is_cold=True).reg


def _box(b: Builder, value: Value) -> Value:
    if isinstance(value.type, UnionType):
        return value.type.select(b, value, lambda option: Value(POINTER, (box(b, option),)), POINTER)
    made = Value(POINTER, (value.type.box(b, value),))
    return _unless_carrying(
        b, value.type, lambda: made, lambda: Value(POINTER, (value.type.carried_back(b, value, made.reg),)), POINTER
    )


def _unless_carrying(
    b: Builder, held: Type, usual: Callable[[], Value], carrying: Callable[[], Value], result: Type
) -> Value:
    if not (b.unit.has_effects and held.is_mutable):
        return usual()
    return select(b, b.read_context(Context.IS_CARRYING), [usual, carrying], result)


def originals(b: Builder) -> Originals:
    return b.unit.remember(Originals, Originals)


def unbox(b: Builder, pointer: str, target: Type) -> Value:
    """It trips unless the object is of exactly this type."""
    if not target.parts(b):
        return _unbox(target, b, Value(POINTER, (pointer,)))
    return b.outline((unbox, target), partial(_unbox, target), Value(POINTER, (pointer,)), is_cold=True)


def _unbox(target: Type, b: Builder, source: Value) -> Value:
    if isinstance(target, (ObjectType, Const)):
        return target.unbox(b, source.reg)
    cls = b.emit(f"load ptr, ptr {b.offset(source.reg, CLASS_OFFSET)}")

    def is_of(option: Type) -> str:
        return b.emit(f"icmp eq ptr {cls}, {b.unit.pointer_to(b, option.cls)}")

    if not isinstance(target, UnionType):
        if options_of(target):
            b.expect(is_of(target))
        usual = partial(target.unbox, b, source.reg)
        return _unless_carrying(b, target, usual, partial(target.carried_in, b, source.reg, usual), target)
    options = target.options
    tag = str(next((tag for tag, option in enumerate(options) if isinstance(option, ObjectType)), 0))
    for position, option in enumerate(options):
        if not isinstance(option, ObjectType):
            tag = b.emit(f"select i1 {is_of(option)}, i64 {position}, i64 {tag}")

    def as_option(option: Type) -> Value:
        return convert(b, unbox(b, source.reg, option), target)

    return select(b, tag, [partial(as_option, option) for option in options], target)
