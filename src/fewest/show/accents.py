"""The languages as pages and pictures write them: the terminal's Portuguese goes without accents, and these do not."""

import re
import unicodedata

from fewest.show.languages import LANGUAGES, Language

ACCENTED = (
    "não só ninguém estão solução soluções ótimo ótima ótimas peça inválido "
    "missionário missionários três família polícia ladrão mãe criança"
)
PICTURE_PHRASES = {
    "en": {
        "start": "Start",
        "some steps": "{shown:,} of its {total:,} steps are shown.",
        "place any": "",
        "on banks": "this holds on both banks",
        "in boat too": "this holds on both banks and in the boat",
        "rowers": "only {rowers} can row",
        "slowest": "a crossing takes the time of the slowest aboard",
    },
    "pt": {
        "start": "Início",
        "some steps": "Mostram-se {shown} dos seus {total} passos.",
        "place any": "",
        "on banks": "isto vale nas duas margens",
        "in boat too": "isto vale nas duas margens e no barco",
        "rowers": "só pode remar {rowers}",
        "slowest": "uma travessia demora o tempo do mais lento a bordo",
    },
}


def without_accents(text: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFD", text) if not unicodedata.combining(letter))


def _accented(table: dict[str, str]) -> dict[str, str]:
    spellings = {without_accents(word): word for word in f"{ACCENTED} {ACCENTED.title()}".split()}
    return {
        key: re.sub(r"\w+", lambda word: spellings.get(word[0], word[0]), text).replace("que e ", "que é ")
        for key, text in table.items()
    }


WRITTEN = {
    "en": Language(LANGUAGES["en"].phrases | PICTURE_PHRASES["en"], {}),
    "pt": Language(_accented(LANGUAGES["pt"].phrases) | PICTURE_PHRASES["pt"], _accented(LANGUAGES["pt"].names)),
}
