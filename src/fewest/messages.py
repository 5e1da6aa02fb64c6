"""Errors and reasons that can be put in another language."""

from typing import Any, Self


class Message(str):
    """English text that keeps its code and values, from which `fewest.show` words it in other languages.

    A value may itself be a `Message`.

    >>> Message("repeated-tile", "the tile {tile} stands twice", tile=5)
    'the tile 5 stands twice'
    """

    code: str
    values: dict[str, Any]

    def __new__(cls, code: str, template: str, /, **values: Any) -> Self:
        message = super().__new__(cls, template.format_map(values))
        message.code, message.values = code, values
        return message

    def __getnewargs__(self) -> tuple[str, str]:  # type: ignore[override]
        return self.code, self.replace("{", "{{").replace("}", "}}")
