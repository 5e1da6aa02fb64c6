"""One HTML file that holds the player and a result, and needs nothing else."""

import json
import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from html import escape
from pathlib import Path

from fewest.show.presenter import Presenter
from fewest.show.scene import scene_of
from fewest.show.text import Answer

MOST_FRAMES, MOST_CELLS = 2_000, 120_000
PLAYER = Path(__file__).parent / "player"
MODULES = (
    "dom",
    "words",
    "board",
    "river",
    "plain",
    "transport",
    "player",
    "standalone",
)  # each after those that it imports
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
    return PAGE.format(
        lang=language.code,
        title=escape(scene.title or scene.summary),
        summary=escape(scene.summary),
        # With no "<" in it, no text can end the script element or open a comment.
        scene=json.dumps(shown, separators=(",", ":")).replace("<", "\\u003c"),
        **_player(),
    )


@cache
def _player() -> dict[str, str]:
    """A file opened from disk may not import others, so the modules that the web page serves are joined into one."""
    script = "".join(MODULE_SYNTAX.sub("", (PLAYER / f"{name}.js").read_text("utf-8")) for name in MODULES)
    style = "".join((PLAYER / f"{name}.css").read_text("utf-8") for name in ("base", "player"))
    return {"script": script, "digest": b64encode(sha256(script.encode()).digest()).decode(), "style": style}
