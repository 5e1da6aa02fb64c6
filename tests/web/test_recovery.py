"""The page with a server that stops and starts again."""

import pytest
from playwright.sync_api import expect

from support.browser import HARD, button, control, expect_board, expect_text, press
from support.site import Site

DOWN = "The server does not answer."


@pytest.fixture
def fickle(new_context):
    """A server of its own, and a tab that may log the requests that fail."""
    with Site() as site, new_context(base_url=site.url, reduced_motion="reduce") as context:
        page, crashes = context.new_page(), []
        page.on("pageerror", lambda error: crashes.append(error))
        yield site, page
    assert not crashes


def card(page, name):
    return page.get_by_role("region", name=name, exact=True)


def test_a_hint_says_so_beside_its_button_and_the_next_asks_again(fickle):
    site, page = fickle
    page.goto("#tiles?board=4,1,2/5,0,3")
    expect_text(page, "5 to go")
    site.stop()
    press(page, "Tile 1", "Hint")
    expect(card(page, "Game")).to_contain_text(DOWN)
    site.start()
    press(page, "Hint")
    expect_text(page, "Hint: 1 up")
    expect(page.get_by_text(DOWN)).to_have_count(0)


def test_a_game_that_waits_for_its_form_goes_on_at_the_next_press(fickle):
    site, page = fickle
    page.goto("#tiles?board=4,1,2/5,0,3&moves=3-4")
    expect_text(page, "4 to go")
    site.stop()
    press(page, "Scramble")
    expect(card(page, "Puzzle")).to_contain_text(DOWN)
    press(page, "Solve")
    expect(card(page, "Game")).to_contain_text(DOWN)
    site.start()
    press(page, "Tile 4")
    expect_board(page, "0 1 2 / 4 5 3")
    expect(page.locator(".stat")).to_have_text(["2 moves made", "3 to go"])
    expect(page.get_by_text(DOWN)).to_have_count(0)


def test_a_comparison_that_is_cut_off_says_so(fickle):
    site, page = fickle
    page.goto(f"#learn?board={HARD}")
    press(page, "Compare")
    expect(page.get_by_role("row", name="Greedy search")).to_be_visible()
    site.stop()
    expect(card(page, "Compare algorithms")).to_contain_text(DOWN)
    expect(button(page, "Compare")).to_be_visible()


def test_a_lesson_and_a_river_come_back_at_the_next_press(fickle):
    site, page = fickle
    page.goto("#learn?river=farmer")
    expect_text(page, "Only the start is open.")
    site.stop()
    control(page, "Algorithm").select_option("bfs")
    expect(card(page, "Step through a search")).to_contain_text(DOWN)
    site.start()
    page.keyboard.press("Tab")
    expect_text(page, "depth 0")
    site.stop()
    page.get_by_role("link", name="River").click()
    expect(card(page, "Puzzle")).to_contain_text(DOWN)
    site.start()
    page.get_by_text(DOWN).click()
    expect_text(page, "7 to go")
    expect(page.locator(".sheet .box")).to_have_count(10)
