"""Checkpoints of each version, as they were written, and files that a kill or a disk has spoilt."""

import shutil
from pathlib import Path

import pytest

import fewest
from fewest.reads import Reads
from support.checkpoints import stages

HERE = Path(__file__).parent
START, GOAL = (3, 5, 1, 4, 0, 2), (0, 1, 2, 3, 4, 5)


def flips(stack):
    return [(count, stack[:count][::-1] + stack[count:], count) for count in range(2, len(stack) + 1)]


def other_flips(stack):
    return flips(stack)[1:]


CALLS = {
    "solve": lambda moves, **given: fewest.solve(START, moves, GOAL, **given),
    "many": lambda moves, **given: [*fewest.solve_many([(1, 0, *GOAL[2:]), START], moves, GOAL, **given)][-1],
    "explore": lambda moves, **given: fewest.explore(START, moves, **given),
}
# Each was stopped by `max_states=300`. In version 2, "solve" was compiled and the others were interpreted.
STORED = [(call, version) for call in CALLS for version in (1, 2)]


def copied(call, version, folder):
    return Path(shutil.copy(HERE / f"{call}-{version}.checkpoint", folder))


def summary(answer):
    return answer.expanded, answer.generated, answer.states if hasattr(answer, "states") else [*answer]


@pytest.mark.parametrize(("call", "version"), STORED)
def test_a_stored_file_keeps_its_work_and_leads_to_the_same_answer(call, version, engine, tmp_path):
    file = copied(call, version, tmp_path)
    assert CALLS[call](flips, checkpoint=file, engine=engine, max_states=10).expanded > 70
    assert summary(CALLS[call](flips, checkpoint=file, engine=engine)) == summary(CALLS[call](flips))
    assert all(stage["epoch"] for stage in stages(file)[-1:])


@pytest.mark.parametrize("call", CALLS)
def test_version_2_is_loaded_and_not_searched_again(call, engine, tmp_path, monkeypatch):
    """Under the Python that wrote it, which is feigned here."""
    monkeypatch.setattr(Reads, "compared_with", lambda *_: fewest.reads.Comparison([], []))
    monkeypatch.setattr(
        "fewest.engine.interpreted.Interpreted.advance", only_after(70, fewest.engine.interpreted.Interpreted.advance)
    )
    file = copied(call, 2, tmp_path)
    answer = CALLS[call](flips, checkpoint=file, engine=engine)
    monkeypatch.undo()
    assert summary(answer) == summary(CALLS[call](flips))


def only_after(expansions, advance):
    def checked(engine, more):
        assert engine.workspace.expanded > expansions or engine.workspace.uneven or engine.plan.algorithm.name == "bfs"
        return advance(engine, more)

    return checked


@pytest.mark.parametrize(("call", "version"), STORED)
def test_a_stored_file_is_refused_for_other_moves(call, version, tmp_path):
    content = (file := copied(call, version, tmp_path)).read_bytes()
    with pytest.raises(fewest.InputError, match="is a checkpoint for another problem"):
        CALLS[call](other_flips, checkpoint=file)
    assert file.read_bytes() == content


def saved_twice(file):
    for limit in 200, 400:
        CALLS["solve"](flips, checkpoint=file, engine="python", max_states=limit)
    return file.read_bytes()


def test_a_file_that_is_cut_off_anywhere_is_resumed(tmp_path):
    whole, content = summary(CALLS["solve"](flips)), saved_twice(file := tmp_path / "file")
    for length in range(content.index(b"\n") + 1, len(content), len(content) // 60):
        file.write_bytes(content[:length])
        assert summary(CALLS["solve"](flips, checkpoint=file, engine="python")) == whole


def test_a_changed_byte_is_refused_or_does_no_harm(tmp_path):
    whole, content, refusals = summary(CALLS["solve"](flips)), saved_twice(file := tmp_path / "file"), 0
    for at in range(0, len(content), len(content) // 60):
        file.write_bytes(spoilt := content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :])
        try:
            assert summary(CALLS["solve"](flips, checkpoint=file, engine="python")) == whole
        except fewest.InputError:
            refusals += 1
            assert file.read_bytes() == spoilt
    assert refusals > 30
