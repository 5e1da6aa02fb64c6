import ast
import pickle
import tomllib
from collections import Counter
from pathlib import Path
from string import Formatter

import pytest

import fewest
from fewest import InputError, river
from fewest.messages import Message
from fewest.river import text as river_text
from fewest.show.languages import ENGLISH, LANGUAGES, LOCALES, WRITTEN, catalogue

PORTUGUESE = WRITTEN["pt"]


def placeholders(template):
    return {field for _, field, _, _ in Formatter().parse(template) if field}


def too_large():
    return Message("dot-too-large", "at most {most:,} states", most=2000)


def test_a_message_is_translated_with_its_numbers_in_portuguese_style():
    assert "no máximo 2\N{NO-BREAK SPACE}000 estados" in PORTUGUESE.translate(too_large())
    assert WRITTEN["en"].translate(too_large()) == "at most 2,000 states"


def test_a_message_survives_an_error_nesting_and_pickling():
    nested = InputError(Message("save-failed", "{path}: {cause}", path="{a}", cause=InputError(too_large())))
    for text in (nested, str(nested), pickle.loads(pickle.dumps(nested))):
        assert PORTUGUESE.translate(text).startswith("não é possível guardar {a}: um ficheiro .dot")


def test_text_without_a_translation_stays_as_it_is():
    assert PORTUGUESE.translate("{plain}") == "{plain}"
    assert PORTUGUESE.translate(Message("unheard-of", "{count} left", count=2)) == "2 left"


def test_portuguese_has_every_phrase_and_asks_for_no_other_field():
    found = catalogue("pt")
    assert found["phrases"].keys() == ENGLISH.keys()
    for key, phrase in [*found["phrases"].items(), *found["transcript"].items()]:
        assert placeholders(phrase) <= placeholders(ENGLISH[key])


@pytest.mark.parametrize("table", ["algorithms", "player", "lesson", "page"])
def test_the_page_has_the_same_phrases_and_fields_in_both_languages(table):
    english, portuguese = (
        {key: placeholders(text) for key, text in catalogue(code)[table].items()} for code in WRITTEN
    )
    assert english == portuguese != {}


def test_the_transcript_drops_its_own_accents_and_keeps_those_of_users():
    assert all(phrase.isascii() for phrase in LANGUAGES["pt"].phrases.values())
    text = "\n".join(river_text.transcript(river.solve(1, 1, names=["cães", "wolves"]), LANGUAGES["pt"]))
    assert "cães" in text
    assert "(otimo)" in text


def messages_in_source():
    """The code and the English template of each `Message`, which must both be literal."""
    for path in Path(fewest.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "Message":
                assert all(isinstance(part, ast.Constant) for part in node.args), f"{path}, line {node.lineno}"
                yield node.args[0].value, node.args[1].value


def test_every_message_has_portuguese_with_the_same_placeholders_and_none_is_left_over():
    english = {(code, frozenset(placeholders(template))) for code, template in messages_in_source() if code != "name"}
    portuguese = {(code, frozenset(placeholders(text))) for code, text in catalogue("pt")["messages"].items()}
    assert {code for code, _ in english} == {code for code, _ in portuguese}
    # These two quote tomllib in English. Portuguese gives the place of the fault instead.
    assert {code for code, _ in english ^ portuguese} == {"river-toml-line", "river-toml-end"}


def test_a_code_means_one_thing():
    in_source = Counter(code for code, _ in set(messages_in_source()))
    files = [tomllib.loads(path.read_text("utf-8")) for path in (LOCALES / "pt").glob("*.toml")]
    in_files = Counter(code for entries in files for code, text in entries.items() if isinstance(text, str))
    assert [code for counts in (in_source, in_files) for code, count in counts.items() if count > 1] == []
