import pickle
from string import Formatter

import pytest

from fewest import InputError, river
from fewest.messages import Message
from fewest.show import river_text
from fewest.show.languages import ENGLISH, LANGUAGES, WRITTEN, catalogue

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


@pytest.mark.parametrize("table", ["algorithms", "player", "page"])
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
