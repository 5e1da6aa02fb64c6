"""Faults in a user's functions that show on only a few states."""

import pytest

import fewest


@pytest.mark.parametrize("place", [(3, 17), (19, 2), (11, 11)])
def test_a_key_that_drops_what_opens_one_far_door_proves_nothing(place):
    def moves(state):
        x, y, has_key = state
        for at in (x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1):
            if min(at) >= 0 and max(at) < 24 and (has_key or at != (0, 23)):
                yield at, (*at, has_key or at == place)

    with pytest.raises(fewest.InputError, match="key makes"):
        fewest.solve((0, 0, False), moves, lambda state: state[:2] == (0, 23), key=lambda state: state[:2])


def test_a_write_to_a_row_that_states_share_is_found():
    def moves(rows):
        if rows[0][0] < 3:
            yield "top", [[rows[0][0] + 1], rows[1]]
        if rows[0][0] == 2 and rows[1][0] < 1:
            (child := [*rows])[1][0] += 1
            yield "bottom", child

    with pytest.raises(fewest.InputError, match="moves changes the state"):
        fewest.solve([[0], [0]], moves, [[3], [1]], key=str, engine="python")
