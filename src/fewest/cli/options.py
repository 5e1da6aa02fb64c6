"""The options that several commands share."""

from typing import Annotated

from typer import Option

from fewest.search.options import ALGORITHMS, check_choice
from fewest.show.languages import LANGUAGES, Language

Algorithm = Annotated[str, Option(metavar="NAME", help=f"One of {', '.join(ALGORITHMS)}.")]
Ties = Annotated[str, Option(metavar="RULE", help="Among states of equal f, expand the deepest or the oldest.")]
MaxSeconds = Annotated[float | None, Option(metavar="SECONDS", help="Stop after this long, with the best so far.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
Lang = Annotated[str, Option(metavar="|".join(LANGUAGES), help="The language of the output.")]


def language_of(code: str) -> Language:
    check_choice("language", code.lower(), LANGUAGES)
    return LANGUAGES[code.lower()]
