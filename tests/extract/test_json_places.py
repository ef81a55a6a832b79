import pytest

from passflow.errors import PassflowError
from passflow.extract.json_places import parse_json


def test_every_key_and_item_has_its_line():
    found = parse_json('{"a":\n[1,\n{"b\\"": "{,"}, []],\n"c": {},\n"d": 1,\n"d": 2}', "f.json")
    assert found.value == {"a": [1, {'b"': "{,"}, []], "c": {}, "d": 2}
    assert found.lines == {
        ("a",): 1,
        ("a", 0): 2,
        ("a", 1): 3,
        ("a", 1, 'b"'): 3,
        ("a", 2): 3,
        ("c",): 4,
        ("d",): 6,
    }
    assert str(found.place("c", "missing")) == "f.json:4"


def test_half_a_surrogate_pair_is_replaced():
    assert parse_json('{"\\ud800": 1}', "f.json").value == {"?": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"a": 1,\n}', "f.json:[23]: not valid JSON"),
        ("[" * 401 + "]" * 401, "deeper than 400"),
        ("[" * 100_000, "deeper than 400"),
        ("1" * 5000, "too long"),
        ("{\n<<<<<<< ours\n}", "f.json:2: a merge-conflict marker"),
    ],
    ids=["comma", "deep", "very deep", "number", "conflict"],
)
def test_bad_json_is_refused(text, message):
    with pytest.raises(PassflowError, match=message):
        parse_json(text, "f.json")
