import re

import pytest
from playwright.sync_api import expect

from support.browser import HARD, address, button, control, expect_text, press
from support.pictures import MARKUP

ALGORITHMS = {
    "astar": "A*",
    "greedy": "Greedy search",
    "idastar": "IDA*",
    "bfs": "Breadth-first search",
    "dfs": "Depth-first search",
    "iddfs": "Iterative deepening",
    "dijkstra": "Dijkstra",
    "bidirectional": "Bidirectional search",
}
EDGES = "S A 1\nS B 4\nA B 2\nA C 5\nB C 2\nC G 3"
# Steps to the end, and gives what the tree and the lists show as open at each step.
OPEN_AT_EACH_STEP = """() => {
  const texts = (selector) => [...document.querySelectorAll(selector)].map((box) => box.textContent).sort();
  const steps = Array.from({ length: Number(document.querySelector("[type=range]").max) + 1 });
  return steps.map(() => {
    const shown = [texts(".lesson .sheet .box.open"), texts(".lists .open .box")];
    document.querySelector("[aria-label='Next step']").click();
    return shown;
  });
}"""

DEEPENING_AT_EACH_STEP = """() => {
  const text = (selector) => document.querySelector(selector).textContent;
  const costs = (selector) => [...document.querySelectorAll(selector)].map((box) => +box.textContent.match(/\\d+$/));
  return Array.from({ length: Number(document.querySelector("[type=range]").max) + 1 }, () => {
    const [within, over] = [costs(".lesson .sheet .box:not(.over)"), costs(".lesson .sheet .over")];
    const shown = { line: text(".limit"), caption: text(".caption"), within, over };
    document.querySelector("[aria-label='Next step']").click();
    return shown;
  });
}"""
SHOWN_WHOLE = """(boxes, least) => boxes.map((box) => {
  const [own, pane] = [box, box.closest(".diagram")].map((node) => node.getBoundingClientRect());
  const isInside = own.top >= pane.top && own.bottom <= pane.bottom && own.left >= pane.left && own.right <= pane.right;
  const { color, fontSize } = getComputedStyle(box);
  const isLegible = color !== "rgba(0, 0, 0, 0)" && (parseFloat(fontSize) * own.width) / box.offsetWidth >= least;
  return isInside && isLegible && box.innerText.includes("Town");
})"""


def listed(page, name):
    return page.get_by_role("list", name=name, exact=True)


def chart(page, measure):
    """The figure that each algorithm's row shows."""
    control(page, "Measure").select_option(measure)
    rows = page.locator("tbody tr").evaluate_all(
        "rows => rows.map(({ cells }) => [...cells].map((c) => c.textContent))"
    )
    return {name: float(re.sub(r"[^\d.]", "", figure)) for name, figure, _ in rows}


def test_it_steps_through_the_textbook_search(visit):
    page = visit("#learn?board=2,8,3/1,6,4/7,0,5&goal=snail&heuristic=hamming&ties=oldest")
    press(page, "Next step")
    page.locator(".caption").click()
    page.keyboard.press("ArrowRight")
    expect(listed(page, "Open").locator("b")).to_have_text(["f5", "f5", "f6", "f6", "f6"])
    expect(listed(page, "Closed").locator("b")).to_have_text(["f4", "f4"])
    expect(page.locator(".sheet .box")).to_have_count(7)


def test_with_every_algorithm_the_tree_agrees_with_the_open_list_and_ends_on_a_solution(visit):
    page = visit("#learn?study=graph")
    for algorithm, name in ALGORITHMS.items():
        control(page, "Algorithm").select_option(algorithm)
        expect(page.locator(".lesson:not([inert]) .caption")).to_contain_text("Only the start")
        steps = page.evaluate(OPEN_AT_EACH_STEP)
        assert len(steps) > 3
        assert all(tree == lists for tree, lists in steps)
        expect(page.locator(".caption")).to_have_text(re.compile(f"cost of.*; {re.escape(name)} expanded"))
        moves = int(re.search(r"Solved in (\d+)", page.locator(".caption").inner_text())[1])
        expect(page.locator(".lesson .box.path")).to_have_count(moves + 1 + (algorithm == "bidirectional"))
        assert not re.search(r"astar|bfs|dfs|head-count", page.locator("main").inner_text())


