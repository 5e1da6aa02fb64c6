"""The form, the game and the address always show the same thing, and lose nothing."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support.browser import address, button, control, expect_text, press

CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}
RAGGED = "2 1 3\n4 5 6\n7 8"


def asked_of(page):
    """The names of the questions that the page asks from now on."""
    names = []
    page.on("request", lambda request: names.extend(request.url.split("/api/")[1:]))
    return names


def expect_complaint(page, name, text):
    expect_text(page, re.compile(f"^{name}: .*{text}"))
    expect(control(page, name)).to_have_attribute("aria-invalid", "true")


@pytest.mark.parametrize(("view", "actions"), [("tiles", ["Solve", "Hint", "Copy link"]), ("learn", ["Compare"])])
def test_nothing_acts_on_the_last_valid_board_while_the_typed_one_is_not(visit, view, actions):
    page = visit(f"#{view}", **CLIPBOARD)
    expect_text(page, re.compile("12 to go|Only the start"))
    asked = asked_of(page)
    control(page, "Start").fill(RAGGED)
    for action in actions:
        press(page, action)
        expect_complaint(page, "Start", "has 2 tiles")
        expect(control(page, "Start")).to_be_focused()
    expect(button(page, "Copy link")).to_be_visible()
    assert set(asked) == {"describe"}


def test_a_lesson_waits_for_a_valid_puzzle(visit):
    page = visit("#learn")
    expect_text(page, "Only the start is open.")
    control(page, "Start").fill(RAGGED)
    control(page, "Algorithm").select_option("bfs")
    expect_complaint(page, "Start", "has 2 tiles")
    expect(page.locator(".lesson")).to_have_attribute("inert", "")
    control(page, "Start").fill("1 2/0 3")
    expect(page.locator(".lesson .sheet .box")).to_have_text(re.compile(r"1 2\s+· 3depth 0"))


def test_a_click_on_solve_straight_after_typing_solves_what_was_typed(visit):
    page = visit("#tiles")
    expect_text(page, "12 to go")
    control(page, "Start").fill("1 2 3/4 5 6/0 7 8")
    press(page, "Solve")
    expect_text(page, "Solved in 2 moves (optimal)")


def test_too_many_sheep_name_the_limit_and_nothing_is_solved(visit):
    page = visit("#river")
    expect_text(page, "11 to go")
    control(page, "Sheep").fill("")
    control(page, "Sheep").press_sequentially("101")
    expect_complaint(page, "Sheep", "from 0 to 100")
    asked = asked_of(page)
    press(page, "Solve")
    expect(control(page, "Sheep")).to_be_focused()
    assert "solve" not in asked
    assert "sheep=101" in page.url


def test_an_error_waits_until_the_field_is_left(visit):
    page = visit("#tiles")
    expect_text(page, "12 to go")
    with page.expect_response("**/describe"):
        control(page, "Start").fill(RAGGED)
    expect(page.locator(".stale")).to_be_visible()
    expect(page.locator("[data-tone=bad]")).to_have_count(0)
    page.keyboard.press("Tab")
    expect_complaint(page, "Start", "has 2 tiles")


def test_a_bad_goal_is_blamed_on_the_goal_and_survives_a_change_of_language(visit):
    page = visit("#tiles")
    control(page, "Goal").fill(RAGGED)
    control(page, "Language").select_option("pt")
    expect_complaint(page, "Objetivo", "linha 3")
    expect(control(page, "Objetivo")).to_have_value(RAGGED)


def test_a_typed_goal_can_be_restored_after_a_change_of_size(visit):
    page = visit("#tiles?board=1,2,3/4,5,6/7,8,0")
    control(page, "Goal").fill("1 2 3/4 5 6/0 7 8")
    expect_text(page, "2 to go")
    control(page, "Columns").select_option("4")
    expect(page.locator(".tile")).to_have_count(11)
    press(page, "Restore your own goal")
    expect(control(page, "Goal")).to_have_value("1 2 3\n4 5 6\n0 7 8")
    expect_text(page, "2 to go")


def test_a_typed_goal_is_used_once_the_size_fits_it(visit):
    page = visit("#tiles?level=easy")
    control(page, "Goal").fill(goal := " 0  1  2  3\n 4  5  6  7\n 8  9 10 11\n12 13 15 14")
    control(page, "Goal").blur()
    expect_complaint(page, "Goal", "3x3 but the goal is 4x4")
    expect(control(page, "Layout of the goal")).to_have_value("custom")
    control(page, "Columns").select_option("4")
    expect(page.locator(".tile")).to_have_count(11)
    control(page, "Rows").select_option("4")
    expect(page.locator(".tile")).to_have_count(15)
    expect(control(page, "Goal")).to_have_value(goal)
    expect(control(page, "Layout of the goal")).to_have_value("custom")
    expect(button(page, "Restore your own goal")).to_be_hidden()


def test_a_layout_that_repeated_tiles_cannot_reach_is_blamed_on_its_menu(visit):
    page = visit("#tiles?board=1,1,2/2,0,3&goal=1,1,2/2,3,0")
    expect_text(page, "1 to go")
    control(page, "Layout of the goal").select_option("snail")
    expect_complaint(page, "Layout of the goal", "“Snail” needs a board with each tile once")
    expect(control(page, "Layout of the goal")).to_have_value("custom")
    expect(page.locator("[aria-invalid=true]")).to_have_count(1)


def test_a_goal_that_is_only_written_another_way_keeps_the_game(visit):
    page = visit("#tiles?board=4,1,2/5,0,3&moves=3-4&lang=pt")
    expect_text(page, "4 em falta")
    control(page, "Disposição do objetivo").select_option("custom")
    expect(page).to_have_url(re.compile("goal=1,2,3/4,5,0.*moves=3-4|moves=3-4.*goal=1,2,3/4,5,0"))
    control(page, "Objetivo").fill("Vazio no fim")
    press(page, "Dica")
    expect_text(page, "Dica: peça 4")
    expect(page.locator(".stat")).to_have_text(["1 movimento feito", "4 em falta"])
    expect(control(page, "Disposição do objetivo")).to_have_value("blank-last")


def test_a_solution_keeps_its_step_through_a_change_of_language(visit):
    page = visit("#tiles?board=4,1,2/5,0,3")
    press(page, "Tile 5", "Solve", "Next step")
    control(page, "Language").select_option("pt")
    expect(page.locator(".counter")).to_have_text("1 / 4")
    expect(page.locator(".caption")).to_have_text("peça 4 para baixo")
    press(page, "Voltar ao jogo")
    expect(page.locator(".stat")).to_have_text(["1 movimento feito", "4 em falta"])


def test_back_keeps_the_language(visit):
    page = visit("#river?lang=en")
    control(page, "Puzzle").select_option("farmer")
    expect_text(page, "7 to go")
    control(page, "Language").select_option("pt")
    page.evaluate("history.back()")
    expect_text(page, "11 em falta")
    expect(page).to_have_url(re.compile("lang=pt"))


def test_games_go_on_through_a_change_of_language_or_view_and_a_reload(visit):
    page = visit("#tiles?board=4,1,2/5,0,3&river=farmer")
    press(page, "Tile 5", "Tile 4")
    page.get_by_role("link", name="River").click()
    press(page, "farmer", "goat", "Cross")
    expect_text(page, "6 to go")
    control(page, "Language").select_option("pt")
    expect_text(page, "1 travessia feita")
    page.reload()
    expect_text(page, "6 em falta")
    page.get_by_role("link", name="Peças").click()
    expect(page.locator(".stat")).to_have_text(["2 movimentos feitos", "3 em falta"])
    press(page, "Anular")
    expect(page.locator(".board")).to_have_attribute("aria-label", "Tabuleiro: 4 1 2 / 0 5 3")


def test_a_lesson_keeps_its_step(visit):
    page = visit("#learn")
    press(page, "Next step", "Next step")
    page.reload()
    expect_text(page, "Expansion 2 opens")


def test_a_slip_in_the_field_does_not_end_the_game(visit):
    page = visit("#tiles?board=4,1,2/5,0,3&moves=3-4")
    expect_text(page, "1 move made")
    control(page, "Start").press("x")
    control(page, "Start").press("Backspace")
    press(page, "Hint")
    expect_text(page, "Hint: 4 down")
    page.reload()
    expect_text(page, "1 move made")


def test_a_very_long_and_quick_game_does_not_flood_the_history_and_survives_a_reload(visit):
    page = visit("#tiles")
    expect_text(page, "12 to go")
    page.evaluate("""() => {
      for (let move = 0; move < 1100; move++) {
        const key = move % 2 ? "ArrowUp" : "ArrowDown";
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
      }
    }""")
    expect_text(page, "1,100 moves made")
    page.get_by_role("link", name="Learn").click()
    page.get_by_role("link", name="Tiles").click()
    expect_text(page, "1,100 moves made")
    with page.expect_event("load"):  # the script is not awaited, as its reload may come before its reply
        page.evaluate("""() => void (async () => {
          for (let move = 0; move < 110; move++) {
            const key = move % 2 ? "ArrowUp" : "ArrowDown";
            document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
            await new Promise((resolve) => setTimeout(resolve));
          }
          document.querySelector(".stats").remove();
          location.reload();
        })()""")
    expect_text(page, "1,210 moves made")


def test_back_returns_to_the_earlier_puzzle_and_its_game(visit):
    page = visit("#river")
    control(page, "Puzzle").select_option("farmer")
    expect_text(page, "7 to go")
    press(page, "farmer", "goat", "Cross")
    expect_text(page, "6 to go")
    control(page, "Puzzle").select_option("torch")
    expect_text(page, "17 to go")
    page.evaluate("history.back()")
    expect(page.locator(".stat")).to_have_text(["1 crossing made", "6 to go"])
    expect(control(page, "Puzzle")).to_have_value("farmer")
    page.evaluate("history.back()")
    expect_text(page, "11 to go")


def test_a_copied_link_brings_back_the_puzzle_and_the_language(visit):
    page = visit("", **CLIPBOARD)
    expect_text(page, "This board can be solved.")
    control(page, "Layout of the goal").select_option("snail")
    control(page, "Columns").select_option("4")
    expect(page.locator(".tile")).to_have_count(11)
    start, goal = (control(page, name).input_value() for name in ("Start", "Goal"))
    control(page, "Language").select_option("pt")
    press(page, "Partilhar")
    expect_text(page, "Copiado")
    other = visit(page.evaluate("navigator.clipboard.readText()"))
    expect_text(other, "Este tabuleiro tem solução.")
    assert [control(other, name).input_value() for name in ("Início", "Objetivo")] == [start, goal]
    assert " ".join(goal.split()) == "1 2 3 4 10 11 0 5 9 8 7 6"


def test_each_bad_field_of_an_address_is_named(visit):
    page = visit("#tiles")
    for bad, text in [
        ("#river?sheep=500", "Sheep: give a whole number from 0 to 100."),
        ("#river?wolves=many", "Wolves: give a whole number"),
        ("#river?river=none", "“none” for “river”, which must be one of"),
        ("#river?safe=maybe", "“maybe” for “safe”"),
        ("#river?crossings=1-1-1.9", "number 2 in “crossings”"),
        ("#constructor", "“constructor” for “view”"),
        ("#tiles?bord=1,2/3,0", "a field “bord”"),
        ("#tiles?goal=spiral", "Goal: "),
        ("#tiles?moves=3-4.0-8", "number 2 in “moves”"),
        ("#learn?algorithm=none", "“none” for “algorithm”"),
        ("#learn?study=graph&to=Z", "Goal: no edge touches “Z”."),
    ]:
        page.evaluate("hash => location.hash = hash", bad)
        expect_text(page, text)


def test_markup_in_an_address_stays_text(visit):
    page = visit(address("tiles", board="1,2/3,<b>x</b>", lang="<b>"))
    expect_text(page, "“<b>” for “lang”")
    expect_text(page, re.compile("^Start: "))
    assert page.locator("b").count() == 0


def test_the_addresses_in_the_manual_open_puzzles_that_can_be_solved(visit):
    examples = re.findall(r"^\| `(#.*?)`", (Path(__file__).parents[2] / "docs/web.md").read_text("utf-8"), re.MULTILINE)
    assert len(examples) >= 4
    page = visit("#learn?study=river&step=1")
    for example in examples:
        page.evaluate("hash => (document.querySelector('main').replaceChildren(), location.hash = hash)", example)
        expect_text(page, re.compile(r"^\d+ (to go|em falta)|Only the start is open"))
        expect(page.locator("[data-tone=bad]:not(:empty), [role=alert]:visible")).to_have_count(0)
