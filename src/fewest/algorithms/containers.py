"""The kinds of container and variable that a workspace may declare, beside `int` and `bool`.

Each engine makes them from these annotations, and snapshots and traces read them in the same way.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from heapq import heappop, heappush
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias, get_type_hints

from fewest.algorithms.record import Plan, workspace_class
from fewest.problem import Cost

Handle: TypeAlias = Any
Entry: TypeAlias = tuple[Cost, Cost, int, Cost, Handle]  # f, two tie-breakers, g, state
STATE, COST, NUMBER = "state", "cost", "number"


class Kind(NamedTuple):
    """A table maps states to items. A queue, a stack or a heap holds the open states."""

    form: Literal["variable", "table", "list", "queue", "stack", "heap"]
    fields: tuple[str, ...]  # of an item, which is a tuple if there are several
    role: str = ""  # if it is made only for a problem that has this function


class Heap:
    """The open list of a best-first search; `heap[0]` is its least entry.

    Many entries share their f and depth rank, so only those pairs are sorted, each with a bucket of entries. Entries
    arrive in order of age, and a negative age rank means that the newest comes first.
    """

    def __init__(self) -> None:
        self._ranks: list[tuple[Cost, Cost, Any]] = []  # each with its bucket
        self._buckets: dict[tuple[Cost, Cost], Any] = {}  # the least entry is last
        self._length = 0

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, position: int) -> Entry:
        return self._ranks[position][2][-1]

    def __iter__(self) -> Iterator[Entry]:
        """From the least entry on."""
        ranks = self._ranks.copy()
        while ranks:
            yield from reversed(heappop(ranks)[2])

    def clear(self) -> None:
        self._ranks, self._buckets, self._length = [], {}, 0

    def extend(self, entries: Iterable[Entry]) -> None:
        """They are given from the least on, and pushed in order of age."""
        listed = [*entries]
        for entry in [*(e for e in reversed(listed) if e[2] < 0), *(e for e in listed if e[2] >= 0)]:
            self.push(entry)

    def push(self, entry: Entry) -> None:
        rank = entry[0], entry[1]
        bucket = self._buckets.get(rank)
        self._length += 1
        if bucket is None:
            self._buckets[rank] = bucket = [entry] if entry[2] < 0 else deque([entry])  # a list is far smaller
            heappush(self._ranks, (*rank, bucket))
        elif entry[2] < 0:
            bucket.append(entry)
        else:
            bucket.insert(0, entry)

    def pop_least(self) -> Entry:
        bucket = self._ranks[0][2]
        self._length -= 1
        if len(bucket) == 1:
            del self._buckets[heappop(self._ranks)[:2]]
        return bucket.pop()


StateVariable: TypeAlias = Annotated[Handle, Kind("variable", (STATE,))]
CostVariable: TypeAlias = Annotated[Cost, Kind("variable", (COST,))]
StateTable: TypeAlias = Annotated[dict[Handle, Handle], Kind("table", (STATE,))]
CostTable: TypeAlias = Annotated[dict[Handle, Cost], Kind("table", (COST,))]
NumberTable: TypeAlias = Annotated[dict[Handle, int], Kind("table", (NUMBER,))]
StateList: TypeAlias = Annotated[list[Handle], Kind("list", (STATE,))]
NumberList: TypeAlias = Annotated[list[int], Kind("list", (NUMBER,))]
CostList: TypeAlias = Annotated[list[Cost], Kind("list", (COST,))]
LinkList: TypeAlias = Annotated[list[tuple[Handle, Cost, int]], Kind("list", (STATE, COST, NUMBER))]
OpenQueue: TypeAlias = Annotated[deque[Handle], Kind("queue", (STATE,))]
# An entry whose number is not 0 is only a marker, and no open state.
OpenStack: TypeAlias = Annotated[list[tuple[Handle, Cost, int]], Kind("stack", (STATE, COST, NUMBER))]
OpenHeap: TypeAlias = Annotated[Heap, Kind("heap", (COST, COST, NUMBER, COST, STATE))]

WHOLE_NUMBER = Kind("variable", (NUMBER,))


@cache
def declared(function: Callable[..., Any], *forms: str) -> dict[str, Kind]:
    """The containers and variables of an algorithm's workspace by name, or those that have these forms.

    A role that follows a kind in an annotation, as in `Annotated[StateList, "dominance"]`, becomes its `role`.
    """
    hints = get_type_hints(workspace_class(function), include_extras=True)
    kinds = {name: WHOLE_NUMBER if hint in (int, bool) else _kind(*hint.__metadata__) for name, hint in hints.items()}
    return {name: kind for name, kind in kinds.items() if kind.form in forms or not forms}


def _kind(kind: Kind, role: str = "") -> Kind:
    return kind._replace(role=role)


def declared_for(plan: Plan[Any], *forms: str) -> dict[str, Kind]:
    """Without those for a role that the plan's problem lacks."""
    return _declared_with(plan.algorithm.function, "dominance" if plan.problem.dominance else "", forms)


@cache
def _declared_with(function: Callable[..., Any], role: str, forms: tuple[str, ...]) -> dict[str, Kind]:
    return {name: kind for name, kind in declared(function, *forms).items() if kind.role in ("", role)}
