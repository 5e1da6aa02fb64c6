import re

import pytest
from playwright.sync_api import expect

from fewest import river
from support.browser import PHONE, address, button, control, expect_text, press
from support.pictures import ISLAND, MARKUP, PORTERS, SWAP


def pasted(visit, text, **options):
    return visit(address("river", river="file", file=text), **options)


def group(page, name):
    return page.get_by_role("group", name=name, exact=True)


def test_a_broken_rule_is_named_and_changes_nothing(visit):
    page = visit("#river")
    press(page, "sheep", "Cross")
    expect_text(page, "That breaks a rule: wolves may not outnumber sheep on the left bank.")
    press(page, "wolf", "wolf", "Cross")
    expect_text(page, "the boat seats only 2")
    expect_text(page, "0 crossings made")
    group(page, "Boat").get_by_role("button", name="wolf").first.click()
    press(page, "Cross")
    expect_text(page, "10 to go")


def test_a_double_click_is_one_crossing(visit):
    page = visit("#river?river=farmer")
    press(page, "farmer", "goat")
    button(page, "Cross").dblclick(delay=150)
    press(page, "Hint")
    expect_text(page, "Hint: farmer")
    expect(page.locator(".stat")).to_have_text(["1 crossing made", "6 to go"])


def test_a_river_is_crossed_by_keyboard_alone(visit):
    page = visit("#river?sheep=1&wolves=1")
    expect_text(page, "1 to go")
    for name in ("sheep", "wolf", "Cross"):
        for _ in range(40):
            if button(page, name).evaluate("node => node === document.activeElement"):
                break
            page.keyboard.press("Tab")
        page.keyboard.press("Enter")
    expect_text(page, "Solved in 1 crossing, the best possible!")
    expect(group(page, "Right bank").get_by_role("button")).to_have_count(2)


def test_every_built_in_river_can_be_picked_and_states_its_aim(visit):
    page = visit("#river")
    for name in river.BUILT_IN:
        control(page, "Puzzle").select_option(name)
        expect_text(page, f"{river.solve(name).cost} to go")
        expect_text(page, "Aim. Get everyone")
    control(page, "Puzzle").select_option("farmer")
    expect_text(page, "Never leave the goat with the wolf on either bank, unless the farmer is there too.")


def test_the_torch_puzzle_has_a_bridge_and_minutes_and_no_boat(visit):
    page = visit("#river?river=torch")
    press(page, "hiker 2 minutes", "runner 1 minute", "Cross")
    expect(page.locator(".stat")).to_have_text(["2 minutes taken", "15 to go"])
    expect(group(page, "Bridge").get_by_role("button")).to_have_count(2)
    expect_text(page, "the torch is there")
    assert not re.search("boat|⛵", page.locator("main").inner_text(), re.IGNORECASE)
    press(page, "Restart", "Solve")
    expect_text(page, "Solved in 5 crossings, in 17 minutes (optimal)")


def test_reasons_and_errors_are_in_portuguese(visit):
    page = visit("#river?sheep=4&wolves=4&lang=pt")
    press(page, "Resolver")
    expect_text(page, re.compile("Não tem solução: .* estados"))
    control(page, "Puzzle").select_option("file")
    control(page, "Ficheiro do puzzle").fill("format = 2\n[boat]\nseats = 0\n[travellers]\nana = 1")
    press(page, "Resolver")
    expect_text(page, re.compile("^Ficheiro do puzzle: .*número inteiro"))


@pytest.mark.parametrize(("text", "crossings"), [(SWAP, 3), (PORTERS, 5), (ISLAND, 9)], ids=["swap", "trips", "island"])
def test_a_pasted_variant_is_played_by_its_hints_and_solved(visit, text, crossings):
    page = visit("#river?river=file")
    expect_text(page, re.compile(r"\d to go"))
    control(page, "Puzzle file").fill(text)
    for made in range(crossings):
        button(page, "Hint").dispatch_event("click")
        page.locator("button.hinted").dispatch_event("click")
        expect_text(page, f"{made + 1} crossing")
    expect_text(page, f"Solved in {crossings} crossings, the best possible!")
    expect(page.locator(".sheet .box.goal.here")).to_have_count(1)
    page.reload()
    press(page, "Solve", "Last step")
    expect(page.locator(".sheet path.path")).to_have_count(crossings)


def test_travellers_can_be_left_on_an_island(visit):
    page = pasted(visit, ISLAND)
    press(page, "farmer", "goat", "To: Island")
    expect_text(page, "1 crossing made")
    press(page, "goat", "To: Left bank")
    expect(group(page, "Island").locator(".name")).to_have_text(["goat"])
    expect_text(page, "Island: goat. Right bank: nobody.")


def test_names_in_a_pasted_file_stay_text(visit):
    page = pasted(visit, f"format = 2\nboat.seats = 1\n[travellers]\n'{MARKUP}' = 1")
    press(page, MARKUP, "Cross")
    expect_text(page, f"Right bank: {MARKUP}")
    assert page.locator("b").all_inner_texts() == ["Aim. ", "Rules. "]


