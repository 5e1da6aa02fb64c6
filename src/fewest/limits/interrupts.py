"""Python drops a Ctrl-C that lands in a finalizer or in a callback from C. Imports and LLVM run many of those."""

import sys

REPEAT_SECONDS = 0.02  # by then the callback is over


class InterruptsHeard:
    """Within this block a dropped Ctrl-C is sent again, unless the program has a hook of its own for such errors."""

    _is_outermost = False

    def __enter__(self) -> None:
        self._is_outermost = sys.unraisablehook is sys.__unraisablehook__
        if self._is_outermost:
            sys.unraisablehook = _repeat

    def __exit__(self, *exception: object) -> None:
        if self._is_outermost and sys.unraisablehook is _repeat:
            sys.unraisablehook = sys.__unraisablehook__


def _repeat(dropped: "sys.UnraisableHookArgs") -> None:
    if issubclass(dropped.exc_type, KeyboardInterrupt):
        import signal
        from threading import Timer

        Timer(REPEAT_SECONDS, signal.raise_signal, [signal.SIGINT]).start()
    else:
        sys.__unraisablehook__(dropped)
