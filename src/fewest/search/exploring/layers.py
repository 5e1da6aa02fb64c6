"""What a `Space` and a `Census` both know."""

from fewest.result import Statistics


class Layers(Statistics):
    """The number of states at each distance from a start. Distances count moves, whatever those cost."""

    __eq__, __hash__ = object.__eq__, object.__hash__
    assumes = ""

    def __init__(self, work: Statistics, layers: list[int], reason: str, assumes: str) -> None:
        super().__init__(**vars(work))
        self.layers, self._size = layers, sum(layers)
        self.complete, self.reason, self.assumes = not reason, reason, assumes

    def __len__(self) -> int:
        return self._size

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._summary()}>"

    def _repr_html_(self) -> str:
        from fewest.show.notebook import space_html

        return space_html(self._summary(), self.layers)

    def _summary(self) -> str:
        extent = "complete" if self.complete else f"incomplete: {self.reason}"
        return f"{len(self):,} states within {max(0, len(self.layers) - 1):,} moves ({extent})"
