"""The command's exit statuses."""

BAD_INPUT, INTERRUPTED, CLOSED_PIPE = 2, 130, 141
STATUSES = {"solved": 0, "unsolvable": 3, "stopped": 4}
