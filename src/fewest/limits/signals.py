"""A signal's handler may raise anywhere, also where an error of the compiler or of a sampled state is expected."""

import sys
from _signal import NSIG, default_int_handler, getsignal, signal  # type: ignore[import-not-found]
from _thread import get_ident
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

SIGNALS = range(1, NSIG)  # the `signal` module would take longer over these than a tiny search takes
OWN_CODE = sys.stdlib_module_names | {"fewest", "llvmlite", "psutil"}


class HandlersHeard:
    """Within this block such an exception is noted. Unless the user's own code catches it, it is raised again."""

    def __init__(self) -> None:
        self._raised: list[BaseException] = []
        self._relays: dict[int, partial[None]] = {}

    def __enter__(self) -> None:
        self._thread = get_ident()
        if [*filter(callable, map(getsignal, SIGNALS))] == [default_int_handler]:
            return
        with suppress(ValueError):  # only the main thread runs handlers
            for number in SIGNALS:
                if callable(handler := getsignal(number)) and handler is not default_int_handler:
                    self._relays[number] = relay = partial(_relay, handler, self._raised)
                    signal(number, relay)

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        while self._relays:
            number, relay = self._relays.popitem()
            if getsignal(number) is relay and get_ident() == self._thread:
                signal(number, relay.args[0])
        try:
            if error not in self._raised:
                self.raise_lost()
        finally:
            self._raised.clear()

    def raise_lost(self) -> None:
        for error in self._raised:
            if get_ident() == self._thread and not _is_caught_by_user(error):
                raise error from None


def _relay(handler: Callable[..., Any], raised: list[BaseException], *arguments: Any) -> None:
    try:
        handler(*arguments)
    except KeyboardInterrupt:  # a search has its own way with that
        raise
    except BaseException as error:
        raised.append(error)
        raise


def _is_caught_by_user(error: BaseException) -> bool:
    """The outermost frame that it came to has caught it if that has gone on since."""
    trace = error.__traceback__
    if trace is None:
        return True
    package = trace.tb_frame.f_globals.get("__name__", "").partition(".")[0]
    return package not in OWN_CODE and trace.tb_frame.f_lasti != trace.tb_lasti
