"""The bar that a long search shows on a terminal or in a notebook."""

from math import inf

from rich import progress as bars
from rich.console import Console

from fewest.limits.progress import Progress

REDRAW_SECONDS = 0.1


class ProgressBar:
    def __init__(self) -> None:
        console = Console(stderr=True)
        self._display = bars.Progress(
            bars.TextColumn("{task.description}", markup=False),
            bars.BarColumn(bar_width=20),
            bars.TextColumn("{task.fields[details]}", markup=False),
            console=console,
            auto_refresh=False,  # no thread to leave behind
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
            disable=not (console.is_terminal or console.is_jupyter),
        )
        self._task = self._display.add_task("", total=None, details="")
        self._next_redraw = 0.0
        self._display.start()

    def show(self, progress: Progress) -> None:
        if progress.seconds < self._next_redraw:
            return
        self._next_redraw = progress.seconds + REDRAW_SECONDS
        details = [f"{progress.seconds:.0f} s"]
        if progress.layer is not None:
            details += [
                f"layer {progress.layer}",
                f"{progress.stored:,} states",
                f"{(progress.memory or 0) / 1e6:,.0f} MB",
            ]
        elif progress.expanded:
            details.append(f"{progress.expanded:,} expanded")
        if progress.lower_bound:
            details.append(f"at least {progress.lower_bound}")
        if progress.upper_bound not in (None, inf):
            details.append(f"at most {progress.upper_bound}")
        if progress.cost is not None:
            details.append(f"best {progress.cost}")
        self._display.tasks[0].total = None if progress.fraction is None else 1  # `update` cannot clear a total
        self._display.update(
            self._task, description=progress.stage, completed=progress.fraction, details=", ".join(details)
        )
        self._display.refresh()

    def close(self) -> None:
        if not self._display.disable:  # a disabled bar would still print an empty line
            self._display.stop()
