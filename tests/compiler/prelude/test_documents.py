import json

import pytest

from support.compiling import assert_same_as_python

DOCUMENTS = [
    '{"b": [1, -20, 0, true, false, null, []], "a": {"x": "y", "x": {}}}',
    ' [ "" , { "k" :\t3 } ]\n',
    "7",
]
NEED_PYTHON = [r'["é\"\n", 1.5, -0.0, 2e3]']
FAULTY = ["", "[1,]", "[,1]", '{"a" 1}', '{"a": 1,}', "01", "-", "1.", "[1 2]", "tru", '"open', "1 1", "[", "{1: 2}"]


def rewritten(document):
    value = json.loads(document)
    return value, json.dumps(value), json.dumps((value, {3: None}), sort_keys=True, separators=(",", ":"))


@pytest.mark.parametrize(("documents", "may_call_python"), [(DOCUMENTS, False), (NEED_PYTHON + FAULTY, True)])
def test_json_is_read_and_written_as_python_does(documents, may_call_python):
    assert_same_as_python(rewritten, documents, may_call_python=may_call_python)


def test_the_keys_of_a_dict_that_was_filled_from_a_set_come_in_pythons_order():
    def written(n, sort_keys=False):
        return json.dumps({key: n for key in {n + 7, n + 19, 8}}, sort_keys=sort_keys)  # noqa: C420

    assert_same_as_python(written, [*range(5)], may_trip=True)
    assert_same_as_python(lambda n: written(n, sort_keys=True), [*range(5)])
