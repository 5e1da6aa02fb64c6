"""Every view and every menu entry, on a phone and in both languages. One walk for each language serves both checks."""

import re
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import pytest

import fewest
from fewest import river, tiles
from fewest.show.languages import ENGLISH, WRITTEN, catalogue
from support.browser import address

SCRIPT = Path(__file__).with_name("sweep.js").read_text("utf-8")
WIDTHS = (390, 320)
ROADS = "Viana do Castelo, Vila Nova de Famalicão, 58\nVila Nova de Famalicão, Braga, 24"
FERRY = """formato = 2
ilhas = 1
unidade_de_tempo = "minutos"
barco = { lugares = 2, peso = 150 }
[viajantes]
barqueiro = { peso = 80, tempo = 10, viagens = 4 }
passageiros = { quantos = 2, singular = "passageiro", peso = 60, tempo = 12 }
pescador = { peso = 70, atravessados = 1, acaba = "esquerda" }"""
# Each address, the menus to go through there, and the buttons to press, by their keys in the catalogue.
SCENES = [
    ("#tiles?level=easy", ["rows", "columns", "level", "goal layout", "metric"], ["hint", "solve", "last", "back"]),
    ("#tiles?board=2,1/3,0", [], []),
    ("#tiles?board=0,1,0/2,2,2&goal=1,0,2/2,2,0", ["goal layout"], ["solve"]),
    ("#tiles?board=1,2/3,3", [], []),
    ("#tiles?goal=espiral", [], []),
    ("#river?sheep=5&wolves=5", ["puzzle"], ["solve"]),
    ("#river?river=torch", [], ["hint", "cross", "solve", "next"]),
    (address("river", river="file", file=FERRY), [], ["hint", "solve", "next"]),
    (address("river", river="file", file=FERRY.replace("lugares = 2", "lugres = 2")), [], []),
    ("#learn?board=1,2,3/0,4,6/7,5,8&step=99", ["algorithm", "heuristic", "ties", "study"], ["compare", "first"]),
    ("#learn?study=river&river=torch&step=999&algorithm=dfs", [], ["overview"]),
    (address("learn", study="graph", edges=ROADS, estimates="Braga 9", step=2), ["measure", "speed"], ["compare"]),
]
MENUS = {key for _, menus, _ in SCENES for key in menus} | {"language"}
# These are Portuguese too, or proper names.
IN_BOTH = "as no use linear singular puzzle Shift fewest Python Dijkstra Hamming Manhattan IDA English"


class Findings(NamedTuple):
    clipped: dict[str, str]  # and where each was first seen
    words: dict[str, str]
    menus: set[str]


def words_in(text):
    return set(re.findall(r"[^\W\d_]{2,}", text.casefold()))


def english_words():
    """Those of the English catalogue and of the messages and names in the source, less their fields."""
    tables = [ENGLISH, *catalogue("en").values()]
    sources = "".join(path.read_text("utf-8") for path in Path(fewest.__file__).parent.rglob("*.py"))
    messages = re.findall(r'Message\(\s*"[\w-]+",((?:\s*".*")+)', sources)
    return words_in(" ".join([*(f"{key} {text}" for table in tables for key, text in table.items()), *messages]))


@pytest.fixture(scope="module", autouse=True)
def interpreted():
    """Each new size of board would otherwise start building kernels and tables."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tiles, "solve", partial(tiles.solve, engine="python"))
        yield


@pytest.fixture(scope="module")
def walk(tabs, tmp_path_factory):
    @cache
    def in_language(lang):
        labels = WRITTEN[lang].tables("page", "player", "lesson")
        page, found = tabs.open(f"#tiles?lang={lang}"), Findings({}, {}, set())
        page.evaluate(SCRIPT)
        widths = [*WIDTHS]

        def look(where):
            page.evaluate("sweep.idle()")
            widths.reverse()  # which saves a resize
            for width in widths:
                page.set_viewport_size({"width": width, "height": 700})
                for fault in page.evaluate("sweep.clipped()"):
                    found.clipped.setdefault(fault, f"{where} at {width}")
            for word in words_in(page.evaluate("sweep.words()")):
                found.words.setdefault(word, where)
            found.menus.update(page.locator("select").evaluate_all("menus => menus.map((menu) => menu.ariaLabel)"))

        def go(scene):
            page.evaluate("hash => (location.hash = hash, sweep.idle())", scene)

        for scene, menus, buttons in SCENES:
            go(scene)
            look(scene)
            for key in buttons:
                page.locator("main").get_by_role("button", name=labels[key], exact=True).first.click()
                look(f"{scene}, {key}")
            for key in menus:
                go(scene)
                menu = page.locator(f"select[aria-label='{labels[key]}']")
                for entry in range(menu.locator("option").count()):
                    menu.select_option(index=entry)
                    look(f"{scene}, entry {entry} of {key}")
        lesson = fewest.trace(**tiles.Puzzle.of("1 2/0 3").problem("manhattan")._asdict(), algorithm="idastar")
        for number, result in enumerate([tiles.solve("4 1 2/5 0 3", algorithm="dfs"), river.solve("torch"), lesson]):
            result.save(path := tmp_path_factory.mktemp("saved") / f"{number}.html", lang=lang)
            page.goto(path.as_uri())
            page.evaluate(SCRIPT)
            page.keyboard.press("End")
            look(f"saved file {number}")
        tabs.leave()
        assert not tabs.faults
        assert found.menus == {labels[key] for key in MENUS}, "a menu is missing from SCENES"
        return found

    return in_language


@pytest.mark.parametrize("lang", WRITTEN)
def test_no_text_or_control_is_clipped_on_a_phone(walk, lang):
    assert walk(lang).clipped == {}


def test_portuguese_has_no_english_word_and_no_code_name(walk):
    foreign = english_words() - words_in(IN_BOTH)
    assert {word: where for word, where in walk("pt").words.items() if word in foreign} == {}
