import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import fewest
from support.pictures import MARKUP, counting, worded

EXAMPLES = Path(__file__).parents[2] / "examples"


def bars_in(space):
    return [int(count.replace(",", "")) for count in re.findall(r": ([\d,]+)</title>", space._repr_html_())]


def test_the_example_notebook_runs_and_shows_players_and_a_chart(tmp_path):
    notebook = nbformat.read(EXAMPLES / "tour.ipynb", as_version=4)
    NotebookClient(notebook, timeout=90, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = "".join(output.get("data", {}).get("text/html", "") for output in outputs)
    assert re.findall(r"<p>Solved in (\d+) moves \(optimal\)</p><iframe", shown) == ["7", "31", "6"]
    assert "<p>181,440 states within 31 moves (complete)</p><svg" in shown
    assert {file.name for file in tmp_path.iterdir()} == {"jugs.dot", "jugs.html"}


def test_a_chart_has_a_bar_for_each_layer():
    assert bars_in(fewest.explore(0, lambda hour: [("on", (hour + 1) % 6), ("back", (hour - 1) % 6)])) == [1, 2, 2, 1]


@pytest.mark.parametrize("states", [1, 121, 50_000])
def test_a_chart_of_very_many_layers_groups_them_and_loses_none(states):
    bars = bars_in(fewest.explore(0, lambda number: [("on", (number + 1) % states)], engine="python"))
    assert sum(bars) == states
    assert len(bars) <= 120


def test_a_long_solution_is_small_in_a_notebook():
    assert len(counting(100_000)._repr_html_()) < 150_000


def test_markup_stays_text_in_a_notebook():
    stopped = fewest.Result(status="stopped", reason=MARKUP)
    assert stopped._repr_html_() == "<p>Stopped: &lt;/script&gt;&lt;b&gt;&quot;&amp;</p>"
    assert re.findall("<[^/]", worded(MARKUP)._repr_html_()) == ["<p", "<i"]


def test_a_player_takes_a_drawing_and_a_language():
    player = counting(2).player(draw=lambda number: "*" * (number + 5), lang="pt")
    assert "*******" in player._repr_html_()
    assert "Resolvido em 2 movimentos" in player._repr_html_()
    assert repr(player) == "<Result: Solved in 2 moves (optimal)>"
