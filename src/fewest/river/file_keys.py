"""The words of a puzzle file, in English or Portuguese. An error spells each key as the file does."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple, TypeVar

from fewest.errors import InputError
from fewest.messages import Message
from fewest.river import checks

T = TypeVar("T")

SINCE_FORMAT_2 = ("islands", "time_unit", "bridge", "ends", "trips", "alone", "where")
# With no accents, which a bare key of TOML may not have.
PORTUGUESE = {
    "format": "formato",
    "title": "titulo",
    "islands": "ilhas",
    "time_unit": "unidade_de_tempo",
    "boat": "barco",
    "seats": "lugares",
    "weight": "peso",
    "safe": "seguro",
    "side": "lado",
    "bridge": "ponte",
    "travellers": "viajantes",
    "count": "quantos",
    "time": "tempo",
    "rows": "rema",
    "singular": "singular",
    "across": "atravessados",
    "ends": "acaba",
    "trips": "viagens",
    "rules": "regras",
    "unsafe": "em_perigo",
    "with": "com",
    "unless": "salvo_com",
    "outnumbered": "em_minoria",
    "alone": "sozinho",
    "where": "onde",
    "left": "esquerda",
    "right": "direita",
    "banks": "margens",
    "seconds": "segundos",
    "minutes": "minutos",
    "hours": "horas",
}
FLAGS = {"sim": True, "não": False, "nao": False}


class Dialect(NamedTuple):
    """Any file may use the words of either language. Advice is in the one in which it says `format`."""

    version: int
    is_portuguese: bool = False

    def spelled(self, word: str) -> str:
        return PORTUGUESE[word] if self.is_portuguese else word

    def word(self, key: str, value: object, known: Collection[str], unknown: str = checks.NAME) -> str:
        """The one of `known` that `value` stands for."""
        meanings = {spelling: word for word in known for spelling in (word, PORTUGUESE[word])}
        typed = checks.name(key, value).casefold()
        return meanings.get(typed) or meanings[checks.choice(key, value, [*map(self.spelled, known)], unknown)]

    def side(self, key: str, value: object) -> int:
        return checks.side(key, self.word(key, value, ("left", "right")) if isinstance(value, str) else value)


class Table:
    """One table of a file, whose entries are asked for by their English keys. The top one has no `path`."""

    def __init__(self, path: str, data: object, known: Collection[str], dialect: Dialect) -> None:
        self.path, self._dialect, name = path, dialect, path or "puzzle"
        if not isinstance(data, Mapping):
            checks.refuse(name, checks.A_TABLE, data)
        self._data = data
        self.spellings = {dialect.word(name, key, known, checks.KEY): key for key in data}
        checks.no_key_twice(name, data, self.spellings)
        for word, key in self.spellings.items():
            if dialect.version == 1 and word in SINCE_FORMAT_2:
                raise InputError(
                    Message("river-needs-format-2", "{key}: {word} needs `format = 2`", key=name, word=key)
                )

    def __contains__(self, word: str) -> bool:
        return word in self.spellings

    def spelled(self, word: str) -> str:
        return self.spellings.get(word) or self._dialect.spelled(word)

    def key(self, word: str) -> str:
        return f"{self.path}.{self.spelled(word)}" if self.path else self.spelled(word)

    def read(self, word: str, check: Callable[..., T], default: Any = None, **details: Any) -> T:
        """`check(key, value, **details)`, or the default if there is no such entry."""
        return check(self.key(word), self._data[self.spellings[word]], **details) if word in self else default


def flag(key: str, value: object) -> bool:
    return checks.flag(key, FLAGS.get(value.casefold(), value) if isinstance(value, str) else value)
