import json
from fractions import Fraction
from random import Random

import networkx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fewest import InputError
from fewest.web.subjects.typed_graph import read_edges, read_estimates

TWO_WAY = {"A": {"B": 3}, "B": {"A": 3, "C": Fraction(5, 2)}, "C": {"B": Fraction(5, 2)}}


@pytest.mark.parametrize(
    "text",
    [
        "A B 3\nB C 2.5",
        "\ufeffA\tB\t3\r\n\r\nb\tC\t2,5\r\n",
        "from,to,cost\nA,B,3\nB, C, 2.5",
        "A;B;3\nB;C;2,5",
        "# roads\nA - B 3  # the short one\nB-C 2.5",
        "A <-> B: 3\nB -- C = 2.5",
        "('A', 'B', 3),\n('B', 'C', 2.5),",
        "A B 7\nB A 3\nB C 2,5",
    ],
)
def test_edges_are_read_as_people_type_them(text):
    assert read_edges(text, one_way=False).edges == TWO_WAY


def test_arrows_names_with_spaces_and_missing_costs():
    assert read_edges("A -> B 2\nB->C", one_way=False).edges == {"A": {"B": 2}, "B": {"C": 1}, "C": {}}
    graph = read_edges("Rimnicu Vilcea, Saint-Denis, 80\nSaint-Denis Paris 9\n1 2", one_way=True)
    assert [*graph.edges] == ["Rimnicu Vilcea", "Saint-Denis", "Paris", "1", "2"]
    assert read_estimates("Rimnicu Vilcea 193\nParis 1", graph) == {"Rimnicu Vilcea": 193, "Paris": 1}


@pytest.mark.parametrize(
    "text", ["A 4\nB 1.5", "h(A) = 4, h(b) = 1.5", "node,h\nA,4\nB,1.5", "A: 4\nB=1,5", "A 4 B 1.5"]
)
def test_estimates_are_read_as_people_type_them(text):
    assert read_estimates(text, read_edges("A B 3", False)) == {"A": 4, "B": Fraction(3, 2)}


@pytest.mark.parametrize(
    ("edges", "estimates", "complaint"),
    [
        ("", "", "one edge a line"),
        ("A B 1\nA", "", "line 2: write an edge"),
        ("A B -1", "", "“-1” is not a number"),
        ("A B 1e999", "", "is not a number"),
        ("A B C", "", "“C” is not a number"),
        ("A " + "B" * 25, "", "at most 24 letters"),
        ("\n".join(f"n{number} n{number + 1}" for number in range(200)), "", "at most 200 nodes"),
        ("A B", "Z 1", "line 1: no edge touches “Z”"),
        ("A B", "A 1\nA 2", "two estimates"),
        ("A B", "A", "write an estimate"),
    ],
    ids=range(10),
)
def test_a_fault_is_named_with_its_line(edges, estimates, complaint):
    with pytest.raises(InputError, match=complaint):
        read_estimates(estimates, read_edges(edges, False))


@given(st.text("AB 12,.;:=-><()h\t\n#", max_size=20), st.text("AB 12,.;:=-()h\n", max_size=12))
def test_any_text_is_read_or_refused(edges, estimates):
    try:
        graph = read_edges(edges, False)
        read_estimates(estimates, graph)
    except InputError as error:
        assert error.args[0].code.startswith("graph-")
    else:
        assert all(name == name.strip() != "" for name in graph.edges)


@pytest.mark.parametrize("seed", range(12))
def test_lessons_and_verdicts_agree_with_networkx(client, seed):
    def ask(name, **more):
        return json.loads(client.post(f"api/{name}", json=question | more).text.splitlines()[-1])

    random = Random(seed)
    graph = networkx.DiGraph()
    for one, other in [*zip("SABCD", "ABCDG", strict=True), *(random.sample("SABCDG", 2) for _ in range(7))]:
        graph.add_edge(one, other, weight=random.randint(0, 6))
    true = dict(networkx.shortest_path_length(graph, target="G", weight="weight"))
    estimates = {node: random.randint(0, cost + seed % 2 * 2) for node, cost in true.items()}
    question = {
        "edges": "\n".join(f"{one} -> {other} {cost}" for one, other, cost in graph.edges(data="weight")),
        "estimates": "\n".join(f"{node} {estimate}" for node, estimate in estimates.items()),
    }
    is_admissible = all(estimates[node] <= true[node] for node in graph)
    assert ask("describe")["admissible"] == is_admissible
    for algorithm in ("astar", "idastar", "dijkstra", "bidirectional", "bfs", "iddfs", "dfs", "greedy"):
        lesson = ask("trace", algorithm=algorithm)
        verdict, path = lesson["verdict"], [lesson["nodes"][node]["picture"] for node in lesson["steps"][-1]["path"]]
        assert networkx.path_weight(graph, list(dict.fromkeys(path)), "weight") == verdict["cost"]
        assert verdict["cost"] == true["S"] or not verdict["optimal"]
        assert verdict["optimal"] or algorithm not in (
            "dijkstra",
            "bidirectional",
            *["astar", "idastar"] * is_admissible,
        )
