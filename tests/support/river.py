"""A naive river solver that shares nothing with the product. It reads a puzzle as the dict of its file."""

import heapq
from itertools import product

from hypothesis import strategies as st

SMALL_BOATS = [{"seats": 2}, {"seats": 3}, {"weight": 4}, {"seats": 3, "weight": 5}, {"seats": 1}]


@st.composite
def puzzles(draw, most_each=2, boats=SMALL_BOATS):
    """The dict of a small puzzle file, and a start."""
    names = ["a", "b", "c", "d"][: draw(st.integers(2, 4))]
    kind = st.fixed_dictionaries(
        {"count": st.integers(0, most_each)},
        optional={"weight": st.integers(0, 3), "time": st.integers(0, 4), "rows": st.booleans()},
    )
    travellers = {name: draw(kind) for name in names}
    rules = []
    for _ in range(draw(st.integers(0, 2))):
        victim, threat, *others = draw(st.permutations(names))
        rule = {"unsafe": [victim], "with": [threat], "unless": [], "outnumbered": draw(st.booleans())}
        for name in others:
            rule.get(draw(st.sampled_from(["unsafe", "with", "unless", "none"])), []).append(name)
        rules.append(rule)
    limits = draw(st.sampled_from(boats))
    data = {"format": 1, "boat": {**limits, "safe": draw(st.booleans())}, "travellers": travellers, "rules": rules}
    waiting = [kind["count"] - draw(st.integers(0, kind["count"])) for kind in travellers.values()]
    return data, (*waiting, draw(st.integers(0, 1)))


def sheep_data(sheep, wolves, boat=2, safe=False):
    return {
        "format": 1,
        "boat": {"seats": boat, "safe": safe},
        "travellers": {"sheep": {"count": sheep}, "wolves": {"count": wolves}},
        "rules": [{"unsafe": ["sheep"], "with": ["wolves"], "unless": [], "outnumbered": True}],
    }


def is_safe(data, group):
    here = dict(zip(data["travellers"], group, strict=True))
    for rule in data["rules"]:
        victims, threats, guards = (sum(here[name] for name in rule[role]) for role in ("unsafe", "with", "unless"))
        if victims and threats and not guards and (threats > victims or not rule["outnumbered"]):
            return False
    return True


def crossings(data, state):
    """(load, next state, time) for every legal crossing."""
    kinds, boat, (*left, side) = list(data["travellers"].values()), data["boat"], state
    shore = [kind["count"] - count if side else count for kind, count in zip(kinds, left, strict=True)]
    for load in product(*(range(count + 1) for count in shore)):
        aboard = [kind for kind, count in zip(kinds, load, strict=True) for _ in range(count)]
        if len(aboard) > boat.get("seats", 99) or sum(kind.get("weight", 1) for kind in aboard) > boat.get(
            "weight", 99
        ):
            continue
        if not any(kind.get("rows", True) for kind in aboard) or (boat["safe"] and not is_safe(data, load)):
            continue
        after = [count + (moved if side else -moved) for count, moved in zip(left, load, strict=True)]
        across = [kind["count"] - count for kind, count in zip(kinds, after, strict=True)]
        if is_safe(data, after) and is_safe(data, across):
            yield load, (*after, 1 - side), max(kind.get("time", 1) for kind in aboard)


def distances(data, start):
    """The least time to each state that can be reached."""
    found, queue = {}, [(0, start)]
    while queue:
        time, state = heapq.heappop(queue)
        if state not in found:
            found[state] = time
            for _, after, more in crossings(data, state):
                heapq.heappush(queue, (time + more, after))
    return found


def least_time(data, start):
    return min((time for state, time in distances(data, start).items() if not any(state[:-1])), default=None)


def count_best(data, start):
    """How many ways take the least time. Every crossing must take some."""
    times, best = distances(data, start), least_time(data, start)
    ways = dict.fromkeys(times, 0) | {start: 1}
    for state in times:  # nearest first
        for _, after, time in crossings(data, state):
            if times[state] + time == times[after]:
                ways[after] += ways[state]
    return sum(ways[state] for state, time in times.items() if time == best and not any(state[:-1]))


def assert_legal(data, result):
    steps = zip(result.states[:-1], result.moves, result.states[1:], strict=True)
    times = [{step[:2]: step[2] for step in crossings(data, before)}[load, after] for before, load, after in steps]
    assert sum(times) == result.cost
    assert not any(result.states[-1][:-1])


def sheep_crossings(sheep, wolves, boat):
    """The fewest crossings, layer by layer: quick enough to cover every count."""
    loads = [(s, w) for s in range(boat + 1) for w in range(boat + 1 - s) if s + w]
    safe = {
        (s, w)
        for s, w in product(range(sheep + 1), range(wolves + 1))
        if not 0 < s < w and not 0 < sheep - s < wolves - w
    }
    layer, seen, count = {(sheep, wolves)}, [{(sheep, wolves)}, set()], 0
    while layer and (0, 0) not in layer:
        count += 1
        sign = -1 if count % 2 else 1
        layer = ({(s + sign * ds, w + sign * dw) for s, w in layer for ds, dw in loads} & safe) - seen[count % 2]
        seen[count % 2] |= layer
    return count if layer else None
