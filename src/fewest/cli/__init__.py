"""The `fewest` command: thin shells over the library."""

import sys

from fewest.cli.statuses import INTERRUPTED


def main() -> None:
    """Everything is imported in here, so that Ctrl-C during start-up prints no traceback."""
    try:
        from fewest.limits.interrupts import InterruptsHeard

        with InterruptsHeard():
            from fewest.cli.command import run_as_process

            status = run_as_process()
    except KeyboardInterrupt:
        status = INTERRUPTED
    except RuntimeError as error:  # Python 3.11 wraps a Ctrl-C that lands in `__set_name__`
        if not isinstance(error.__cause__, KeyboardInterrupt):
            raise
        status = INTERRUPTED
    sys.exit(status)
