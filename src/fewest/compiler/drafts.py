"""Translates one function again and again, until all that the translation assumes is true."""

from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from fewest.compiler.assembly import INT_WIDTHS, Trip
from fewest.compiler.builder import Builder, Effort
from fewest.compiler.calls import call
from fewest.compiler.entries import Entry
from fewest.compiler.outside import Outside
from fewest.compiler.patience import Patience
from fewest.compiler.place import Place
from fewest.compiler.refusal import NeedsWiderInts, Restart, TextNeeded, TooMuchCode, Unreachable, Unsupported
from fewest.compiler.shapes import Shape
from fewest.compiler.tables import Tables

EFFORTS = (Effort(256, 3_500), Effort(24, 3_500), Effort(4, 3_500), Effort(1, 60_000))
MOST_TRANSLATIONS = 400


class Translation(NamedTuple):
    assembly: str
    trips: list[Trip]
    tables: Tables  # the assembly points into these


class Draft:
    """What has been learnt of one function. It holds for any shape, as long as `outside` is unchanged."""

    def __init__(self, entry: Entry, subject: Any) -> None:
        self.entry, self.subject = entry, subject
        self.outside = Outside()
        self._lines_needing_text: set[str] = set()
        self._root, self._efforts = Place(), [*EFFORTS]
        self._tables = {bits: Tables(bits) for bits in INT_WIDTHS}

    def translate(self, shape: Shape, least_int_bits: int = 64, patience: Patience | None = None) -> Translation:
        """With the narrowest integers that hold its constants, and as much unrolling as LLVM takes in quickly."""
        self.outside.patience = patience = patience or Patience()
        widths = [bits for bits in INT_WIDTHS if bits >= least_int_bits]
        for _ in range(MOST_TRANSLATIONS):
            patience.expect()
            try:
                if translation := self._attempt(shape, widths[0]):
                    return translation
            except NeedsWiderInts:
                widths.pop(0)
                if not widths:
                    advice = "split it into a tuple of smaller ones"
                    raise Unsupported(f"an integer needs more than {INT_WIDTHS[-1]} bits", advice) from None
            except TooMuchCode:
                if len(self._efforts) == 1:
                    raise Unsupported("the function is too large to compile", "simplify it") from None
                self._efforts.pop(0)
        raise Unsupported("a value keeps changing its form, as a tuple nested ever deeper does", "use a flat tuple")

    def _attempt(self, shape: Shape, int_bits: int) -> Translation | None:
        b = Builder(int_bits, self._root, self._efforts[0], self._tables[int_bits], self.outside)
        b.call, b.lines_needing_text = partial(call, b), self._lines_needing_text
        try:
            with suppress(Unreachable):
                status = self.entry(b, shape, self.subject)
                b.block.end = f"ret i64 {status}"
        except Restart:
            return None
        except TextNeeded as need:
            self._lines_needing_text.add(need.location)
            self._root = Place()
            return None
        except (Unsupported, AssertionError, ValueError):
            if not b.revised:  # otherwise it may come of an assumption that has since been corrected
                raise
        return None if b.revised else Translation(b.text("entry"), [*b.trips], b.tables)
