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
        '"from","to","cost"\n"A","B","3",\nB,C,"2,5",\n,,,',
        "(A, B) 3\nB-C (2.5)",
        "A - B - 3\nB, C, 2,5",
    ],
)
def test_edges_are_read_as_people_type_them(text):
    assert read_edges(text, one_way=False).edges == TWO_WAY


@pytest.mark.parametrize("gap", [" ", ", ", ",", ": ", "\t"])
@pytest.mark.parametrize("mark", [", ", ",", "; ", "\t", " -> ", "->", " - ", "\N{EN DASH}", " <-> "])
@pytest.mark.parametrize(
    ("one", "other"), [("Sibiu", "Rimnicu Vilcea"), ("L'Aquila", "Saint-Denis"), ("Gate 1", "Hall 2"), ("1", "2")]
)
def test_a_mark_parts_two_names_and_the_last_number_is_the_cost(one, other, mark, gap):
    if (gap, other[-1]) == (",", "2") and mark != ",":
        gap = ", "  # or it is a decimal comma
    assert read_edges(f"{one}{mark}{other}{gap}80", one_way=True).edges[one] == {other: 80}


@pytest.mark.parametrize(
    ("line", "one", "other", "cost"),
    [
        ('Sibiu "Rimnicu Vilcea" 80', "Sibiu", "Rimnicu Vilcea", 80),
        ("\u201cWashington, DC\u201d 'Terminal 2'", "Washington, DC", "Terminal 2", 1),
        ("Sibiu, Rimnicu Vilcea", "Sibiu", "Rimnicu Vilcea", 1),
        ("De Bilt, 5th Avenue", "De Bilt", "5th Avenue", 1),
        ("L'Aquila L'Isle 0,125", "L'Aquila", "L'Isle", Fraction(1, 8)),
        ("1-2 3", "1", "2", 3),
        ("G H (3)", "G", "H", 3),
    ],
)
def test_names_are_kept_as_typed(line, one, other, cost):
    assert read_edges(line, one_way=True).edges == {one: {other: cost}, other: {}}


def test_goals_and_estimates_name_nodes_that_have_spaces_and_numbers():
    graph = read_edges("Rimnicu Vilcea, Bucharest, 1\nTerminal 1, Terminal, 2\nL'Aquila, Rimnicu, 3", False)
    assert graph.ends("rimnicu vilcea, Bucharest Rimnicu", "g", -1) == ["Rimnicu Vilcea", "Bucharest", "Rimnicu"]
    estimates = read_estimates("h(Terminal 1) = 4\nTerminal 1\n{'Bucharest': 0, \"L'Aquila\": 7}", graph)
    assert estimates == {"Terminal 1": 4, "Terminal": 1, "Bucharest": 0, "L'Aquila": 7}


def test_a_mark_that_parts_thousands_in_the_language_of_the_page_is_not_guessed_at():
    assert read_edges("A; B; 2,790", True, thousands=".") == read_edges("A; B; 2.79", True)
    with pytest.raises(InputError, match="could be 2790 or 2,790"):
        read_edges("A; B; 2.790", True, thousands=".")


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
        ("A, B, C", "", "“C” is not a number"),
        ("A, B 80 km", "", "“80 km” is not a number"),
        ("S -> A 3, B 4", "", "write an edge"),
        ("A,B,#N/A", "", "“#N/A” is not a number"),
        ("A,B,1\nTotal,,1", "", "line 2: write an edge"),
        ("A B " + "-" * 1900, "", "use commas"),
        ("A,B,2,5", "", "write an edge"),
        ("Craiova Rimnicu Vilcea 146", "", "use commas"),
        ("New York; Los Angeles; 2,790", "", r"could be 2790 or 2\.790"),
        ("Terminal 1, Terminal 2", "", "or part of the name “Terminal 2”"),
        ("A B", "A -1", "“-1” is not a number"),
        ("A " + "B" * 25, "", "1 to 24 letters"),
        ("\n".join(f"n{number} n{number + 1}" for number in range(200)), "", "at most 200 nodes"),
        ("A B", "Z 1", "line 1: no edge touches “Z”"),
        ("A B", "A 1\nA 2", "two estimates"),
        ("A B", "A", "write an estimate"),
    ],
    ids=lambda text: text[:20],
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
