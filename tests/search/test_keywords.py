import pytest

import fewest

CALLS = ["solve", "explore", "solutions", "trace", "check_heuristic", "pattern_heuristic"]


@pytest.mark.parametrize("name", CALLS)
def test_a_misspelt_keyword_names_the_call_and_the_right_word(name):
    with pytest.raises(TypeError, match=rf"^{name}\(\) .* 'max_second'. Did you mean 'max_seconds'\?"):
        getattr(fewest, name)(0, list, max_second=5)


def test_a_keyword_like_no_other_gets_the_list():
    with pytest.raises(TypeError, match=r"'timeout'. It takes start, moves, .*max_seconds"):
        fewest.explore(0, list, timeout=5)
