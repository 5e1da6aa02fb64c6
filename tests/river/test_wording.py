import pytest

from fewest import InputError, river
from fewest.show.languages import WRITTEN

PORTUGUESE = WRITTEN["pt"].translate


def test_the_torch_puzzle_speaks_of_a_bridge_and_of_minutes():
    torch = river.built_in("torch")
    text = " ".join([river.aim(torch), *river.rules(torch)])
    assert "boat" not in text
    assert "over the bridge, in the least time" in text
    assert "1 minute for the runner, 2 minutes for the hiker" in text
    assert "5 minutos para a criança e 10 minutos para o idoso" in PORTUGUESE(river.rules(torch)[1])


def test_every_key_of_format_2_is_told():
    travellers = {
        "porters": {"count": 2, "trips": 3},
        "Ana": {"ends": "left", "across": 1, "weight": 2.5, "rows": False},
    }
    rules = [{"alone": "Ana", "where": ["left", "boat"]}, {"unsafe": "Ana", "with": "porters"}]
    puzzle = river.describe(
        {"format": 2, "islands": 1, "boat": {"weight": 4}, "travellers": travellers, "rules": rules}
    )
    assert [river.aim(puzzle), *river.rules(puzzle)] == [
        "End with the porters on the right bank and Ana on the left, in as few crossings as you can.",
        "The boat carries a weight of at most 4, and cannot cross empty.",
        "Only the porters can row.",
        "Travellers may also wait on an island. A trip between any two places is one crossing.",
        "Each one's weight is 1 for the porters and 2.5 for Ana.",
        "The most crossings that each may make is 3 for the porters.",
        "Never leave Ana alone on the left bank or in the boat.",
        "Never leave Ana with the porters on either bank or on the island.",
    ]


@pytest.mark.parametrize("name", river.BUILT_IN)
def test_no_english_article_is_left_in_portuguese(name):
    assert "the " not in " ".join(map(PORTUGUESE, river.rules(river.built_in(name))))


def test_reasons_and_errors_are_translated_whole():
    assert PORTUGUESE(river.solve(2, 3).reason).endswith("haveria mais lobos do que ovelhas")
    assert PORTUGUESE(river.solve(5, 5).reason).startswith("só se alcançam 13 estados, com no máximo 5 dos 10")
    for text, words in [
        ("boat.seets = 2", "chave desconhecida 'seets'; queria dizer 'seats'?"),
        ("a:", "na linha 3; um nome com espaços ou acentos precisa de aspas"),
    ]:
        with pytest.raises(InputError) as caught:
            river.parse(f"format = 1\ntravellers.a = 1\n{text}")
        assert PORTUGUESE(caught.value).endswith(words)