@pytest.mark.parametrize(
    ("algorithm", "rounds"),
    [
        ("iddfs", ["depth 0", "depth 1", "depth 2", "depth 3"]),
        ("idastar", ["f = 6", "f = 8"]),
    ],
)
def test_every_step_of_a_deepening_lesson_shows_the_limit_of_its_own_round(visit, algorithm, rounds):
    page = visit(address("learn", study="graph", algorithm=algorithm, estimates="S 6\nA 5"))
    expect_text(page, "Only the start is open.")
    limits = [int(limit.split()[-1]) for limit in rounds]
    steps = page.evaluate(DEEPENING_AT_EACH_STEP)
    assert [*dict.fromkeys(step["line"] for step in steps)] == [
        f"Round {number}. Limit: {limit}." for number, limit in enumerate(rounds, 1)
    ]
    for before, step in zip([steps[0], *steps], steps, strict=False):
        limit = limits[int(step["line"][6]) - 1]
        assert ("starts again" in step["caption"]) == (step["line"] != before["line"])
        assert all(cost <= limit for cost in step["within"])
        assert all(cost > limit for cost in step["over"])
    assert any(step["over"] for step in steps) == (algorithm == "idastar")


def test_a_change_of_algorithm_during_play_starts_at_step_0(visit):
    page = visit("#learn?algorithm=bfs")
    control(page, "Speed").select_option("16")
    press(page, "Play")
    expect(page.locator(".counter")).not_to_have_text(re.compile("^[01] /"))
    page.evaluate("""() => { // an answer that takes longer than a step
      const ownFetch = fetch;
      fetch = (...request) => new Promise((resolve) => setTimeout(resolve, 200)).then(() => ownFetch(...request));
    }""")
    control(page, "Algorithm").select_option("astar")
    expect(page.locator(".counter")).to_have_text("0 / 23")


@pytest.mark.parametrize(("width", "least_pixels"), [(320, 6), (1200, 10)])
def test_an_overview_shows_every_box_and_names_a_few(visit, width, least_pixels):
    towns = [f"Town {number}" for number in range(20)]
    roads = "\n".join(f"{towns[max(0, number - 4)]}, {town}, 5" for number, town in enumerate(towns) if number)
    scene = address("learn", study="graph", edges=roads, algorithm="bfs", step=99)
    page = visit(scene, viewport={"width": width, "height": 700})
    expect_text(page, "Solved in")
    for overview in button(page, "Overview").all():
        overview.click()
    assert page.locator(".sheet .box").evaluate_all(SHOWN_WHOLE, least_pixels) == [True] * 40


def test_the_times_of_a_tiny_graph_have_a_unit_that_fits_and_bars_that_agree(visit):
    page = visit("#learn?study=graph")
    control(page, "Measure").select_option("seconds")
    press(page, "Compare")
    expect(page.locator(".bar")).to_have_count(8)
    times = []
    for bar in page.locator(".bar").all():
        figure, unit = bar.locator("..").inner_text().split()
        times.append((float(figure) * {"µs": 1, "ms": 1e3, "s": 1e6}[unit], round(bar.bounding_box()["width"], 1)))
        assert 1 <= float(figure) < 1000
    assert [width for _, width in sorted(times)] == sorted(width for _, width in times)


def test_bidirectional_search_draws_where_it_meets(visit):
    page = visit("#learn?board=4,1,2/5,0,3&algorithm=bidirectional")
    expect(listed(page, "Open, from the goal").locator(".box")).to_have_count(1)
    press(page, "Last step")
    one, other = page.locator(".sheet .box.meeting pre").all_inner_texts()
    assert one == other
    assert page.locator(".sheet path.meeting").count() > 0
    for _ in range(20):
        press(page, "Previous step")
        if "meet" in page.locator(".caption").inner_text():
            break
    expect_text(page, "The two searches meet, at a cost of 5.")


