"""A puzzle in words: its aim and its rules as sentences, and why a crossing or the whole puzzle fails."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from fewest.messages import Message
from fewest.river.model import BANKS, LEFT, RIGHT, Amount, Breach, Kind, Model, Rule

# Other languages know these with their articles, which depend on the noun.
BUILT_IN_NOUNS = frozenset(
    {"sheep", "wolves", "missionaries", "cannibals", "farmer", "wolf", "goat", "cabbage", "father", "mother"}
    | {"sons", "daughters", "officer", "thief", "runner", "hiker", "child", "elder"}
)
TOO_FEW_TRIPS = Message("river-few-trips", "there is no way within the limits on trips")


def aim(puzzle: Model) -> Message:
    goal = (
        Message("river-aim-time", "in the least time")
        if puzzle.timed
        else Message("river-aim-crossings", "in as few crossings as you can")
    )
    if puzzle.one_way and puzzle.boat.bridge:
        return Message("river-aim-bridge", "Get everyone over the bridge, {goal}.", goal=goal)
    if puzzle.one_way:
        return Message("river-aim", "Get everyone to the right bank, {goal}.", goal=goal)
    left, right = ([kind for kind in puzzle.kinds if kind.ends == bank] for bank in (LEFT, RIGHT))
    if not right:
        return Message("river-aim-left", "Get everyone to the left bank, {goal}.", goal=goal)
    return Message(
        "river-aim-both",
        "End with {right} on the right bank and {left} on the left, {goal}.",
        right=_all(map(_the, right)),
        left=_all(map(_the, left)),
        goal=goal,
    )


def rules(puzzle: Model) -> list[Message]:
    """All that a player must know beside the aim, a sentence each."""
    return [*_boat(puzzle), *_travellers(puzzle), *(_rule(puzzle, rule) for rule in puzzle.rules)]


def duration(puzzle: Model, time: Amount) -> Message:
    """Such as "5 minutes"; just the number if the puzzle has no unit."""
    count = _plain(time)
    one, several = {
        "seconds": (Message("river-second", "1 second"), Message("river-seconds", "{count:,} seconds", count=count)),
        "minutes": (Message("river-minute", "1 minute"), Message("river-minutes", "{count:,} minutes", count=count)),
        "hours": (Message("river-hour", "1 hour"), Message("river-hours", "{count:,} hours", count=count)),
        "": (Message("river-number", "{count:,}", count=count),) * 2,
    }[puzzle.time_unit]
    return one if time == 1 else several


def place_name(puzzle: Model, place: int) -> Message:
    """As a heading."""
    if place == LEFT:
        return Message("river-left-bank", "Left bank")
    if place == RIGHT:
        return Message("river-right-bank", "Right bank")
    if puzzle.islands == 1:
        return Message("river-island", "Island")
    return Message("river-island-number", "Island {number}", number=place - RIGHT)


def boat_name(puzzle: Model) -> Message:
    """As a heading."""
    return Message("river-bridge", "Bridge") if puzzle.boat.bridge else Message("river-boat", "Boat")


def refusal(puzzle: Model, breach: Breach) -> Message:
    """Why a crossing is not allowed, as a clause in lower case."""
    boat, place = puzzle.boat, _in(puzzle, breach.place)
    if breach.rule:
        return _forbidden(puzzle, breach.rule, place)
    seats, weight = boat.seats, _plain(boat.weight or 0)
    reasons = {
        "absent": Message("river-absent", "they are not all {place}", place=place),
        "trips": Message("river-no-trips", "not all of them have such a trip left"),
        "destination": Message("river-no-destination", "a crossing must go to another place"),
        "empty": Message("river-empty", "the boat cannot cross empty"),
        "seats": Message("river-seats", "the boat seats only {seats}", seats=seats),
        "weight": Message("river-weight", "the boat carries a weight of only {weight}", weight=weight),
        "rower": Message("river-rower", "nobody in the boat can row"),
    }
    if boat.bridge:
        reasons |= {
            "empty": Message("river-bridge-empty", "someone must carry the torch"),
            "seats": Message("river-bridge-seats", "the bridge holds only {seats}", seats=seats),
            "weight": Message("river-bridge-weight", "the bridge bears a weight of only {weight}", weight=weight),
            "rower": Message("river-bridge-rower", "none of them can carry the torch"),
        }
    return reasons[breach.what]


def broken_goal(puzzle: Model, rule: Rule) -> Message:
    victims, threats = (_all(_name(puzzle.kinds[kind]) for kind in kinds) for kinds in (rule.victims, rule.threats))
    if rule.alone:
        fault = Message("river-goal-alone", "one of these would be alone: {victims}", victims=victims)
    elif rule.outnumbered:
        fault = Message(
            "river-goal-outnumbered", "{threats} would outnumber {victims}", threats=threats, victims=victims
        )
    else:
        fault = Message(
            "river-goal-unsafe", "{threats} would be unguarded with {victims}", threats=threats, victims=victims
        )
    if puzzle.one_way:
        return Message("river-goal", "the goal itself breaks a rule: with everyone across, {fault}", fault=fault)
    return Message("river-goal-both", "the goal itself breaks a rule: at the end, {fault}", fault=fault)


def even_with_any_trips(reason: str) -> Message:
    return Message("river-any-trips", "even with no limit on trips, {reason}", reason=reason)


def dead_end(puzzle: Model, states: int | None, most_arrived: int) -> Message:
    """How far the states that can be reached come, and how many they are if that is known."""
    if states == 1:
        return Message("river-stuck", "no crossing can be made from the start")
    some = Message("river-some", "{most:,} of the {all:,} travellers", most=most_arrived, all=sum(puzzle.everyone))
    where = Message("river-across", "across") if puzzle.one_way else Message("river-arrived", "where they must end")
    if states is None:
        return Message("river-at-most", "at most {some} can be {where}", some=some, where=where)
    return Message(
        "river-dead-end",
        "only {states:,} states can be reached, with at most {some} {where}",
        states=states,
        some=some,
        where=where,
    )


def _boat(puzzle: Model) -> Iterator[Message]:
    boat, limits = puzzle.boat, []
    if boat.seats is not None:
        limits.append(Message("river-most-seats", "at most {seats:,} at a time", seats=boat.seats))
    if boat.weight is not None:
        limits.append(Message("river-most-weight", "a weight of at most {weight:,}", weight=_plain(boat.weight)))
    rowers = _any(_the(kind) for kind in puzzle.kinds if kind.rows)
    if boat.bridge:
        yield Message(
            "river-rule-bridge",
            "The bridge holds {limits}. It is dark, so those who cross must have the only torch with them.",
            limits=_all(limits),
        )
    else:
        yield Message("river-rule-boat", "The boat carries {limits}, and cannot cross empty.", limits=_all(limits))
    if not rowers:
        yield Message("river-rule-no-rowers", "Nobody can lead a crossing.")
    elif not all(kind.rows for kind in puzzle.kinds):
        yield (
            Message("river-rule-bearers", "Only {rowers} can carry the torch.", rowers=rowers)
            if boat.bridge
            else Message("river-rule-rowers", "Only {rowers} can row.", rowers=rowers)
        )
    if puzzle.islands:
        islands = (
            Message("river-an-island", "an island")
            if puzzle.islands == 1
            else Message("river-some-islands", "{count} islands", count=puzzle.islands)
        )
        yield Message(
            "river-rule-islands",
            "Travellers may also wait on {islands}. A trip between any two places is one crossing.",
            islands=islands,
        )


def _travellers(puzzle: Model) -> Iterator[Message]:
    if puzzle.boat.weight is not None:
        weights = _for_each(
            (Message("river-number", "{count:,}", count=_plain(kind.weight)), kind) for kind in puzzle.kinds
        )
        yield Message("river-rule-weights", "Each one's weight is {weights}.", weights=weights)
    if puzzle.timed:
        times = _for_each((duration(puzzle, kind.time), kind) for kind in puzzle.kinds)
        yield Message(
            "river-rule-times", "A crossing takes {times}. A group goes at the pace of its slowest.", times=times
        )
    if puzzle.limited:
        limited = (puzzle.kinds[kind] for kind in puzzle.limited)
        trips = _for_each((Message("river-number", "{count:,}", count=kind.trips), kind) for kind in limited)
        yield Message("river-rule-trips", "The most crossings that each may make is {trips}.", trips=trips)


def _for_each(values: Iterable[tuple[Message, Kind]]) -> str:
    kinds = defaultdict(list)
    for value, kind in values:
        kinds[value].append(_the(kind))
    return _all(Message("river-for", "{value} for {who}", value=value, who=_all(who)) for value, who in kinds.items())


def _rule(puzzle: Model, rule: Rule) -> Message:
    places = [place for place in (*BANKS, "boat") if rule in puzzle.rules_in(place)]
    phrases = [_in(puzzle, place) for place in places if place != "island" or puzzle.islands]
    if "left" in places and "right" in places:
        phrases[:2] = [Message("river-on-either-bank", "on either bank")]
    where = _any(phrases)
    victims = _any(_the(puzzle.kinds[kind]) for kind in rule.victims)
    if rule.alone:
        return Message(
            "river-rule-alone",
            "Never leave {victims} alone {where}.",
            victims=_any(_one_of(puzzle.kinds[kind]) for kind in rule.victims),
            where=where,
        )
    guards = _any(_one_of(puzzle.kinds[kind]) for kind in rule.guards)
    unless = Message("river-unless-there", ", unless {guards} is there too", guards=guards) if rule.guards else ""
    if rule.outnumbered:
        victims, threats = (_all(_the(puzzle.kinds[kind]) for kind in kinds) for kinds in (rule.victims, rule.threats))
        return Message(
            "river-rule-outnumbered",
            "Never let {threats} outnumber {victims} {where}{unless}.",
            threats=threats,
            victims=victims,
            where=where,
            unless=unless,
        )
    return Message(
        "river-rule-unsafe",
        "Never leave {victims} with {threats} {where}{unless}.",
        victims=victims,
        threats=_any(_the(puzzle.kinds[kind]) for kind in rule.threats),
        where=where,
        unless=unless,
    )


def _forbidden(puzzle: Model, rule: Rule, place: Message) -> Message:
    victims, threats, guards = (
        _any(_name(puzzle.kinds[kind]) for kind in kinds) for kinds in (rule.victims, rule.threats, rule.guards)
    )
    if rule.alone:
        return Message("river-alone", "{victims} may not be alone {place}", victims=victims, place=place)
    unless = Message("river-without", " without {guards}", guards=guards) if guards else ""
    values = {"victims": victims, "threats": threats, "unless": unless, "place": place}
    if rule.outnumbered:
        return Message("river-outnumbered", "{threats} may not outnumber {victims}{unless} {place}", **values)
    return Message("river-unsafe", "{victims} may not be with {threats}{unless} {place}", **values)


def _in(puzzle: Model, place: str) -> Message:
    one_island, bridge = puzzle.islands == 1, puzzle.boat.bridge
    return {
        "left": Message("river-on-left", "on the left bank"),
        "right": Message("river-on-right", "on the right bank"),
        "island": Message("river-on-island", "on the island")
        if one_island
        else Message("river-on-an-island", "on an island"),
        "boat": Message("river-on-bridge", "on the bridge") if bridge else Message("river-in-boat", "in the boat"),
    }[place]


def _name(kind: Kind) -> Message:
    return Message("name", "{name}", name=kind.name)


def _the(kind: Kind) -> Message:
    """With its article, unless it is a proper name such as "Mrs A" or "porter 2"."""
    if kind.name in BUILT_IN_NOUNS:
        return Message("name", "{name}", name=f"the {kind.name}")
    is_noun = kind.name.islower() and kind.name.replace(" ", "").isalpha() and len(kind.name) > 1
    return Message("river-the", "the {name}", name=kind.name) if is_noun else _name(kind)


def _one_of(kind: Kind) -> Message:
    return Message("river-one-of", "one of {them}", them=_the(kind)) if kind.number > 1 else _the(kind)


def _all(items: Iterable[str]) -> str:
    *others, last = [*items] or [""]
    return Message("river-and", "{others} and {last}", others=_commas(others), last=last) if others else last


def _any(items: Iterable[str]) -> str:
    *others, last = [*items] or [""]
    return Message("river-or", "{others} or {last}", others=_commas(others), last=last) if others else last


def _commas(items: Sequence[str]) -> str:
    """Halved, so that a long list does not nest deeply."""
    if len(items) == 1:
        return items[0]
    half = len(items) // 2
    return Message("river-comma", "{first}, {second}", first=_commas(items[:half]), second=_commas(items[half:]))


def _plain(amount: Amount) -> int | float:
    return float(amount) if isinstance(amount, Fraction) and amount.denominator > 1 else int(amount)
