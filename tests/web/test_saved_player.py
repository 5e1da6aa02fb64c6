import pytest
from playwright.sync_api import expect

import fewest
from fewest import river, tiles
from support.browser import button, expect_board, expect_text, press
from support.pictures import ISLAND, MARKUP, counting, worded


@pytest.fixture
def open_saved(visit, tmp_path):
    def open_offline(result, **options):
        result.save(path := tmp_path / "solution.html", **options)
        return visit(path.as_uri(), offline=True)

    return open_offline


def test_a_saved_file_plays_offline_to_the_goal(open_saved):
    page = open_saved(tiles.solve("4 1 2/5 0 3"))
    expect_board(page, "4 1 2 / 5 0 3")
    page.keyboard.press("ArrowRight")
    expect_board(page, "4 1 2 / 0 5 3")
    page.get_by_label("Speed").select_option("16")
    press(page, "Play")
    expect_board(page, "1 2 3 / 4 5 0")
    expect(button(page, "Play")).to_be_visible()


def test_a_long_solution_shows_the_true_numbers_of_its_steps(open_saved):
    page = open_saved(counting(10_000))
    press(page, "Last step", "Previous step")
    expect_text(page, "9,999 / 10,000")
    expect(page.locator(".state")).to_have_text("9999")


def test_an_unsolvable_puzzle_shows_its_start_and_the_reason(open_saved):
    page = open_saved(river.solve(4, 4))
    expect_text(page, "Unsolvable")
    expect(page.get_by_role("group", name="Left bank").locator(".figure")).to_have_count(8)


def ferried(name):
    return river.solve({"format": 1, "title": name, "boat": {"seats": 1}, "travellers": {name: 1}})


@pytest.mark.parametrize("solve", [worded, ferried])
def test_markup_in_names_stays_text(open_saved, solve):
    page = open_saved(solve(MARKUP))
    press(page, "Next step")
    expect(page.locator(".caption")).to_have_text(MARKUP)
    expect(page.locator(".state, .name")).to_have_text(MARKUP)
    assert page.locator("b").count() == 0


def test_players_in_one_notebook_are_independent_and_fit_their_frames(visit, tmp_path):
    results = [tiles.solve("8 6 7/2 5 4/3 0 1"), river.solve("family"), counting(3)]
    (path := tmp_path / "notebook.html").write_text(
        "<meta charset=utf-8>" + "".join(result._repr_html_() for result in results), "utf-8"
    )
    frames = visit(path.as_uri(), viewport={"width": 900, "height": 1700}).main_frame.child_frames
    press(frames[1], "Last step")
    for frame, counter in zip(frames, ["0 / 31", "17 / 17", "0 / 3"], strict=True):
        expect(frame.locator(".counter")).to_have_text(counter)
        assert frame.evaluate("document.documentElement.scrollHeight <= innerHeight")


def test_after_a_click_anywhere_or_a_pick_of_speed_an_arrow_steps(open_saved):
    page = open_saved(tiles.solve("4 1 2/5 0 3"))
    page.locator(".board").click()
    page.keyboard.press("ArrowRight")
    page.get_by_label("Speed").focus()
    page.get_by_label("Speed").select_option("2")
    page.keyboard.press("ArrowRight")
    expect_text(page, "2 / 5")
    page.get_by_label("Step", exact=True).press("ArrowRight")
    expect_text(page, "3 / 5")


def test_a_users_own_states_are_drawn_as_cells(open_saved):
    page = open_saved(counting(2), draw=lambda number: [[MARKUP[9:] if cell == number else None for cell in range(3)]])
    press(page, "Next step")
    expect(page.locator("td")).to_have_text(["", MARKUP[9:], ""])
    expect(page.locator("td.changed")).to_have_count(2)


def test_an_island_is_drawn_with_those_on_it_in_portuguese(open_saved):
    result = river.solve(river.parse(ISLAND))
    step = next(
        step for step, state in enumerate(result.states) if state[-1] < 2 and any(result.puzzle.places(state)[2])
    )
    page = open_saved(result, lang="pt")
    press(page, *["Passo seguinte"] * step)
    expect(page.get_by_role("group", name="Ilha").locator(".figure")).to_have_count(1)


def test_a_saved_lesson_is_stepped_through_offline_with_the_users_own_drawing(open_saved):
    steps = fewest.trace(1, lambda n: [("add", n + 1), ("triple", 3 * n)], 4, heuristic=lambda n: n != 4)
    page = open_saved(steps, draw=lambda n: f"{MARKUP}\n{'#' * n}")
    expect(page.get_by_role("heading", name="A*")).to_be_visible()
    page.keyboard.press("ArrowRight")
    expect_text(page, "Expansion 1 opens 2 states.")
    expect(page.get_by_role("list", name="Open").locator("pre")).to_have_text([f"{MARKUP} ###", f"{MARKUP} ##"])
    press(page, "Last step")
    expect_text(page, "Solved in 2 moves (optimal if the heuristic never overestimates); A* expanded 2 states.")
    expect(page.locator(".sheet .box.path")).to_have_count(3)
