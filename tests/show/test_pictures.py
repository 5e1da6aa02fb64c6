import json
import re
import subprocess
from itertools import pairwise, repeat
from xml.etree import ElementTree

import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageChops

import fewest
from fewest import river, tiles
from fewest.show import check_destination, save
from fewest.show.scene import chosen_steps
from support.pictures import ISLAND, MARKUP, PORTERS, SWAP, counting, program, worded

SUFFIXES = ["html", "svg", "gif", "dot"]
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def saved(tmp_path):
    def write(result, suffix, **options):
        save(result, path := tmp_path / f"picture.{suffix}", **options)
        return path

    return write


def scene_in(path):
    return json.loads(re.search(r'id="scene">(.*?)</script>', path.read_text("utf-8"))[1])


def texts_in(svg):
    return [text.text for text in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def drawn_by_graphviz(path, form):
    return subprocess.run([program("dot"), f"-T{form}", path], check=True, capture_output=True).stdout


def test_the_player_holds_every_board_of_a_solution(saved):
    result = tiles.solve("8 6 7/2 5 4/3 0 1")
    frames = scene_in(saved(result, "html"))["frames"]
    assert [tuple(board) for _, board, _ in frames] == result.states
    assert [caption for _, _, caption in frames[1:]] == list(map(str, result.moves))


def test_the_svg_has_a_panel_for_each_step_with_its_tiles_in_reading_order(saved):
    result = tiles.solve("4 1 2/5 0 3")
    panels = ElementTree.parse(saved(result, "svg")).findall(f"{SVG}g")
    shown = [[text.text for text in panel.iter(f"{SVG}text")][:-1] for panel in panels]
    assert shown == [[str(tile) for tile in board if tile] for board in result.states]


def test_the_svg_of_a_river_shows_each_traveller_once_in_each_step(saved):
    for panel in ElementTree.parse(saved(river.solve("farmer"), "svg")).findall(f"{SVG}g"):
        names = [text.text for text in panel.iter(f"{SVG}text")][:-1]
        assert sorted(filter(str.isalpha, names)) == ["cabbage", "farmer", "goat", "wolf"]


def test_the_gif_moves_in_every_frame_and_loops(saved):
    result = tiles.solve("4 1 2/5 0 3")
    with Image.open(saved(result, "gif")) as gif:
        pictures = [gif.seek(number) or gif.convert("RGB") for number in range(gif.n_frames)]
        assert gif.info["loop"] == 0
    assert len(pictures) > len(result.states)
    assert all(ImageChops.difference(one, two).getbbox() for one, two in pairwise(pictures))


def test_graphviz_finds_the_whole_state_graph_and_the_solution_in_a_dot_file(saved):
    graph = json.loads(drawn_by_graphviz(saved(river.solve(3, 3), "dot"), "json"))
    marked = {edge["tail"]: edge["head"] for edge in graph["edges"] if edge.get("penwidth") == "3"}
    assert (len(graph["objects"]), len(graph["edges"]), len(marked)) == (16, 34, 11)
    place = 0
    while place in marked:
        place = marked.pop(place)
    assert not marked
    assert graph["objects"][place]["label"].endswith("3 sheep, 3 wolves + boat")


def test_of_two_moves_between_the_same_states_only_the_one_taken_is_marked(saved):
    result = fewest.solve(0, lambda state: [] if state else [("slow", 1, 5), ("quick", 1, 2)], 1)
    lines = saved(result, "dot").read_text().splitlines()
    assert ["quick (2)" in line for line in lines if "->" in line and "penwidth" in line] == [True]


def test_an_endless_space_is_refused_as_a_dot_file(saved):
    with pytest.raises(fewest.InputError, match="at most 2,000 states"):
        saved(fewest.solve(0, lambda number: [("add 1", number + 1)], 3), "dot")


@pytest.mark.parametrize("text", [MARKUP, r"back\N&amp;\\", "<!--<script>"])
def test_markup_in_names_stays_text(saved, text):
    for result in (worded(text), river.solve(1, 1, names=[text, "wolves"])):
        assert text in texts_in(saved(result, "svg").read_bytes())
        assert any(text in label for label in texts_in(drawn_by_graphviz(saved(result, "dot"), "svg")))
        page = saved(result, "html")
        assert text in scene_in(page)["frames"][1][2]
        assert text not in page.read_text("utf-8")


@settings(max_examples=40)
@given(st.text(st.characters(exclude_categories=()), max_size=400) | st.just("\x00\uffff\ud800"))
def test_any_text_makes_well_formed_files(tmp_path_factory, text):
    folder = tmp_path_factory.mktemp("pictures")
    for suffix in SUFFIXES:
        save(worded(text), folder / f"any.{suffix}")
    assert "Start" in texts_in((folder / "any.svg").read_bytes())
    assert scene_in(folder / "any.html")["frames"][0] == [0, "first", "Start"]


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize(
    "solve",
    [
        lambda: river.solve(4, 4),
        lambda: river.solve(0, 0),
        lambda: river.solve("torch"),
        lambda: tiles.solve("2 1/3 0"),
        lambda: tiles.solve("1x3: 0 1 2"),
        lambda: fewest.solve(0, lambda number: [], 1),
    ],
)
def test_results_without_moves_or_of_odd_shape_can_be_saved(saved, solve, suffix):
    assert saved(solve(), suffix).stat().st_size > 100


@pytest.mark.parametrize("suffix", ["html", "svg", "gif"])
def test_a_very_long_solution_stays_small(saved, suffix):
    assert saved(counting(100_000), suffix).stat().st_size < 200_000


def test_a_shortened_solution_says_so_and_keeps_its_ends(saved):
    scene = scene_in(saved(counting(10_000), "html"))
    assert scene["note"] == "1,999 of its 10,000 steps are shown."
    assert [frame[:2] for frame in (scene["frames"][1], scene["frames"][-1])] == [[1, "1"], [10_000, "10000"]]


@given(st.integers(0, 5000), st.integers(8, 300))
def test_the_chosen_steps_rise_from_first_to_last(count, most):
    steps = list(chosen_steps(count, most))
    assert steps == sorted(set(steps))
    assert len(steps) == min(count, most)
    assert not steps or (steps[0], steps[-1]) == (0, count - 1)


def test_portuguese_pictures_have_accents(saved):
    scene = scene_in(saved(river.solve("family"), "html", lang="pt"))
    assert scene["title"] == "A família, o polícia e o ladrão"
    assert scene["summary"].startswith("Resolvido em 17 travessias (ótimo)")


@pytest.mark.parametrize(
    ("name", "complaint"), [("a.png", "must end in"), ("absent/a.svg", "no folder"), ("folder.svg", "is a folder")]
)
def test_a_bad_destination_is_named_before_any_work(tmp_path, name, complaint):
    (tmp_path / "folder.svg").mkdir()
    with pytest.raises(fewest.InputError, match=complaint):
        check_destination(tmp_path / name)


def test_a_failed_save_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def fill_the_disk(descriptor):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "kept.SVG").write_text("old")
    monkeypatch.setattr("os.fsync", fill_the_disk)
    with pytest.raises(fewest.InputError, match="No space left"):
        save(counting(2), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def dial(number):
    return [[MARKUP[9:] if cell == number else None for cell in range(3)], "ab"]


@pytest.mark.parametrize(
    ("draw", "last"),
    [
        (dial, [["", "", MARKUP[9:]], ["a", "b"]]),
        (lambda number: f" {number}\n#", " 2\n#"),
        (lambda number: (number, 7), [["2", "7"]]),
        (lambda number: numpy.eye(2, dtype=int) * number, [["2", "0"], ["0", "2"]]),
        (lambda number: "start" if number == 0 else [[number]], [["2"]]),
    ],
)
def test_draw_gives_text_or_cells_to_every_kind_of_file(saved, draw, last):
    assert scene_in(saved(counting(2), "html", draw=draw))["frames"][-1][1] == last
    words = set(last.split("\n")) if isinstance(last, str) else {cell for row in last for cell in row if cell}
    assert words <= set(texts_in(saved(counting(2), "svg", draw=draw).read_bytes()))
    labels = "".join(texts_in(drawn_by_graphviz(saved(counting(2), "dot", draw=draw), "svg")))
    assert all(word.strip() in labels for word in words)
    with Image.open(saved(counting(2), "gif", draw=draw)) as gif:
        assert gif.n_frames == 3


def test_a_huge_drawing_is_cut(saved):
    frames = scene_in(saved(counting(50), "html", draw=lambda number: repeat(repeat("x"))))["frames"]
    assert (len(frames), len(frames[0][1]), len(frames[0][1][0])) == (12, 100, 100)


@pytest.mark.parametrize(
    ("draw", "complaint"), [("cells", "must be a function"), (lambda number: None, "gave None for 0")]
)
def test_a_bad_draw_is_named(saved, draw, complaint):
    with pytest.raises(fewest.InputError, match=complaint):
        saved(counting(2), "svg", draw=draw)


def test_a_cost_is_called_a_time_only_on_a_river(saved):
    own = fewest.solve(0, lambda state: [] if state else [("go", 1, 5)], 1)
    assert "1 move, at a cost of 5 (optimal); Dijkstra expanded" in scene_in(saved(own, "html"))["summary"]
    assert "5 crossings, in 17 minutes (optimal)" in scene_in(saved(river.solve("torch"), "html"))["summary"]


@pytest.mark.parametrize(("text", "everyone"), [(ISLAND, 5), (SWAP, 5), (PORTERS, 4)], ids=["island", "swap", "trips"])
def test_river_variants_show_everyone_in_each_step_of_every_kind_of_file(saved, text, everyone):
    result = river.solve(river.parse(text))
    for panel in ElementTree.parse(saved(result, "svg")).findall(f"{SVG}g"):
        labels = [label.text for label in panel.iter(f"{SVG}text")][:-1]
        assert sum(int(label[0]) if label[0].isdigit() else 1 for label in labels if label[-1].isalpha()) == everyone
    assert saved(result, "dot").read_text().count("penwidth") == 2 * len(result.moves) + 1
    with Image.open(saved(result, "gif")) as gif:
        assert gif.n_frames > len(result.states)


@pytest.mark.parametrize(
    ("board", "options"),
    [
        ("A B C/_ D F/G E H", {}),
        ("1 2 3/4 5 6/0 7 8", {"metric": "multi"}),
        ("0 1 0/2 2 2", {"goal": "1 ? ?/2 2 0"}),
    ],
)
def test_tile_variants_are_drawn_with_their_own_names(saved, board, options):
    result = tiles.solve(board, **options)
    panels = ElementTree.parse(saved(result, "svg")).findall(f"{SVG}g")
    shown = [[text.text for text in panel.iter(f"{SVG}text")][:-1] for panel in panels]
    assert shown == [[str(result.puzzle.name(tile)) for tile in state if tile] for state in result.states]
    with Image.open(saved(result, "gif")) as gif:
        assert gif.n_frames > len(result.states)


def test_with_several_starts_and_no_solution_the_first_is_drawn(saved):
    result = fewest.solve(fewest.any_of([3, 4]), lambda number: [], 0)
    assert scene_in(saved(result, "html", draw=lambda number: "*" * number))["frames"] == [[0, "***", "Start"]]
