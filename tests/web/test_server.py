import json
import re
import signal
import subprocess
import sys
from contextlib import ExitStack

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fewest
from fewest import river, tiles
from fewest.web import serve
from fewest.web.searches import MAX_SEARCHES
from fewest.web.server import listen
from support.browser import HARD

EASY = {"board": "4 1 2/5 0 3"}


def last_message(client, name, question):
    return json.loads(client.post(f"api/{name}", json=question).raise_for_status().text.splitlines()[-1])


def start_long_search(client, stack, name="long"):
    """Its lines, once it is searching."""
    response = stack.enter_context(client.stream("POST", "api/solve", json={"board": HARD, "search": name}))
    lines = response.iter_lines()
    next(line for line in lines if json.loads(line)["progress"]["expanded"])
    stack.callback(lines.close)
    return lines


def test_a_solve_gives_the_librarys_own_answer(client):
    for question, result in [(EASY, tiles.solve(EASY["board"])), ({"river": "torch"}, river.solve("torch"))]:
        answer = last_message(client, "solve", question)
        assert (answer["cost"], answer["optimal"]) == (result.cost, True)
        assert len(answer["moves"]) == len(result.moves)


def test_a_long_trace_is_cut_short_and_claims_no_result(client):
    answer = last_message(client, "trace", {"board": HARD, "algorithm": "bfs"})
    assert (len(answer["steps"]), answer["verdict"]) == (251, None)


def test_a_large_state_graph_is_left_out(client):
    assert last_message(client, "graph", {"sheep": 100, "wolves": 50, "boat": 3})["states"] is None


def test_it_listens_on_loopback_only():
    with listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


def test_a_taken_or_impossible_port_is_named(site):
    with pytest.raises(fewest.InputError, match=r"cannot listen on port \d+"):
        serve(httpx.URL(site.url).port, open_browser=False)
    with pytest.raises(fewest.InputError, match="from 0 to 65535"):
        serve(70_000, open_browser=False)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "localhost:8015", "origin": "http://localhost:8015"}, 200),
        ({"host": "elsewhere.example"}, 400),
        ({"origin": "http://elsewhere.example"}, 403),
        ({"origin": "http://127.0.0.1:1"}, 403),
        ({"origin": "null"}, 403),
        ({"content-type": "text/plain"}, 415),
    ],
)
def test_only_its_own_page_is_answered(client, headers, status):
    assert client.post("api/describe", json=EASY, headers=headers).status_code == status


def test_the_page_may_load_nothing_from_elsewhere(client):
    assert client.get("").headers["content-security-policy"].startswith("default-src 'self';")


@pytest.mark.parametrize(
    ("content", "status"),
    [(b"[1]", 400), (b"{", 400), (b"\xff", 400), (b"[" * 9000, 400), (b" " * 140_000, 413), ([b" " * 50_000] * 3, 413)],
    ids=["list", "unfinished", "not text", "deep", "long", "long in pieces"],
)
def test_a_malformed_or_long_request_is_refused(client, content, status):
    assert client.post("api/solve", content=content, headers={"content-type": "application/json"}).status_code == status


def test_no_field_is_taken_for_a_path(client, tmp_path):
    (board := tmp_path / "board.txt").write_text("1 2/3 0")
    (puzzle := tmp_path / "puzzle.toml").write_text("[boat]\nseats = 2\n[travellers]\nhens = 2")
    questions = [
        {"board": board},
        {"board": "1 2/0 3", "goal": board},
        {"river": puzzle},
        {"sheep": puzzle},
        {"file": puzzle},
    ]
    for question in questions:
        assert "error" in last_message(client, "describe", {name: str(value) for name, value in question.items()})
    assert client.get("%2e%2e/app.py").status_code == 404


@pytest.mark.parametrize(
    ("question", "complaint"),
    [
        ({"board": str(tiles.scramble(11, 2))}, "up to 10x10"),
        ({"sheep": 101, "wolves": 1, "boat": 2}, "sheep must be a whole number from 0 to 100"),
        ({"sheep": 3, "wolves": 3, "boat": 21}, "boat must be a whole number from 1 to 20"),
        ({"file": "format = 2\nboat.seats = 2\ntravellers.hens = 101"}, "up to 100 travellers of each kind"),
        ({"river": "farmer", "state": [2, 1, 1, 1, 0]}, "farmer must be a whole number from 0 to 1"),
    ],
)
def test_a_puzzle_past_the_limits_is_refused(client, question, complaint):
    assert complaint in last_message(client, "solve", question)["error"]


SOUND = {"board": "1 2/0 3", "sheep": 2, "wolves": 2, "boat": 2, "rows": 2, "cols": 2}
FIELDS = [*SOUND, "goal", "river", "safe", "state", "moves", "lang", "algorithm", "heuristic", "ties", "search"]
FIELDS += ["file", "edges", "estimates", "from", "to", "oneway", "metric"]
ODD_VALUES = st.recursive(st.none() | st.booleans() | st.integers(-2, 4) | st.floats() | st.text(max_size=5), st.lists)


@given(
    st.sampled_from(["describe", "scramble", "cross", "solve", "advise", "graph", "trace"]),
    st.dictionaries(st.sampled_from(FIELDS), ODD_VALUES, max_size=3),
)
def test_odd_fields_get_an_answer_or_a_reason(client, name, odd):
    response = client.post(f"api/{name}", content=json.dumps(SOUND | odd), headers={"content-type": "application/json"})
    assert response.status_code == 200
    assert "the search failed" not in response.text


def test_other_requests_are_answered_during_a_long_search_and_stop_ends_only_that_one(client, site):
    with ExitStack() as stack:
        stopped, _ = (start_long_search(client, stack, name) for name in ("one", "two"))
        assert last_message(client, "solve", EASY)["cost"] == 5
        client.post("api/stop", json={"search": "one"})
        *_, last = stopped
        assert json.loads(last)["optimal"] is False
        site.wait_for_searches(1)
    site.wait_for_searches(0)


def test_one_search_too_many_is_turned_away_until_another_ends(client, site):
    with ExitStack() as stack:
        for _ in range(MAX_SEARCHES):
            start_long_search(client, stack)
        assert "already running" in last_message(client, "solve", EASY)["error"]
        assert last_message(client, "describe", EASY)["solvable"]
    site.wait_for_searches(0)
    assert last_message(client, "solve", EASY)["cost"] == 5


def test_a_search_keeps_to_its_time_and_memory(client, site, monkeypatch):
    monkeypatch.setattr("fewest.web.subjects.tiles.SOLVE_SECONDS", 0.2)
    assert "time limit of 0.2 s" in last_message(client, "solve", {"board": HARD})["reason"]["en"]
    monkeypatch.setattr(site.searches, "_max_memory", 0)
    assert "memory limit" in last_message(client, "solve", {"river": "family"})["reason"]["en"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_the_command_prints_its_address_and_ctrl_c_ends_it_quietly_in_mid_search():
    command = [sys.executable, "-m", "fewest", "serve", "--port", "0", "--no-open"]
    with ExitStack() as stack:
        process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE))
        stack.callback(process.kill)
        url = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline().decode())[0]
        start_long_search(stack.enter_context(httpx.Client(base_url=url, timeout=90, trust_env=False)), stack)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=20) == (b"", b"")
        assert process.returncode == 0
