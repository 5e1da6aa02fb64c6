"""Whether a test can change what a function gives, or only has it raise, log or note the time."""

import dis
from collections.abc import Callable, Sequence
from itertools import takewhile

from fewest.reads.bytecode import Step

JUMPS = ("JUMP_FORWARD", "JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT")
ENDINGS = ("POP_TOP", "POP_JUMP", "STORE_", "DELETE_", "RAISE_", "RETURN_", "YIELD_")  # of a statement or a test
PADDING = ("NOP", "NOT_TAKEN", "EXTENDED_ARG", "PUSH_NULL")
RAISES, RETURNS_NONE = -1, -2


class Branches:
    """`is_aside` is given the steps that load the first name of a statement, such as `log.debug`."""

    def __init__(self, steps: Sequence[Step], is_aside: Callable[[Sequence[Step]], bool]) -> None:
        self._steps, self._is_aside, self._sequels = steps, is_aside, dict[int, int]()
        self._positions = {step.instruction.offset: at for at, step in reversed([*enumerate(steps)])}

    def decides(self, step: Step) -> bool:
        """Whether the value that this step works on may matter."""
        end = self._end(self._positions[step.instruction.offset])
        return not self._steps[end].op.startswith("POP_JUMP") or self._meeting(end) is None

    def _end(self, at: int) -> int:
        def is_last(step: Step) -> bool:
            return step.op.startswith(ENDINGS) or step.instruction.opcode in dis.hasjrel

        return next((end for end in range(at, len(self._steps)) if is_last(self._steps[end])), -1)

    def _meeting(self, jump: int) -> int | None:
        """Where both ways go on, if that is one place."""
        sequels = {self._sequel(jump + 1), self._sequel(self._positions[self._steps[jump].operand])} - {RAISES}
        return None if len(sequels) > 1 else next(iter(sequels), RAISES)

    def _sequel(self, at: int) -> int:
        """The first statement from here on that may matter."""
        if at not in self._sequels:
            self._sequels[at] = at  # a loop comes back to it
            self._sequels[at] = self._skipped(at)
        return self._sequels[at]

    def _skipped(self, at: int) -> int:
        first, last = self._steps[at], self._steps[end := self._end(at)]
        if first.op in PADDING:
            return self._sequel(at + 1)
        if first.op in JUMPS:
            return self._sequel(self._positions[first.operand])
        if last.op == "RAISE_VARARGS":
            return RAISES
        if last.op.startswith("RETURN_") and end <= at + 1 and first.op.endswith("_CONST") and first.operand is None:
            return RETURNS_NONE  # Python copies this into each branch
        if last.op.startswith("POP_JUMP"):
            return at if (meeting := self._meeting(end)) is None else meeting
        attributes = takewhile(lambda step: step.op in ("LOAD_ATTR", "LOAD_METHOD"), self._steps[at + 1 : end])
        is_aside = last.op.startswith(("POP_TOP", "STORE_")) and self._is_aside([first, *attributes])
        return self._sequel(end + 1) if is_aside else at
