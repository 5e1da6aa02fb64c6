import io
import json
from typing import NamedTuple

import pytest

from fewest.cli.command import run


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return self.out.splitlines()

    @property
    def records(self):
        return [json.loads(line) for line in self.lines]


@pytest.fixture
def fewest(capsys, monkeypatch, tmp_path):
    """Runs the command in this process, in an empty folder. The first argument is split at its spaces."""
    monkeypatch.chdir(tmp_path)

    def call(words, *more, stdin=""):
        data = stdin if isinstance(stdin, bytes) else stdin.encode()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data), "utf-8"))
        status = run([*words.split(), *map(str, more)])
        return Outcome(status, *capsys.readouterr())

    return call
