"""One HTML file that holds a result's player or a search's lesson, and needs nothing else."""

import json
import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from html import escape
from pathlib import Path
from typing import Any

from fewest.show.languages import Language
from fewest.show.presenter import Presenter
from fewest.show.scene import scene_of
from fewest.show.text import Answer

MOST_FRAMES, MOST_CELLS = 2_000, 120_000
PLAYER = Path(__file__).parent / "player"
# The modules of each kind of file, each after those that it imports.
SHARED = ("dom", "words", "board", "transport")
FOR_RESULT = (*SHARED, "river", "plain", "player", "standalone")
FOR_LESSON = (*SHARED, "diagram", "labels", "search-tree", "lesson", "standalone-lesson")
MODULE_SYNTAX = re.compile(r"^import .*;\n|^export ", re.MULTILINE)
PAGE = """<!doctype html>
<html lang="{lang}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; \
script-src 'sha256-{digest}'">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{style}</style>
<main class="standalone"><noscript>{summary}</noscript></main>
<script type="application/json" id="scene">{scene}</script>
<script type="module">{script}</script>
</html>
"""


def render(answer: Answer, presenter: Presenter) -> str:
    scene, language = scene_of(answer, presenter, MOST_FRAMES, MOST_CELLS), presenter.language
    shown = scene._asdict() | {"words": language.table("player")}
    return _page(shown, scene.summary, language, _bundle(FOR_RESULT, ("base", "player")))


def render_lesson(lesson: dict[str, Any], ending: str | None, presenter: Presenter) -> str:
    """`ending` says how the search ended, if the lesson goes that far."""
    language = presenter.language
    title = language.algorithm_name(lesson["method"]["name"])
    words = language.tables("player", "lesson")
    shown = lesson | {"title": title, "setting": presenter.setting(), "ending": ending, "words": words}
    return _page(shown, ending or title, language, _bundle(FOR_LESSON, ("base", "player", "diagrams")))


def _page(scene: dict[str, Any], summary: str, language: Language, bundle: dict[str, str]) -> str:
    return PAGE.format(
        lang=language.code,
        title=escape(scene["title"] or summary),
        summary=escape(summary),
        # With no "<" in it, no text can end the script element or open a comment.
        scene=json.dumps(scene, separators=(",", ":")).replace("<", "\\u003c"),
        **bundle,
    )


@cache
def _bundle(modules: tuple[str, ...], sheets: tuple[str, ...]) -> dict[str, str]:
    """A file opened from disk may not import others, so the modules that the web page serves are joined into one."""
    script = "".join(MODULE_SYNTAX.sub("", (PLAYER / f"{name}.js").read_text("utf-8")) for name in modules)
    style = "".join((PLAYER / f"{name}.css").read_text("utf-8") for name in sheets)
    return {"script": script, "digest": b64encode(sha256(script.encode()).digest()).decode(), "style": style}
