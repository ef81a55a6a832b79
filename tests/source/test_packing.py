import pytest

from passflow.model import Call, Place
from passflow.source.packing import pack, unpack


def test_facts_come_back_equal_and_share_their_parts():
    calls = tuple(Call(name, Place("a.cpp", 1)) for name in "fg")
    value = (calls, {"one": 1, "yes": True}, (), None, 0, False)
    found = unpack(pack(value), (Call, Place))
    assert found == value
    assert [type(each) for each in (*found[1].values(), *found[4:])] == [int, bool, int, bool]
    assert found[0][0].source is found[0][1].source


def test_only_the_named_classes_are_built():
    with pytest.raises(KeyError):
        unpack(pack(Place("a.cpp", 1)), (Call,))
