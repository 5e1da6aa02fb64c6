"""From the fields of a request to checked values. Text is only ever data, never a path and never code."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from fewest.errors import InputError
from fewest.river import checks
from fewest.search.options import check_choice
from fewest.show.languages import WRITTEN, Language


class FieldError(InputError):
    """Bad input in one field, at which the page can point."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


@contextmanager
def blaming(field: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise FieldError(field, str(error)) from None


class Question:
    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields

    def has(self, name: str) -> bool:
        return self._fields.get(name) is not None

    def text(self, name: str, default: str | None = None) -> str:
        value = self._fields.get(name, default)
        if not isinstance(value, str):
            checks.refuse(name, "text", value)
        return value

    def choice(self, name: str, choices: Collection[str], default: str | None = None) -> str:
        check_choice(name, value := self.text(name, default), choices)
        return value

    def flag(self, name: str) -> bool:
        return checks.flag(name, self._fields.get(name, False))

    def count(self, name: str, least: int, most: int) -> int:
        return checks.count(name, self._fields.get(name), least, most)

    def counts(self, name: str) -> tuple[int, ...]:
        return _counts(name, self._fields.get(name))

    def rows_of_counts(self, name: str) -> list[tuple[int, ...]]:
        return [_counts(name, row) for row in _list(name, self._fields.get(name, []))]

    @property
    def language(self) -> Language:
        """English if the field is bad, since the complaint would need a language too."""
        return WRITTEN.get(str(self._fields.get("lang")), WRITTEN["en"])


def _counts(name: str, values: object) -> tuple[int, ...]:
    return tuple(checks.count(name, value) for value in _list(name, values))


def _list(name: str, values: object) -> list[Any]:
    if not isinstance(values, list):
        checks.refuse(name, "a list", values)
    return values
