"""The steps of a solution side by side, as SVG."""

from html import escape
from textwrap import wrap

from fewest.show.panels import CAPTION_HEIGHT, LINE, PAPER, Box, Shape, panel_for
from fewest.show.presenter import Presenter
from fewest.show.scene import scene_of
from fewest.show.text import Answer

MOST_FRAMES, MOST_CELLS = 200, 6_000
BOARD_SIZE = 126
PAGE_WIDTH, NARROWEST, MARGIN = 1000, 440, 18
NOT_XML = {0xFFFE: "\ufffd", 0xFFFF: "\ufffd"}


def render(answer: Answer, presenter: Presenter) -> str:
    scene = scene_of(answer, presenter, MOST_FRAMES, MOST_CELLS)
    panel = panel_for(scene, BOARD_SIZE)
    across, down = panel.width + MARGIN, panel.height + CAPTION_HEIGHT + MARGIN // 2
    columns = max(1, min(len(scene.frames), PAGE_WIDTH // across))
    width = max(NARROWEST, MARGIN + columns * across)
    heading = [line for text in (scene.title, scene.summary, scene.note) for line in wrap(text, width // 9)]
    top = 2 * MARGIN + len(heading) * LINE
    height = top + -(-len(scene.frames) // columns) * down
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        f' font-family="system-ui, sans-serif" xml:lang="{presenter.language.code}">',
        f"<title>{_text(scene.summary)}</title>",
        _element(Box(0, 0, width, height, PAPER)),
    ]
    for number, line in enumerate(heading, 1):
        parts.append(f'<text x="{MARGIN}" y="{MARGIN - 4 + number * LINE}" font-size="15">{_text(line)}</text>')
    for number, frame in enumerate(scene.frames):
        x, y = MARGIN + number % columns * across, top + number // columns * down
        shapes = "".join(map(_element, panel.shapes(frame)))
        parts.append(f'<g transform="translate({x} {y})" text-anchor="middle">{shapes}</g>')
    return "\n".join([*parts, "</svg>\n"])


def _element(shape: Shape) -> str:
    if isinstance(shape, Box):
        size = f'width="{shape.width:g}" height="{shape.height:g}" rx="{shape.radius:g}"'
        return f'<rect x="{shape.x:g}" y="{shape.y:g}" {size} fill="{shape.fill}"/>'
    baseline = shape.y + 0.35 * shape.size  # many editors ignore dominant-baseline
    typed = ' text-anchor="start" font-family="monospace" xml:space="preserve"' if shape.typed else ""
    style = f'font-size="{shape.size:g}" fill="{shape.fill}"{typed}'
    return f'<text x="{shape.x:g}" y="{baseline:g}" {style}>{_text(shape.text)}</text>'


def _text(text: str) -> str:
    return escape(text.translate(NOT_XML))
