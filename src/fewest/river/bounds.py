"""Lower bounds on the time that remains. They ignore the rules, and count every island with the left bank."""

from collections.abc import Sequence
from itertools import accumulate
from math import inf, prod

from fewest.problem import Cost, Heuristic
from fewest.river.puzzle import LEFT, RIGHT, Amount, Puzzle, State

MOST_PAIRED = 200  # travellers


def bound(puzzle: Puzzle, seats: int) -> Heuristic:
    if repays_pairing(puzzle, seats):
        return paired_times(puzzle, seats)
    quickest = min(kind.time for kind in puzzle.kinds)
    if puzzle.has_one_goal and not puzzle.islands:
        return _head_count(seats, quickest)
    return _head_count_both_ways(puzzle, seats, quickest)


def repays_pairing(puzzle: Puzzle, seats: int) -> bool:
    """Pairing takes about the square of the travellers for each state, so it needs many more states than that."""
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


def _head_count_both_ways(puzzle: Puzzle, seats: int, quickest: Amount) -> Heuristic:
    ending = [[kind.number if kind.ends == bank else 0 for kind in puzzle.kinds] for bank in (LEFT, RIGHT)]

    def head_count(state: State) -> Amount:
        crossings, groups = 0, puzzle.places(state)
        for bank in (LEFT, RIGHT):
            missing = sum([max(0, wanted - count) for wanted, count in zip(ending[bank], groups[bank], strict=True)])
            if missing:
                is_there = int(state[-1] == bank)
                to_bring = is_there + 2 * -(-missing // seats) - 1
                crossings = max(crossings, to_bring, _crossings(sum(ending[bank]) - sum(groups[bank]), is_there, seats))
        return crossings * quickest

    return head_count


def paired_times(puzzle: Puzzle, seats: int) -> Heuristic:
    """The least time if the crossings could be made in any order, whoever is on which bank.

    Whoever brings the boat back crosses once more, so it is best left to the quickest few rowers: the *nomads*. All
    others are *settlers*, who cross once and sit with those next to them in speed. It tries each number of nomads.
    """
    kinds = puzzle.kinds
    by_speed = sorted(range(len(kinds)), key=lambda kind: kinds[kind].time)
    travellers = [(kind, number) for kind in by_speed for number in range(kinds[kind].number)]
    rowers = [index for index, (kind, _) in enumerate(travellers) if kinds[kind].rows]
    quickest = kinds[travellers[rowers[0]][0]].time
    times = [max(quickest, kinds[kind].time) for kind, _ in travellers]  # nobody crosses without a rower

    def least_time(state: State) -> Cost:
        across, returns = puzzle.places(state)[RIGHT], int(state[-1] == RIGHT)
        waits = [number >= across[kind] for kind, number in travellers]
        if not any(waits):
            return 0
        first_return = min([times[rower] for rower in rowers if not waits[rower]], default=0) * returns
        best: Cost = inf
        for count in range(min(seats, len(rowers)) + 1):
            nomads = rowers[:count]
            speeds = [times[nomad] for nomad in nomads]
            settlers = [times[each] for each in reversed(range(len(times))) if waits[each] and each not in nomads]
            staying = [times[nomad] for nomad in nomads if waits[nomad]]  # these need not come back the last time
            time = _schedule(settlers, speeds, seats, returns - (count - len(staying))) - sum(staying)
            best = min(best, time + max(0, first_return - max(speeds, default=0)))
        return best

    return least_time


def _schedule(settlers: Sequence[Amount], nomads: Sequence[Amount], seats: int, owed: int) -> Cost:
    """The least time for the settlers, slowest first, where each nomad who goes over also pays for a way back.

    A crossing needs one return and provides one for each nomad aboard, so with n nomads it takes n - 1 from the
    returns that are `owed`. The last has every nomad. Slow settlers do best in the crossings with fewest nomads.
    """
    ways_back = [0, *accumulate(nomads)]
    unladen = [0, *[min([time, *settlers[-1:]]) for time in nomads]]  # to go over with no settler
    least: dict[tuple[int, int], Cost] = {(0, owed): 0}  # by the settlers across and the returns owed
    for aboard in range(min(len(nomads), seats - 1) + 1):
        for (done, due), time in [*least.items()]:
            while done < len(settlers) and (aboard == 0 or due >= aboard - 1):
                time += settlers[done] + ways_back[aboard]
                done, due = done + seats - aboard, due + 1 - aboard
                if least.get((done, due), inf) <= time:
                    break
                least[done, due] = time
    paying: list[Cost] = [0]  # for each number of returns, by crossings of nomads alone
    for due in range(1, owed + len(settlers) // seats + 2):
        parties = range(2, min(len(nomads), due + 1) + 1)
        paying.append(min([paying[due + 1 - size] + unladen[size] + ways_back[size] for size in parties], default=inf))
    best = inf
    for (done, due), time in least.items():
        if due >= 0 and len(settlers) - done <= seats - len(nomads):
            best = min(best, time + paying[due] + (settlers[done] if done < len(settlers) else unladen[-1]))
    return best + ways_back[-1]
