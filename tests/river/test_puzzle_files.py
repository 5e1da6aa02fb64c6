import contextlib
import copy
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fewest import InputError, river
from fewest.river.reading import from_data, parse

TEXT = """\
format = 1
title = "A travessia do João"

[boat]
seats = 2
weight = 9.5
safe = true
side = "left"

[travellers]
"João" = { weight = 5, time = 2 }
geese = { count = 2, singular = "goose", rows = false, across = 1 }
fox = 1

[[rules]]
unsafe = "geese"
with = ["fox"]
unless = "João"
outnumbered = false
"""


def test_every_key_reaches_the_model():
    assert parse(TEXT) == river.Puzzle(
        kinds=(river.Kind("João", 1, 5, 2), river.Kind("geese", 2, rows=False, singular="goose"), river.Kind("fox")),
        boat=river.Boat(seats=2, weight=9.5, safe=True),
        rules=(river.Rule(victims=(1,), threats=(2,), guards=(0,)),),
        start=(1, 1, 1, 0),
        title="A travessia do João",
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    path = tmp_path / "puzzle.toml"
    path.write_text(TEXT, encoding, newline=newline)
    assert river.read(path) == river.solve(str(path)).puzzle == parse(TEXT)


def test_letter_case_does_not_matter_in_keys_or_in_the_names_that_rules_use():
    shouted = TEXT.replace("format", "Format").replace("[boat]", "[BOAT]").replace('["fox"]', '[" Fox"]')
    assert parse(shouted) == parse(TEXT)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("[travellers]", "[travelers]", "unknown key 'travelers'; did you mean 'travellers'"),
        ("seats", "seets", "boat: unknown key 'seets'; did you mean 'seats'"),
        ("seats", "capacity", "boat: unknown key 'capacity'; use one of: seats, weight"),
        ("rows", "row", "travellers.geese: unknown key 'row'; did you mean 'rows'"),
        ('["fox"]', '["foxes"]', r"rules\[1\].with: unknown traveller 'foxes'; did you mean 'fox'"),
        ('["fox"]', "[]", r"rules\[1\].with is missing"),
        ('["fox"]', '["geese"]', "names 'geese' twice"),
        ("[[rules]]", "[rules]", r"each headed \[\[rules\]\]"),
        ("format = 1", "", "format is missing; start the file with `format = 1`"),
        ("format = 1", "format = 3\ntides = 1", "format must be 1 or 2"),
        ("format = 1", "format = 1\nislands = 1", "islands needs `format = 2`"),
        ("rows = false", "trips = 1", "geese: trips needs `format = 2`"),
        ("fox = 1", 'fox = "1"', "travellers.fox must be a whole number"),
        ("fox = 1", "fox = 1\nFox = 1", "same key twice"),
        ("fox = 1", "fox = 0x" + "f" * 5000, "not so large a number"),
        ("across = 1", "across = 3", "travellers.geese.across must be a whole number from 0 to 2"),
        ("time = 2", "time = nan", "time must be a number"),
        ("time = 2", "time = -1", "time must be a number"),
        ("safe = true", 'safe = "no"', 'boat.safe must be true or false, not "no"'),
        ("seats = 2", "Seats = true", "boat.Seats must be .*, not true$"),
        ("seats = 2", "lugares = 0", "boat.lugares must be"),
        ("seats = 2", "seats = 2\nlugares = 2", "same key twice"),
        ("format = 1", "formato = 1\nilha = 1", "did you mean 'ilhas'"),
        ("seats = 2", "seats = 2024-01-02", "not 2024-01-02$"),
        ("time = 2", "time = 00:02:00", "not 00:02:00$"),
        ("seats = 2\nweight = 9.5", "", "boat needs seats, weight or both"),
        ("seats = 2", "seats: 2", "not valid TOML: .*line 5"),
        ("fox = 1", "fox = " + "[" * 5000, "nested too deeply"),
        ("fox = 1", "a." * 40_000 + "a = 1", "line 13 has more than 200 dots"),
        ("fox = 1", "\n".join(f"k{number} = 1" for number in range(201)), "1 to 200 kinds"),
        ("fox = 1", "#" * 200_000, "larger than the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named_with_its_file_and_key(tmp_path, right, wrong, message):
    path = tmp_path / "puzzle.toml"
    path.write_text(TEXT.replace(right, wrong), "utf-8")
    with pytest.raises(InputError, match=f"puzzle.toml.*{message}"):
        river.read(path)


def test_a_file_may_be_written_in_portuguese():
    english = """format = 2
        time_unit = "hours"
        boat = { seats = 2, safe = true, side = "right" }
        travellers = { ana = { time = 2, trips = 3 }, gato = { rows = false, ends = "left", across = 1 } }
        rules = [{ alone = "gato", where = ["banks", "boat"] }]"""
    portuguese = """formato = 2
        unidade_de_tempo = "horas"
        barco = { lugares = 2, seguro = "sim", lado = "direita" }
        viajantes = { ana = { tempo = 2, viagens = 3 }, gato = { rema = "não", acaba = "esquerda", atravessados = 1 } }
        regras = [{ sozinho = "gato", onde = ["margens", "barco"] }]"""
    assert parse(portuguese) == parse(english)


def test_a_misspelt_built_in_name_gets_the_nearest_one():
    with pytest.raises(InputError, match="did you mean 'farmer'"):
        river.solve("farmr")


def test_a_built_in_name_is_never_taken_for_a_path():
    with pytest.raises(InputError, match="unknown name"):
        river.built_in("../puzzles/farmer")


def only_input_errors(read, source):
    with contextlib.suppress(InputError):
        puzzle = read(source)
        assert river.solve(puzzle, max_states=20).puzzle == puzzle


SNIPPETS = st.text(max_size=4) | st.sampled_from([*'[]{}=,."#\n-', "inf", "1e3", "true", "2020-01-01", "[[rules]]\n"])
WORDS = st.sampled_from(["count", "seats", "with", "fox", "geese", "right", "format", ""]) | st.text(max_size=3)
VALUES = st.recursive(
    st.one_of(WORDS, st.integers(), st.floats(), st.booleans(), st.none(), st.dates(), st.fractions(), st.binary()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS | st.integers(), inner, max_size=3),
    max_leaves=5,
)


@settings(max_examples=400)
@given(st.lists(st.tuples(st.integers(0, len(TEXT)), st.integers(0, 12), SNIPPETS), min_size=1, max_size=3))
def test_damaged_text_raises_only_input_errors(edits):
    text = TEXT
    for place, removed, inserted in edits:
        text = text[:place] + inserted + text[place + removed :]
    only_input_errors(parse, text)


def places(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, dict | list):
            yield from places(value)


@settings(max_examples=400)
@given(st.data(), VALUES)
def test_any_value_under_any_key_raises_only_input_errors(choices, value):
    data = tomllib.loads(TEXT)
    everywhere = list(places(data))
    container, key = everywhere[choices.draw(st.integers(0, len(everywhere) - 1))]
    container[key] = copy.deepcopy(value)
    only_input_errors(from_data, data)


@pytest.mark.parametrize("name", ["feijão", "big wolf", "égua"])
def test_a_name_that_needs_quotes_is_told_so(tmp_path, name):
    path = tmp_path / "names.toml"
    path.write_text(f"format = 1\n[boat]\nseats = 2\n[travellers]\n{name} = 1\n", "utf-8")
    with pytest.raises(InputError, match=r"line 5.*needs quotes"):
        river.read(path)
