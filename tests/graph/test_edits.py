import pytest
from msgspec import structs

from passflow import limits
from passflow.cli.changes import candidates
from passflow.errors import PassflowError
from passflow.graph.order import declared_order, effective_order
from passflow.model import Entry, Enumerator, Place, Strategy
from passflow.wording import word
from tests.helpers import toy_model


@pytest.fixture
def model():
    main = toy_model("Alpha Beta Gamma", {"Late": {}, "Spare": {}})
    late = Strategy((Entry("Late", "Late", Place("manager.cpp", 30)),), Place("manager.cpp", 29))
    return structs.replace(main, strategies=main.strategies | {"ExecuteGraph": late})


def lists(candidate):
    return [" ".join(declared_order(candidate.model, s)) for s in candidate.model.strategies]


def test_no_option_gives_no_candidate(model):
    assert candidates(model) == []


@pytest.mark.parametrize(
    ("options", "label", "expected"),
    [
        ({"drop": ["beta", "BETA", "late"]}, "drop Beta, drop Late", ["Alpha Gamma", ""]),
        (
            {"move": ["gamma"], "before": ["alpha"]},
            "move Gamma before Alpha",
            ["Gamma Alpha Beta", "Late"],
        ),
        (
            {"move": ["Alpha"], "after": ["Late"]},
            "move Alpha after Late",
            ["Beta Gamma", "Late Alpha"],
        ),
        (
            {"move": ["Spare"], "after": ["Beta"], "drop": ["Beta"]},
            "move Spare after Beta, drop Beta",
            ["Alpha Spare Gamma", "Late"],
        ),
    ],
)
def test_edits(model, options, label, expected):
    (candidate,) = candidates(model, **options)
    assert (word(candidate.label, "en"), lists(candidate)) == (label, expected)


def test_a_disabled_pass_keeps_its_index(model):
    (candidate,) = candidates(model, disable=["beta"])
    slots = effective_order(candidate.model, "Main", "NEW")
    assert [slot.disabled for slot in slots] == [False, True, False]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"drop": ["Gama"]}, "Did you mean 'Gamma'"),
        ({"drop": ["Spare"]}, "Spare is in no strategy"),
        ({"disable": ["Spare"]}, "Spare is in no strategy"),
        ({"move": ["Alpha"], "after": ["Spare"]}, "Spare is in no strategy"),
        ({"move": ["Alpha"]}, "either --before"),
        ({"move": ["Alpha", "Beta"], "after": ["Gamma"]}, "one --move"),
        ({"move": ["Alpha"], "before": ["Beta"], "after": ["Beta"]}, "either --before"),
        ({"before": ["Alpha"]}, "Name it with --move"),
        ({"move": ["Alpha"], "after": ["alpha"]}, "next to itself"),
        ({"drop": ["Alpha"], "disable": ["Alpha"]}, "Alpha is dropped"),
    ],
)
def test_wrong_usage(model, options, message):
    with pytest.raises(PassflowError, match=message):
        candidates(model, **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gbk"])
def test_orders_as_people_save_them(model, tmp_path, encoding):
    file = tmp_path / "orders.txt"
    file.write_bytes(' gamma ，Alpha,\r\n\r\n# 注释\r\n"Beta",Beta、late\r\n'.encode(encoding))
    found = candidates(model, orders=file)
    assert [(word(c.label, "en"), lists(c)[0]) for c in found] == [
        ("orders.txt:1", "Gamma Alpha"),
        ("orders.txt:4", "Beta Beta Late"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Alpha\n\nAlpha,Betta\n", "orders.txt:3: unknown pass 'Betta'. Did you mean 'Beta'"),
        ("Alpha Beta\n", "orders.txt:1: .* Put commas"),
        (" \n,\n", "holds no order"),
        ("Alpha\nBeta\nBeta,Gamma\n", "orders.txt:3: this line has several passes"),
        ("Alpha,Beta\n" * (limits.ORDERS + 1), "more than 10,000 orders"),
        ("Alpha," * (limits.PASSES + 1), "at most 2,000 passes"),
    ],
    ids=["typo", "spaces", "empty", "mixed", "many", "long"],
)
def test_bad_orders(model, tmp_path, text, message):
    file = tmp_path / "orders.txt"
    file.write_text(text)
    with pytest.raises(PassflowError, match=message):
        candidates(model, orders=file)


@pytest.mark.parametrize(
    "text",
    [
        "Gamma\nAlpha\n\nBeta\n",
        "{\n  PassName::THIRD,  // was last\n  PassName::ALPHA,\n  PassName::BETA,\n};\n",
        "Gamma;Alpha;Beta\r",
        "```csv\nＧａｍｍａ；Alpha，Beta\n```\n",
        "Gamma\tAlpha\tBeta",
        "Gamma -> Alpha → Beta",
    ],
)
def test_other_ways_to_write_one_order(model, tmp_path, text):
    model = structs.replace(model, enumerators={"THIRD": Enumerator(None, "Gamma")})
    (tmp_path / "orders.txt").write_text(text, "utf-8")
    [found] = candidates(model, orders=tmp_path / "orders.txt")
    assert lists(found)[0] == "Gamma Alpha Beta"
