"""Puzzles and results as the JSON values that the player reads."""

import re
from typing import Any

from fewest import river, tiles
from fewest.result import Result
from fewest.show import river_text
from fewest.show.languages import Language
from fewest.show.story import plain_text, story_of
from fewest.show.text import plain_number

MOST_FRAMES = 2_000
MOST_CELLS = 120_000
ICONS = {
    "sheep": "🐑",
    "wolf|wolves": "🐺",
    "goats?": "🐐",
    "cabbages?": "🥬",
    "fox|foxes": "🦊",
    "farmers?": "🧑‍🌾",
    "missionary|missionaries": "😇",
    "cannibals?": "😈",
    "father|mr .*": "👨",
    "mother|mrs .*": "👩",
    "sons?": "👦",
    "daughters?": "👧",
    "officer": "👮",
    "thief": "🦹",
    "runner": "🏃",
    "hiker": "🚶",
    "child|children": "🧒",
    "elder": "🧓",
}


def scene(
    result: Result, language: Language, most_frames: int = MOST_FRAMES, most_cells: int = MOST_CELLS
) -> dict[str, Any]:
    """A frame is `[step, state, caption]`, and on a river also who is in the boat."""
    story = story_of(result, language, most_frames, most_cells)
    drawn = setting(story.puzzle, language)
    frames = [
        [step, plain_text(state) if drawn["kind"] == "plain" else state, caption]
        + ([move] if drawn["kind"] == "river" else [])
        for step, state, move, caption in story.frames
    ]
    return {"setting": drawn, "title": story.title, "summary": story.summary, "note": story.note, "frames": frames}


def setting(puzzle: Any, language: Language) -> dict[str, Any]:
    """What stays the same from frame to frame."""
    if isinstance(puzzle, tiles.Puzzle):
        return {"kind": "tiles", **puzzle._asdict()}
    if not isinstance(puzzle, river.Puzzle):
        return {"kind": "plain"}
    return {
        "kind": "river",
        "travellers": [_traveller(puzzle, kind, language) for kind in puzzle.kinds],
        "places": [language.say(place) for place in ("left bank", "right bank", "boat")],
        "start": puzzle.start,
        "goal": puzzle.goal,
    }


def _traveller(puzzle: river.Puzzle, kind: river.Kind, language: Language) -> dict[str, Any]:
    one, several = river_text.names(kind, language)
    icons = (icon for names, icon in ICONS.items() if re.fullmatch(names, kind.name, re.IGNORECASE))
    return {
        "one": one,
        "several": several,
        "number": kind.number,
        "icon": next(icons, one[0].upper()),
        "time": plain_number(kind.time) if puzzle.timed else None,
    }