def test_the_chart_shows_iterative_deepening_small_and_times_on_equal_terms(visit):
    page = visit("#learn?board=0,1,2/5,6,3/4,7,8")
    press(page, "Compare")
    expect(page.get_by_role("row", name="Greedy search").locator(".bar")).to_be_visible()
    expect_text(page, "all run as plain Python")
    memory, work = chart(page, "stored"), chart(page, "expanded")
    assert 5 * memory["Iterative deepening"] < memory["Breadth-first search"]
    assert work["Iterative deepening"] > work["Breadth-first search"] > work["A*Manhattan"]


def test_a_comparison_can_be_cancelled(visit, site):
    page = visit(f"#learn?board={HARD}")
    press(page, "Compare")
    expect(page.get_by_role("row", name="Greedy search")).to_be_visible()
    press(page, "Cancel")
    expect(button(page, "Compare")).to_be_focused()
    expect(page.get_by_role("row", name="Greedy search")).to_have_count(0)
    site.wait_for_searches(0)


def test_a_typed_graph_is_searched_step_by_step(visit):
    page = visit("#learn")
    control(page, "Kind of puzzle").select_option("graph")
    control(page, "Edges").fill("Arad, Sibiu, 140\nArad, Zerind, 75\nSibiu, Fagaras, 99\nFagaras, Bucharest, 211")
    control(page, "Estimates (optional)").fill("Arad 366\nSibiu 253\nZerind 374\nFagaras 176")
    expect_text(page, "The estimates are admissible and consistent.")
    press(page, "Next step")
    expect(listed(page, "Open").locator(".box")).to_have_text(["Sibiug140 h253 f393", "Zerindg75 h374 f449"])
    press(page, "Last step")
    expect_text(page, "Solved in 3 moves, at a cost of 450 (optimal)")
    expect(page.locator(".link-label")).to_have_text(["140", "75", "99", "211"])


def test_estimates_that_are_not_admissible_get_a_counterexample_and_no_claim_of_optimal(visit):
    page = visit(address("learn", study="graph", edges=EDGES, estimates="h(A) = 9"))
    expect_text(page, "not admissible: h(A) = 9, but the goal is only 7 away (A → B → C → G).")
    press(page, "Last step", "Compare")
    expect_text(page, "at a cost of 9 (not proved optimal: the estimates are not admissible)")
    expect(page.get_by_role("row", name="IDA*")).to_contain_text("9unproved")
    expect(page.get_by_role("row", name="Dijkstra")).to_contain_text("8optimal")


def test_a_typed_graph_is_data(visit):
    page = visit(address("learn", study="graph", edges="<b>x</b> __import__ 1\n__import__ {0.real} 2"))
    press(page, "Last step")
    expect(page.locator(".lesson .sheet pre")).to_have_text(["<b>x</b>", "__import__", "{0.real}"])
    control(page, "Goal").fill(MARKUP)
    page.keyboard.press("Enter")
    expect_text(page, "Goal: no edge touches “</script><b>")
    assert not [text for text in page.locator("b").all_inner_texts() if not text.startswith("f")]


def test_odd_puzzles_are_explained(visit):
    page = visit("#learn")
    for fields, text in [
        ("board=1,2/3,0&step=1", "Solved in 0 moves"),
        ("board=1,2/3,0&step=1&algorithm=bidirectional", "Solved in 0 moves"),
        ("board=2,1/3,0&step=99", "Unsolvable"),
        (f"board={HARD}&algorithm=bfs&step=999", "Only its first 250 expansions are shown."),
        ("study=graph&to=C,G&algorithm=bidirectional", "needs one goal state"),
    ]:
        page.evaluate("hash => location.hash = hash", f"#learn?{fields}")
        expect_text(page, text)


def test_each_view_fits_a_phone_in_portuguese_and_in_the_dark(visit):
    page = visit("", viewport={"width": 320, "height": 640}, locale="pt-PT", color_scheme="dark")
    for view, text in [
        ("tiles", "12 em falta"),
        ("river?sheep=25&wolves=12", "408 estados"),
        ("river?river=file", "Nunca deixe"),
        ("learn", "Abertos (1)"),
        ("learn?study=graph&algorithm=bidirectional", "Abertos, do objetivo"),
    ]:
        page.evaluate("hash => location.hash = hash", view)
        expect_text(page, text)
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 24, 26)")
