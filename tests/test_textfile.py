import io

import pytest

from fewest import InputError
from fewest.textfile import read_text


def test_paths_bytes_and_streams_give_the_same_text(tmp_path):
    data = "1 2\n3 0 # peça".encode("utf-8-sig")
    (tmp_path / "board").write_bytes(data)
    assert read_text(tmp_path / "board") == read_text(data) == read_text(io.BytesIO(data)) == "1 2\n3 0 # peça"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "0",
        "3\u00d73\n1 2",
        "1 2 3\n4 □ 5\n7 8 6",
        "Libe \U0001f468\u200d\U0001f52c \u2705",
        "#######\n+-+-+\n|1|_|\n" * 9,
        "┌───┐\n│1 2│\n│3 □│\n└───┘",
    ],
)
def test_symbols_are_not_mistaken_for_noise(text):
    assert read_text(text.encode()) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
@pytest.mark.parametrize("name", ["cão", "José", "feijão", "Müller", "niño", "œuf", "“avó”", "É", "5 €"])
def test_a_name_reads_as_it_was_typed(name, encoding):
    text = f'format = 2\n[boat]\nseats = 2\n[travellers]\n"{name}" = 1\n'
    assert read_text(text.encode(encoding)) == text


def test_what_cannot_be_read_is_named(tmp_path):
    for path in (tmp_path / "absent", tmp_path):
        with pytest.raises(InputError, match="cannot read"):
            read_text(path)
    with pytest.raises(InputError, match="larger than the limit of 1 MB"):
        read_text(b"1" * 1_000_001, max_bytes=1_000_000)
    with pytest.raises(InputError, match="not a text file"):
        read_text(bytes(range(256)) * 9)


def test_an_accent_reads_the_same_whether_joined_or_apart():
    assert read_text("feija\N{COMBINING TILDE}o".encode()) == "feij\N{LATIN SMALL LETTER A WITH TILDE}o"
