"""Lower bounds on the time that remains. They ignore the rules, and count every island with the left bank."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import accumulate
from math import inf, lcm, prod

from fewest.problem import Cost, Heuristic
from fewest.river.model import LEFT, RIGHT, Amount, Model, State

MOST_PAIRED = 200  # travellers


def bound(puzzle: Model, seats: int) -> Heuristic:
    if repays_pairing(puzzle, seats):
        return paired_times(puzzle, seats)
    quickest = min(kind.time for kind in puzzle.kinds)
    if puzzle.has_one_goal and not puzzle.islands:
        return _head_count(seats, quickest)
    crossings = _crossings_to_each_bank(puzzle, seats)
    return lambda state: max(crossings(state)) * quickest


def repays_pairing(puzzle: Model, seats: int) -> bool:
    """Pairing takes far longer than a head count, so it needs many states for each traveller."""
    kinds, travellers = [kind for kind in puzzle.kinds if kind.number], sum(puzzle.everyone)
    applies = puzzle.one_way and seats > 1 and any(kind.rows for kind in kinds) and travellers <= MOST_PAIRED
    states = 2 * prod(kind.number + 1 for kind in kinds) ** (1 + puzzle.islands)
    return applies and len({kind.time for kind in kinds}) > 1 and states > travellers**3


def _crossings(waiting: int, is_there: int, seats: int) -> int:
    """To add so many to a bank: the last crossing brings `seats`, and each round trip before it one fewer."""
    gain = max(1, seats - 1)
    # A boat that is already there must first leave, which adds one crossing and its rower.
    return is_there + 2 * ((max(0, waiting + is_there - seats) + gain - 1) // gain) + 1


def _head_count(seats: int, quickest: Amount) -> Heuristic:
    def head_count(state: State) -> Amount:
        side = state[-1]
        waiting = sum(state) - side
        return _crossings(waiting, side, seats) * quickest if waiting else 0

    return head_count


def _crossings_to_each_bank(puzzle: Model, seats: int) -> Callable[[State], list[int]]:
    """The fewest that end at the bank, or leave it, before all who end there have come."""
    ending = [[kind.number if kind.ends == bank else 0 for kind in puzzle.kinds] for bank in (LEFT, RIGHT)]

    def head_count(state: State) -> list[int]:
        crossings, groups = [0, 0], puzzle.places(state)
        for bank in (LEFT, RIGHT):
            missing = sum([max(0, wanted - count) for wanted, count in zip(ending[bank], groups[bank], strict=True)])
            if missing:
                is_there = int(state[-1] == bank)
                to_bring = is_there + 2 * -(-missing // seats) - 1
                crossings[bank] = max(to_bring, _crossings(sum(ending[bank]) - sum(groups[bank]), is_there, seats))
        return crossings

    return head_count


def paired_times(puzzle: Model, seats: int) -> Heuristic:
    """The least time if the crossings could be made in any order, whoever is on which bank.

    Whoever brings the boat back crosses once more, so it is best left to the quickest few rowers: the *nomads*. All
    others are *settlers*, who cross once and sit with those next to them in speed. It tries each number of nomads.
    """
    kinds = puzzle.kinds
    by_speed = sorted(range(len(kinds)), key=lambda kind: kinds[kind].time)
    travellers = [(kind, number) for kind in by_speed for number in range(kinds[kind].number)]
    rowers = [index for index, (kind, _) in enumerate(travellers) if kinds[kind].rows]
    quickest, scale = kinds[travellers[rowers[0]][0]].time, lcm(*[kind.time.denominator for kind in kinds])
    times = [int(max(quickest, kinds[kind].time) * scale) for kind, _ in travellers]  # nobody crosses without a rower

    def least_time(state: State) -> Cost:
        across, returns = puzzle.places(state)[RIGHT], int(state[-1] == RIGHT)
        waits = [number >= across[kind] for kind, number in travellers]
        settlers = [time for time, is_waiting in zip(times, waits, strict=True) if is_waiting][::-1]
        if not settlers:
            return 0
        first_return = next((times[rower] for rower in rowers if not waits[rower]), 0) * returns
        best = max(settlers) if len(settlers) <= seats and not returns else inf
        nomads, owed, saved = [], returns, 0
        for rower in rowers[:seats]:
            nomads.append(times[rower])
            if waits[rower]:  # this one need not come back the last time
                settlers.remove(nomads[-1])
                saved += nomads[-1]
            else:
                owed -= 1
            best = min(best, _schedule(settlers, nomads, seats, owed) - saved + max(0, first_return - nomads[-1]))
        return best if scale == 1 else Fraction(int(best), scale)

    return least_time


def _schedule(settlers: Sequence[int], nomads: Sequence[int], seats: int, owed: int) -> Cost:
    """The least time for the settlers, slowest first, where each nomad who goes over also pays for a way back.

    A crossing needs one return and provides one for each nomad aboard, so with n nomads it takes n - 1 from the
    returns that are `owed`. The last has every nomad. Slow settlers do best in the crossings with fewest nomads.
    """
    ways_back, count, most = [0, *accumulate(nomads)], len(settlers), min(len(nomads), seats - 1)
    least = {(0, owed): 0}  # by the settlers across and the returns owed
    for aboard in range(most):
        for (done, due), time in [*least.items()]:
            while done < count and (aboard == 0 or due >= aboard - 1):
                time += settlers[done] + ways_back[aboard]
                done, due = done + seats - aboard, due + 1 - aboard
                if least.get((done, due), inf) <= time:
                    break
                least[done, due] = time

    unladen = [0, *[min([time, *settlers[-1:]]) for time in nomads]]  # to go over with no settler
    paying: list[Cost] = [0] + [inf] * (owed + count // seats + 1)  # each number of returns, by nomads alone
    for size in range(2, len(nomads) + 1):
        for due in range(size - 1, len(paying)):
            paying[due] = min(paying[due], paying[due + 1 - size] + unladen[size] + ways_back[size])

    best, room, last_room = inf, seats - most, seats - len(nomads)
    for (done, due), time in least.items():  # the settlers who are left go with the most nomads
        slowest = settlers[done : count - last_room : room] if count > last_room else []
        done, due = done + room * len(slowest), due - (most - 1) * len(slowest)
        if due >= 0:
            last = settlers[done] if done < count else unladen[-1]
            best = min(best, time + sum(slowest) + ways_back[most] * len(slowest) + paying[due] + last)
    return best + ways_back[-1]


def returns_suffice(puzzle: Model, seats: int) -> Callable[[State], bool]:
    """False where the trips that are left cannot bring everyone home, or take the boat back often enough."""
    kinds = puzzle.kinds
    head_count = _crossings_to_each_bank(puzzle, seats)
    rowers_tire = all(kind.trips is not None for kind in kinds if kind.rows and kind.number)

    def suffice(state: State) -> bool:
        departures = [0, 0]  # that rowers can still make from each bank
        for place, trips in enumerate(puzzle.trips_left(state)):
            for kind, left in trips.items():
                ends = kinds[kind].ends
                if place != ends and 0 in left:
                    return False
                for bank in (LEFT, RIGHT) if kinds[kind].rows else ():
                    departures[bank] += sum([(each + (place == bank) - (ends == bank)) // 2 for each in left])
        return not rowers_tire or all(
            crossings // 2 <= most for crossings, most in zip(head_count(state), departures, strict=True)
        )

    return suffice
