import json

import pytest

from tests.extract.declared import trees
from tests.helpers import write

BODY = 'RegisterStrategy("Main", Wrap({$A,\n$B,\n#ifdef X\n$G,\n#endif\n$D,\n$A,\nMore()}));'


@pytest.fixture
def root(tmp_path):
    only_new = 'Alpha() : Pass("Alpha") { SetSupportedArches({NPUArch::DAV_2}); }'
    config = {
        "global": trees.CONFIG["global"]
        | {"pass_strategies": {"Main": {"Beta": {"disable_pass": True}}}}
    }
    files = trees.files(
        body=BODY + 'RegisterStrategy("Spare", Wrap({$B}));',
        register="REG_PASS(Alpha); REG_PASS(Beta); REG_PASS(Gamma);",
        config=config,
        more={f"{trees.TILE}/alpha.h": trees.header(trees.pass_class("Alpha", only_new))},
    )
    return write(tmp_path, files)


def test_the_text_shows_the_fate_of_every_entry(cli, root):
    status, out, _ = cli("order", "--repo", root, "--declared")
    assert status == 0
    assert out.replace(f"{trees.MANAGER_FOLDER}/", "").split("\n")[2:] == [
        "Main: 3 passes on DAV_2, 2 on DAV_1 (pass_manager.cpp:23)",
        "  DAV_2  DAV_1  pass   stage  line",
        "      0      -  Alpha  tile   23    only on DAV_2",
        "      1      0  Beta   tile   24    disabled: keeps its number, does nothing",
        "      2      1  Gamma  tile   26    only if defined(X) (numbered as if so)",
        "      -      -  Delta  tile   28    dropped: not registered",
        "      -      -  Alpha  tile   29    dropped: its identifier is already in the list",
        "  This list may be incomplete. Unresolved:",
        "    pass_manager.cpp:30: the call `More()`",
        "",
        "Also registered (see --strategy): Spare",
        "",
    ]


def test_json_gives_each_index_with_its_architecture(cli, root):
    document = json.loads(cli("order", "--repo", root, "--format", "json").out)
    assert (document["schema"], document["sample"]) == (1, False)
    assert document["strategies"][0]["rows"][1]["indices"] == {"DAV_1": 0, "DAV_2": 1}
    assert [slot["name"] for slot in document["effective"]["DAV_1"]] == ["Beta", "Gamma"]


def test_one_strategy_on_one_architecture(cli, root):
    out = cli("order", "--repo", root, "--strategy", "spare", "--arch", "1").out
    assert "Spare: 1 pass (" in out
    assert "DAV_2" not in out


def test_a_stage_says_where_it_stops_and_the_sample_says_what_it_is(cli):
    out = cli("order", "--sample", "--stage", "1").out
    assert out.startswith("This is passflow's bundled sample")
    assert "compile_stage 1 stops before ExpandFunction" in out
    assert "ExecuteGraph: not reached with compile_stage 1" in out
    assert "GraphPartition" not in out


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [
        ("--strategy", "Mian", "Did you mean 'Main'?"),
        ("--arch", "x86", "Choose from: DAV_1, DAV_2."),
        ("--stage", "9", "a compile stage is 0 (all) to 5"),
    ],
)
def test_a_wrong_choice_is_refused(cli, root, option, value, message):
    status, out, err = cli("order", "--repo", root, option, value)
    assert (status, out) == (2, "")
    assert message in err


def test_the_order_in_chinese(cli):
    out = cli("order", "--sample", "--stage", "2", "--lang", "zh").out
    assert "compile_stage 2 在 SubgraphToFunction 之前停止" in out
    assert " passes" not in out
