"""A solution as an animated GIF."""

from collections.abc import Iterator
from functools import lru_cache
from io import BytesIO
from textwrap import wrap

from anyascii import anyascii
from PIL import Image, ImageDraw, ImageFont

from fewest.show.panels import CAPTION_HEIGHT, FAINT, LETTER_WIDTH, PAPER, Box, Label, Panel, Shape, panel_for
from fewest.show.presenter import Presenter
from fewest.show.scene import Frame, scene_of
from fewest.show.text import Answer

MOST_FRAMES, MOST_CELLS = 150, 20_000
MOST_GLIDES = 90  # a longer solution jumps from step to step
BOARD_SIZE, MARGIN, NARROWEST, FOOTER_LINE = 288, 16, 260, 16
GLIDE = (0.75, 0.4, 0.12)  # the share of a move that is still to go, in each picture on the way
GLIDE_MS, STEP_MS, READING_MS, END_MS = 40, 320, 900, 2000
SMOOTHING = 4  # round corners are drawn this much larger, and then reduced
COLOURS = 64


def render(answer: Answer, presenter: Presenter) -> bytes:
    scene = scene_of(answer, presenter, MOST_FRAMES, MOST_CELLS)
    panel = panel_for(scene, BOARD_SIZE)
    width, top = max(NARROWEST, panel.width) + 2 * MARGIN, MARGIN + panel.height + CAPTION_HEIGHT
    footer = [line for text in (scene.title, scene.summary, scene.note) for line in wrap(text, int(width / 6.5))]
    backdrop = Image.new("RGB", (width, top + len(footer) * FOOTER_LINE + MARGIN), PAPER)
    for number, line in enumerate(footer):
        _paint(backdrop, Label(width / 2, top + (number + 0.5) * FOOTER_LINE, line, 12, FAINT), 0, 0)

    def picture(frame: Frame, to_go: float) -> Image.Image:
        image = backdrop.copy()
        for shape in panel.shapes(frame, to_go):
            _paint(image, shape, (width - panel.width) // 2, MARGIN)
        return image

    # One palette, from the first and last pictures, keeps colours steady and lets each frame store only what changed.
    ends = Image.new("RGB", (width, 2 * backdrop.height))
    for half, frame in enumerate(scene.frames[:1] + scene.frames[-1:]):
        ends.paste(picture(frame, 0), (0, half * backdrop.height))
    palette = (ends if scene.frames else backdrop).quantize(COLOURS, Image.Quantize.MAXCOVERAGE)
    moments = list(_moments(scene.frames, panel))
    pictures = (picture(frame, to_go) for frame, to_go, _ in moments) if moments else iter([backdrop])
    first, *others = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in pictures)
    durations = [milliseconds for _, _, milliseconds in moments] if others else END_MS
    first.save(
        file := BytesIO(), "GIF", save_all=True, append_images=others, duration=durations, loop=0, optimize=False
    )
    return file.getvalue()


def _moments(frames: list[Frame], panel: Panel) -> Iterator[tuple[Frame, float, int]]:
    """Each picture's frame, how much of its move is still to go, and how long it shows."""
    glides = panel.glides and bool(frames) and frames[-1].step == len(frames) - 1 <= MOST_GLIDES
    for frame in frames:
        if glides and frame.step:
            yield from ((frame, to_go, GLIDE_MS) for to_go in GLIDE)
        pause = READING_MS if panel.needs_reading else STEP_MS
        yield frame, 0, END_MS if frame is frames[-1] else pause


def _paint(image: Image.Image, shape: Shape, left: int, top: int) -> None:
    x, y = left + shape.x, top + shape.y
    if isinstance(shape, Box):
        image.paste(shape.fill, (round(x), round(y)), _rounded(round(shape.width), round(shape.height), shape.radius))
        return
    pieces = [_ascii(letter)[:1] for letter in shape.text] if shape.typed else [_ascii(shape.text)]
    for place, piece in enumerate(pieces):
        mask = _lettering(piece, shape.size)
        middle = x + (place + 0.5) * shape.size * LETTER_WIDTH if shape.typed else x
        image.paste(shape.fill, (round(middle - mask.width / 2), round(y - mask.height / 2)), mask)


def _ascii(text: str) -> str:
    """Pillow's own font has little else. An emoji comes as a long `:name:`, of which the first letters must do."""
    return "".join(letter if letter.isascii() else anyascii(letter).strip(":")[:2] for letter in text)


@lru_cache(maxsize=128)
def _rounded(width: int, height: int, radius: float) -> Image.Image:
    mask = Image.new("L", (width * SMOOTHING, height * SMOOTHING))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, mask.width - 1, mask.height - 1), radius * SMOOTHING, fill=255)
    return mask.reduce(SMOOTHING)


@lru_cache(maxsize=512)
def _lettering(text: str, size: float) -> Image.Image:
    font = _font(size)
    mask = Image.new("L", (int(font.getlength(text)) + 4, int(2 * size)))
    ImageDraw.Draw(mask).text((mask.width / 2, size * 1.35), text, fill=255, font=font, anchor="ms")
    return mask


_font = lru_cache(maxsize=16)(ImageFont.load_default)
