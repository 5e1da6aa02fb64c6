"""Seeded puzzles of format 2, and an exhaustive solver that follows each traveller and shares nothing with fewest."""

import heapq
from itertools import combinations, pairwise
from typing import NamedTuple

WHERE = ["banks", "boat", "left", "right", ["left", "boat"], ["banks", "boat"]]


def random_rule(random, names):
    victim, threat, *others = random.sample(names, len(names))
    rule = {"unsafe": [victim], "with": [threat], "unless": [], "outnumbered": random.random() < 0.3}
    for name in others:
        rule.get(random.choice(["unsafe", "with", "unless", "unless", "none"]), []).append(name)
    if random.random() < 0.3:
        rule = {"alone": rule["unsafe"]}
    return rule | ({"where": random.choice(WHERE)} if random.random() < 0.5 else {})


def random_kind(random, most):
    count = random.randint(1, most)
    extras = {
        "time": random.randint(1, 9),
        "weight": random.randint(0, 3),
        "rows": False,
        "ends": "left",
        "across": random.randint(0, count),
        "trips": random.randint(0, 5),
    }
    return {"count": count} | {key: value for key, value in extras.items() if random.random() < 0.2}


def random_frame(random):
    limits = random.choice([{"seats": 2}, {"seats": 2}, {"seats": 3}, {"weight": 4}, {"seats": 3, "weight": 5}])
    boat = limits | {"safe": random.random() < 0.5, "side": random.choice(["left"] * 5 + ["right"])}
    return {"format": 2, "boat": boat, "islands": random.choice([0, 0, 1])}


def random_puzzle(random):
    names = ["a", "b", "c"][: random.randint(2, 3)]
    travellers = {name: random_kind(random, 2) for name in names}
    rules = [random_rule(random, names) for _ in range(random.randint(0, 2))]
    is_crowded = sum(kind["count"] for kind in travellers.values()) > 4
    return random_frame(random) | {"travellers": travellers, "rules": rules} | ({"islands": 0} if is_crowded else {})


def symmetric_puzzle(random):
    """Three like parties, listed in any order; now and then one of them starts elsewhere or lacks a rule."""
    parts = {part: random_kind(random, 1) for part in "mw"[: random.randint(1, 2)]}
    travellers = [(f"{part}{party}", dict(kind)) for part, kind in parts.items() for party in range(3)]
    random.shuffle(travellers)
    if random.random() < 0.3:
        travellers[0][1]["across"] = 1
    roles, rules = [part + whose for part in parts for whose in (" own", " others")], []
    for template in [random_rule(random, roles) for _ in range(random.randint(0, 2))]:
        for party in range(3):
            meant = {" own": [party], " others": [other for other in range(3) if other != party]}
            named = {key: value for key, value in template.items() if key not in ("where", "outnumbered")}
            rules.append(
                template | {key: [f"{r[0]}{n}" for r in value for n in meant[r[1:]]] for key, value in named.items()}
            )
    frame = random_frame(random) | ({"islands": 0} if any("trips" in kind for kind in parts.values()) else {})
    return frame | {"travellers": dict(travellers), "rules": rules[random.random() < 0.2 :]}


class Person(NamedTuple):
    name: str
    place: int  # left, right, then the islands
    trips: float


def first_state(data):
    people = [
        Person(name, int(number < kind.get("across", 0)), kind.get("trips", float("inf")))
        for name, kind in data["travellers"].items()
        for number in range(kind.get("count", 1))
    ]
    return tuple(sorted(people)), int(data["boat"].get("side") == "right")


def is_safe(data, people, place):
    spellings = {"boat": {"boat"}, 0: {"banks", "left"}, 1: {"banks", "right"}}.get(place, {"banks"})
    for rule in data.get("rules", []):
        where = rule.get("where", ["banks", "boat"] if data["boat"].get("safe") else "banks")
        if spellings & set([where] if isinstance(where, str) else where):
            at_risk, threats, guards, lonely = (
                sum(person.name in rule.get(role, []) for person in people)
                for role in ("unsafe", "with", "unless", "alone")
            )
            if lonely and len(people) == 1:
                return False
            if at_risk and not guards and threats > (at_risk if rule.get("outnumbered") else 0):
                return False
    return True


def crossings(data, state):
    """The time to each next state."""
    (people, boat), places, found = state, range(2 + data.get("islands", 0)), {}
    able = [index for index, person in enumerate(people) if person.place == boat and person.trips]
    for size in range(1, data["boat"].get("seats", len(able)) + 1):
        for party in combinations(able, size):
            kinds = [data["travellers"][people[index].name] for index in party]
            if sum(kind.get("weight", 1) for kind in kinds) > data["boat"].get("weight", 99):
                continue
            if any(kind.get("rows", True) for kind in kinds) and is_safe(data, [people[i] for i in party], "boat"):
                for to in set(places) - {boat}:
                    after = [Person(p.name, to, p.trips - 1) if i in party else p for i, p in enumerate(people)]
                    if all(is_safe(data, [p for p in after if p.place == place], place) for place in places):
                        found[tuple(sorted(after)), to] = max(kind.get("time", 1) for kind in kinds)
    return found


def is_over(data, state):
    return all(person.place == (data["travellers"][person.name].get("ends") != "left") for person in state[0])


def best_and_count(data):
    """The least time, or None, and how many ways take it."""
    start = first_state(data)
    times, ways, queue, best, count = {start: 0}, {start: 1}, [(0, start)], None, 0
    while queue and (best is None or queue[0][0] <= best):
        time, state = heapq.heappop(queue)
        if time > times[state]:
            continue
        if is_over(data, state):
            best, count = time, count + ways[state]
            continue
        for after, more in crossings(data, state).items():
            if time + more < times.get(after, float("inf")):
                times[after], ways[after] = time + more, 0
                heapq.heappush(queue, (time + more, after))
            ways[after] += ways[state] if time + more == times[after] else 0
    return best, count


def as_people(puzzle, state):
    people = [
        Person(kind.name, place, trips)
        for place, (group, left) in enumerate(zip(puzzle.places(state), puzzle.trips_left(state), strict=True))
        for position, kind in enumerate(puzzle.kinds)
        for trips in left.get(position, [float("inf")] * group[position])
    ]
    return tuple(sorted(people)), state[-1]


def assert_legal(data, result):
    puzzle = result.puzzle
    states = [as_people(puzzle, state) for state in result.states]
    assert states[0] == first_state(data)
    assert is_over(data, states[-1])
    assert sum(crossings(data, state)[after] for state, after in pairwise(states)) == result.cost
    assert list(map(puzzle.after, result.states, result.moves)) == result.states[1:]
    assert not any(map(puzzle.breach, result.states, result.moves))
