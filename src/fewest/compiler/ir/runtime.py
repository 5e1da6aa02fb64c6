"""What compiled code and its callers agree on: the reasons to trip, and the context that each thread passes in."""

from enum import IntEnum
from typing import NamedTuple

EXACT_COST_BITS = 52  # a compiled search adds costs as floats, and the sum of two such integers is exact
EXACT_COSTS = 1 << EXACT_COST_BITS


class Cause(IntEnum):
    """Why compiled code gave a state back. It is the status that an entry returns."""

    NO_ROOM = -1  # the steps do not fit their buffer
    RANGE = -2  # a number does not fit its field of the layout
    FORM = -3  # a value is not of the type that was expected
    OVERFLOW = -4  # an integer needs more bits
    SPARSE = -5  # an item lies outside its bit set
    RAISES = -6
    UNSUPPORTED = -7
    LIMIT = -8  # of memory, loop turns or recursion in one call
    EFFECT = -9  # something that outlives the call would be changed
    FORGOTTEN = -10  # a link to an earlier state is followed farther than it was packed
    ORDER = -11  # the order of a set would decide something
    CROWDED = -12  # the copies of the outside objects that are written to must be made anew


class Context(IntEnum):
    """The 64-bit cells of a context."""

    TOP = 0  # the arena holds all that one call makes, and each call starts it afresh
    END = 1
    BASE = 2
    STATUS = 3
    TURNS = 4
    DEPTH = 5
    LAYOUT = 6
    OLD_LAYOUT = 7
    MISFIT_FIELD = 8  # or, while linking, the number of the table
    MISFIT_VALUE = 9
    GIL = 10  # 0, or what PyGILState_Ensure returned plus 1
    KEPT = 11  # a linked list of the Python objects that this call owns
    CALLOUTS = 12
    OBJECTS = 13  # the tuple of the program's Python objects
    MEMO_TOP = 14  # the arena of `functools.cache`, which lasts
    MEMO_END = 15
    LIMIT = 16  # where the arena at BASE ends
    LINKS = 17  # how many states, each within the last, are being packed or converted
    LINE = 18  # the number, in the blueprint, of the line that has tripped
    IGNORES_ORDER = 19
    FLOOR = 20  # of the arena, in a turn of a caller's loop over a set: see `core/order.py`
    LASTING_END = 21  # of the part of the arena that lasts: see `core/journal.py`
    JOURNAL = 22
    KEEPS_ARENA = 23
    CROWDED_AT = 24  # where that part must not reach
    IS_CARRYING = 25  # outside objects in or back
    STACK = 26  # where it was when the call began
    DEEPEST = 27  # by Python's own limit of recursion
    MEMOS = 28  # then a table for each cached function, and then the values that are computed for each search


MOST_MEMOS = 48
CONTEXT_CELLS = Context.MEMOS + MOST_MEMOS
MOST_TURNS = 1 << 27  # in one call, so that an endless loop cannot outlast Ctrl-C
MOST_DEPTH, MOST_STACK_BYTES = 400, 256 << 10  # a thread may have only 512 kB


class Head(IntEnum):
    """A layout's first cells. A field follows for each number in a state: its least value, bits and mask."""

    WORDS = 0
    BITS = 1
    ALPHABET = 2  # the characters that states hold
    PLACES = 3  # for each code point, its place in the alphabet plus 1


FIELD_CELLS = 3
LENGTH, LETTERS = -1, -2  # the misfits that are of no one field
SMALL_BITS = 32
LIMB_BITS = 60  # the widest field; a longer number takes several


class Field(NamedTuple):
    is_repeated: bool  # for each item of a row
    least_bits: int
    most_bits: int


class Policy(NamedTuple):
    """The bets that are made throughout a program. One that is lost is changed, and all is translated again."""

    int_bits: int = 63  # beyond which arithmetic trips
    hash_bits: int = 63  # likewise, within a `__hash__`
    kept_links: int = 0  # how many of the earlier states that a state links to are packed with it
    small_state_ints: bool = True  # whether those in states have `SMALL_BITS`, so that adding them needs no check
    int_bit_sets: bool = True
    cost_form: int = 0  # see `loading/cost_forms.py`
    varies: bool = False  # whether outside numbers and the sizes of tables are data, so that searches share code
    writes_to_tables: bool = False  # whether a write to a container that may be a part of a table is taken for one
