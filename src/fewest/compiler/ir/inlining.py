"""Chooses which calls to inline. LLVM's own inliner comes only with its whole pipeline, which takes too long."""

import re
from collections import Counter

MOST_COPIED_LINES = 120  # of a function that is called from several places, with all that it inlines
DEFINE = "\ndefine "
CALL = re.compile(r"call [^@\n]*@([\w.]+)\(.*\)")


def with_inlining(assembly: str) -> str:
    """Marks the calls of functions that are small or called once. A callee must come first, which keeps cycles out."""
    declarations, *functions = assembly.split(DEFINE)
    calls = Counter(CALL.findall(assembly))
    inlined_lines: dict[str, int] = {}

    def marked(call: re.Match[str]) -> str:
        return f"{call[0]} alwaysinline" if call[1] in inlined_lines else call[0]

    texts = [declarations]
    for text in functions:
        head = text.partition("\n")[0]
        name = head.partition("@")[2].partition("(")[0]
        lines = text.count("\n") + sum(inlined_lines.get(callee, 0) for callee in CALL.findall(text))
        texts.append(text if "optnone" in head else CALL.sub(marked, text))
        if "noinline" not in head and (lines <= MOST_COPIED_LINES or calls[name] == 1):
            inlined_lines[name] = lines
    return DEFINE.join(texts)
