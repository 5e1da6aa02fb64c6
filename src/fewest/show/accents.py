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
        "place banks": "on either bank",
        "place anywhere": "on a bank or in the boat",
        "rowers": "the boat must be rowed by {rowers}",
        "slowest": "a crossing takes the time of the slowest aboard",
    },
    "pt": {
        "start": "Início",
        "some steps": "Mostram-se {shown} dos seus {total} passos.",
        "place banks": "em nenhuma das margens",
        "place anywhere": "nas margens nem no barco",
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