def test_an_error_in_a_file_keeps_the_spelling_of_its_keys_and_values(visit):
    page = pasted(visit, "format = 2\nboat.seats = true\ntravellers.hens = 2")
    expect_text(page, re.compile(r"^Puzzle file: boat\.seats must be a whole number .*, not true\.$"))


def test_the_sample_file_is_in_the_language_of_the_page(visit):
    page = visit("#river?river=file&lang=pt")
    expect(control(page, "Ficheiro do puzzle")).to_have_value(re.compile("^formato = 2"))
    expect_text(page, "7 em falta")
    control(page, "Idioma").select_option("en")
    expect(control(page, "Puzzle file")).to_have_value(re.compile("^format = 2"))
    expect_text(page, "7 to go")


def test_a_count_with_a_comma_is_refused(visit):
    page = visit("#river")
    control(page, "Sheep").fill("")
    control(page, "Sheep").press_sequentially("3,5")
    expect_text(page, "Sheep: give a whole number from 0 to 100.")
    expect(control(page, "Sheep")).to_have_value("3,5")


def test_the_form_stays_put_while_a_count_is_stepped(visit):
    page = visit("#river?sheep=3&wolves=3&boat=2")
    more = button(page, "Sheep: one more")
    expect_text(page, "16 states")
    place = more.bounding_box()
    for sheep in (4, 5, 6):
        page.mouse.click(place["x"] + 9, place["y"] + 9)
        expect(page.locator(".sheet .box").first).to_contain_text(f"{sheep}🐑")
        assert more.bounding_box() == place
    control(page, "Seats").press("ArrowUp")
    expect(page.locator(".broad")).to_be_visible()
    assert more.bounding_box() == place


def test_a_state_is_chosen_by_keys_or_by_a_press_and_is_marked(visit):
    page = visit("#river?river=farmer")
    group(page, "State graph").press("ArrowDown")
    expect_text(page, "Right bank: farmer, goat, the boat. 1 crossing from the start.")
    expect(page.locator(".sheet .chosen")).to_have_text("🐺 🥬")
    page.locator(".sheet .goal").click()
    expect(page.locator(".sheet .chosen")).to_have_class(re.compile("goal"))
    expect(page.locator(".sheet .chosen")).not_to_have_css("box-shadow", "none")


def test_kinds_with_like_names_have_unlike_signs(visit):
    page = pasted(visit, "format = 2\nboat.seats = 2\n[travellers]\n'porter 1' = 1\n'pilot 1' = 1\n'pilot 2' = 1")
    expect(page.locator(".sheet .box").first).to_have_text("Po1 Pi1 P2 ⛵")
    expect(page.locator(".key")).to_contain_text("Po1 porter 1")


def test_a_solution_is_followed_in_the_state_graph(visit):
    page = visit("#river")
    expect(page.locator(".sheet .box")).to_have_count(16)
    press(page, "Solve", "Last step")
    expect(page.locator(".sheet path.path")).to_have_count(11)
    expect(page.locator(".box.here.goal")).to_have_count(1)


@pytest.mark.parametrize(("sheep", "wolves", "states"), [(25, 12, 408), (100, 35, 4888)])
def test_a_large_state_graph_has_labels_a_key_and_a_zoom(visit, sheep, wolves, states):
    page = visit(address("river", sheep=sheep, wolves=wolves))
    boxes, pane = page.locator(".sheet .box"), page.locator(".diagram")
    expect(boxes).to_have_count(states)
    expect(boxes.first).to_have_text(f"{sheep}🐑 {wolves}🐺 ⛵")
    expect(page.locator(".key")).to_contain_text("🐺 wolves")
    boxes.nth(1).click()
    expect_text(page, "1 crossing from the start.")
    width = boxes.first.bounding_box()["width"]
    page.locator("[aria-label='Zoom in']").click()
    assert boxes.first.bounding_box()["width"] > 1.3 * width
    page.locator("[aria-label=Overview]").click()
    assert pane.evaluate("pane => pane.scrollHeight <= pane.clientHeight && pane.scrollWidth <= pane.clientWidth")


def test_odd_puzzles_are_explained(visit):
    page = visit("#river")
    for fields, text in [
        ("sheep=5&wolves=5", "No moves lead to the goal. Only 13 states can be reached"),
        ("sheep=0&wolves=0", "This is already the goal."),
        ("sheep=100&wolves=50&boat=3", "more than 5,000 states"),
    ]:
        page.evaluate("hash => location.hash = hash", f"#river?{fields}")
        expect_text(page, text)


@pytest.mark.parametrize("lang", ["en", "pt"])
def test_on_a_phone_names_are_large_enough_and_whole(visit, lang):
    page = visit(f"#river?lang={lang}", viewport=PHONE)
    for name in river.BUILT_IN:
        control(page, "Puzzle").select_option(name)
        expect(page.locator(".stale, .absent")).to_have_count(0)
        assert page.locator(".name").evaluate_all("""names => names.length > 3 && names.every((name) => {
          const [own, bank] = [name, name.closest(".land")].map((node) => node.getBoundingClientRect());
          const size = parseFloat(getComputedStyle(name).fontSize);
          const isWhole = name.scrollWidth <= name.clientWidth && own.left >= bank.left && own.right <= bank.right;
          return size >= 12 && isWhole && own.height < 2 * size;
        })""")
