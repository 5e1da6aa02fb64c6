import re

from fewest.compiler.ir.inlining import MOST_COPIED_LINES, with_inlining


def function(name, *callees, lines=0, attributes=""):
    body = [*(f"call void @{callee}()" for callee in callees), *["; a line"] * lines, "ret void"]
    return "\n".join([f"\ndefine internal void @{name}() {attributes} {{", *body, "}"])


def inlined(*functions):
    return re.findall(r"@(\w+)\(\) alwaysinline", with_inlining("".join(functions)))


def test_a_large_function_is_inlined_only_if_it_is_called_once():
    once, twice = (function(name, lines=MOST_COPIED_LINES) for name in ("once", "twice"))
    caller = function("caller", "small", "small", "once", "twice", "twice")
    assert inlined(function("small"), once, twice, caller) == ["small", "small", "once"]


def test_small_functions_that_call_each_other_twice_do_not_double_without_end():
    chain = [function(f"f{n + 1}", f"f{n}", f"f{n}") for n in range(12)]
    assert len(set(inlined(function("f0"), *chain))) < 12


def test_cycles_and_cold_code_keep_their_calls():
    assert inlined(function("even", "odd", "even"), function("odd", "even")) == ["even"]
    assert (
        inlined(function("small"), function("cold", "small", attributes="noinline optnone"), function("f", "cold"))
        == []
    )
