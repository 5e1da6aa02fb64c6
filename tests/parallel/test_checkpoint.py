import pytest

from fewest import InputError
from fewest.messages import Message
from fewest.parallel.checkpoint import Format, LockedFile

COUNTING = Format("fewest counting checkpoint", 1, "problem", Message("other-problem", "another problem"))


def test_a_file_in_use_is_refused_until_it_is_closed(tmp_path):
    first = LockedFile(path := tmp_path / "count.json", COUNTING, [1, 2])
    path.write_bytes(first.first_line({"count": 5}))
    for _ in range(2):  # a refusal must not free the lock
        with pytest.raises(InputError, match="in use"):
            LockedFile(path, COUNTING, [1, 2])
    first.close()
    second = LockedFile(path, COUNTING, [1, 2])
    second.close()
    assert (second.saved["progress"], list(tmp_path.iterdir())) == ({"count": 5}, [path])


@pytest.mark.parametrize(("kind", "subject"), [(COUNTING, 2), (COUNTING._replace(name="fewest other checkpoint"), 1)])
def test_a_file_of_another_search_is_refused_and_not_left_locked(tmp_path, kind, subject):
    first = LockedFile(path := tmp_path / "count.json", COUNTING, 1)
    path.write_bytes(first.first_line({}))
    first.close()
    with pytest.raises(InputError, match="for another problem"):
        LockedFile(path, kind, subject)
    assert list(tmp_path.iterdir()) == [path]


def test_a_file_that_is_dropped_without_being_closed_leaves_no_lock(tmp_path):
    LockedFile(tmp_path / "file", Format("fewest test", 1, "subject", Message("other", "other")), "problem")
    assert list(tmp_path.iterdir()) == []
