"""How a `Result` and a `Space` show in a notebook."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from fewest.show import page
from fewest.show.languages import written
from fewest.show.presenter import Draw, Presenter, plain_text, presenter_of
from fewest.show.text import Answer

PLAYER_HEIGHT, PLAIN_HEIGHT = 520, 400
MOST_BARS = 120
CHART_WIDTH, CHART_HEIGHT, BAR_COLOUR = 640, 180, "#1a9c8f"


class Html(NamedTuple):
    """What a notebook shows as HTML, and a terminal as its plain text."""

    html: str
    text: str

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return self.text


def player(answer: Answer, lang: str, draw: Draw | None) -> Html:
    return Html(_player_html(answer, presenter_of(answer.puzzle, written(lang), draw)), repr(answer))


def _player_html(answer: Answer, presenter: Presenter) -> str:
    """The player has a frame of its own, so that neither it nor the notebook can disturb the other.

    The headline stays outside, for the viewers that drop frames.
    """
    headline = f"<p>{escape(plain_text(repr(answer)).removeprefix('<Result: ').removesuffix('>'))}</p>"
    if not answer:
        return headline
    height = PLAIN_HEIGHT if type(presenter) is Presenter else PLAYER_HEIGHT
    style = f"width:100%;max-width:760px;height:{height}px;border:0;border-radius:12px"
    player = escape(page.render(answer, presenter))
    return f'{headline}<iframe title="The solution" sandbox="allow-scripts" style="{style}" srcdoc="{player}"></iframe>'


def space_html(headline: str, layers: Sequence[int]) -> str:
    """A bar for each distance from the start; where there are very many, each bar stands for several."""
    span = max(1, -(-len(layers) // MOST_BARS))
    counts = [sum(layers[first : first + span]) for first in range(0, len(layers), span)]
    tallest, pitch = max([1, *counts]), min(48, CHART_WIDTH / max(1, len(counts)))
    shapes = [f'<text y="12">Up to {tallest:,} states {"at one distance" if span == 1 else "in a bar"}</text>']
    floor = CHART_HEIGHT + 22
    for place, count in enumerate(counts):
        first, last = place * span, min((place + 1) * span, len(layers)) - 1
        x, height = place * pitch, max(1, CHART_HEIGHT * count / tallest)
        distance = f"{first:,}" if first == last else f"{first:,} to {last:,}"
        shapes.append(
            f'<rect x="{x:.1f}" y="{floor - height:.1f}" width="{pitch * 0.85:.1f}" height="{height:.1f}" rx="1"'
            f' fill="{BAR_COLOUR}"><title>Distance {distance}: {count:,}</title></rect>'
        )
        if place % -(-len(counts) // 10) == 0:
            shapes.append(f'<text x="{x + pitch * 0.42:.1f}" y="{floor + 15}" text-anchor="middle">{first:,}</text>')
    shapes.append(f'<text y="{floor + 34}">Moves from the start</text>')
    return (
        f"<p>{escape(headline)}</p>"
        f'<svg role="img" aria-label="States at each distance" viewBox="-4 0 {CHART_WIDTH + 8} {floor + 40}"'
        f' style="width:100%;max-width:{CHART_WIDTH}px" font-size="12" fill="currentColor">{"".join(shapes)}</svg>'
    )
