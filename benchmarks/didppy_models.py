"""Some of problems.py again in didppy's language, as it cannot call Python. Bounds and dominance are the same."""

import os

import didppy
import problems


def by_astar(model):
    found = didppy.CAASDy(model, quiet=True).search()
    assert found.is_optimal
    return found.cost


def by_beams(model, seconds):
    """On every core. It gives None if it has no proof in time."""
    found = didppy.CABS(model, time_limit=seconds, threads=os.cpu_count(), quiet=True).search()
    return found.cost if found.is_optimal else None


def _move(model, cost, when, then):
    total = cost + didppy.IntExpr.state_cost()
    model.add_transition(didppy.Transition("move", cost=total, preconditions=when, effects=then))


def fifteen(rng, length):
    for board in problems.boards(rng, length):
        model = didppy.Model()
        tile = model.add_object_type(number=16)
        cells = [model.add_element_var(tile, target=number) for number in board]
        for blank in range(16):
            for other in range(16):
                if abs(blank // 4 - other // 4) + abs(blank % 4 - other % 4) == 1:
                    _move(model, 1, [cells[blank] == 0], [(cells[blank], cells[other]), (cells[other], 0)])
        model.add_base_case([cell == number for number, cell in enumerate(cells)])
        distance = model.add_int_table(problems.DISTANCE)
        model.add_dual_bound(sum(distance[cell, at] for at, cell in enumerate(cells)))
        yield model


def tour(rng, towns):
    table, last = problems.road_table(rng, towns), towns - 1
    model = didppy.Model()
    kind = model.add_object_type(number=towns)
    here, unseen = model.add_element_var(kind, target=0), model.add_set_var(kind, target=[*range(1, last)])
    roads, exits = model.add_int_table(table), model.add_int_table(problems.shortest_exits(table))
    for town in range(1, last):
        _move(model, roads[here, town], [unseen.contains(town)], [(here, town), (unseen, unseen.remove(town))])
    _move(model, roads[here, last], [unseen.is_empty()], [(here, last)])
    model.add_base_case([here == last])
    model.add_dual_bound((here == last).if_then_else(0, exits[here] + exits[unseen]))
    yield model


def courier(rng, side):
    *tables, deadline = problems.toll_grid(rng, side)
    model = didppy.Model()
    cell = model.add_element_var(model.add_object_type(number=side * side), target=0)
    spent = model.add_int_resource_var(0, less_is_better=True)
    tolls, hours = map(model.add_int_table, tables)
    ways = [(cell >= side, cell - side), (cell < side * (side - 1), cell + side)]
    ways += [(cell % side > 0, cell - 1), (cell % side < side - 1, cell + 1)]
    for is_inside, ahead in ways:
        arrival = spent + hours[ahead]
        _move(model, tolls[ahead], [is_inside, arrival <= deadline], [(cell, ahead), (spent, arrival)])
    model.add_base_case([cell == side * side - 1])
    model.add_dual_bound(0)
    yield model


def cargo(rng, count):
    goods, most_weight, most_bulk = problems.parcels(rng, count)
    model = didppy.Model(maximize=True)
    parcel = model.add_element_var(model.add_object_type(number=count + 1), target=0)
    weight_left = model.add_int_resource_var(most_weight, less_is_better=False)
    bulk_left = model.add_int_resource_var(most_bulk, less_is_better=False)
    weight, bulk, price = (model.add_int_table(column)[parcel] for column in zip(*goods, strict=True))
    go_on = parcel, parcel + 1
    _move(model, 0, [], [go_on])
    loaded = [go_on, (weight_left, weight_left - weight), (bulk_left, bulk_left - bulk)]
    _move(model, price, [weight <= weight_left, bulk <= bulk_left], loaded)
    model.add_base_case([parcel == count])
    unsold = [sum(each[2] for each in goods[first:]) for first in range(count + 1)]
    model.add_dual_bound(model.add_int_table(unsold)[parcel])
    yield model
