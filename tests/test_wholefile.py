import os
import sys
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import DEFAULT, Mock

import pytest

from fewest import wholefile
from fewest.wholefile import write_whole


def test_a_second_writer_amid_the_first_does_not_spoil_its_content(tmp_path, monkeypatch):
    target = tmp_path / "shared.json"

    def write_meanwhile(descriptor):
        monkeypatch.undo()
        write_whole(target, b"second")
        assert target.read_bytes() == b"second"

    monkeypatch.setattr(os, "fsync", write_meanwhile)
    write_whole(target, b"the first")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"the first"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_a_private_file_stays_private(tmp_path):
    (target := tmp_path / ("long" * 63)).touch(mode=0o600)
    write_whole(target, b"new")
    assert (target.read_bytes(), target.stat().st_mode & 0o777) == (b"new", 0o600)


@pytest.mark.parametrize(("refusals", "content"), [(2, b"new"), (3, b"old")])
def test_windows_is_asked_again_while_the_file_is_open_elsewhere(refusals, content, tmp_path, monkeypatch):
    (target := tmp_path / "saved.json").write_bytes(b"old")
    answers = Mock(wraps=Path.replace, side_effect=[PermissionError] * refusals + [DEFAULT])
    monkeypatch.setattr(Path, "replace", lambda *paths: answers(*paths))
    monkeypatch.setattr(wholefile, "IS_WINDOWS", True)
    monkeypatch.setattr(wholefile, "PAUSE_SECONDS", (0, 0))
    with pytest.raises(PermissionError) if content == b"old" else nullcontext():
        write_whole(target, b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [content]
