"""One HTML file that holds the player and a result, and needs nothing else."""

import json
import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from html import escape
from pathlib import Path

from fewest.result import Result
from fewest.show.languages import WRITTEN
from fewest.show.scene import scene

PLAYER = Path(__file__).parent / "player"
MODULES = ("dom", "words", "board", "river", "transport", "player", "standalone")  # each after those that it imports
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


def render(result: Result, lang: str) -> str:
    shown = scene(result, WRITTEN[lang])
    return PAGE.format(
        lang=lang,
        title=escape(shown["title"] or shown["summary"]),
        summary=escape(shown["summary"]),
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
