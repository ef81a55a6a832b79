import pytest

from passflow.errors import PassflowError
from passflow.graph.order import is_disabled
from passflow.wording import word
from tests.extract.declared.trees import line_at, read


def newest(defaults, overrides, **switches):
    passes = {"default_pass_configs": defaults, **switches}
    return {"global": {"host": {"strategy": "Main"}, "pass": passes, "pass_strategies": overrides}}


OLDEST = {
    "global_configs": {"host_configs": {"STRATEGY": "Main"}},
    "pass_global_configs": {"default_pass_configs": {"DISABLE_PASS": False, "PRE_CHECK": True}},
    "strategies": {"Main": {"Beta": {"DISABLE_PASS": True}}},
}
NEWEST = newest(
    {"disable_pass": False, "pre_check": True}, {"Main": {"Beta": {"disable_pass": True}}}
)


@pytest.mark.parametrize("config", [OLDEST, NEWEST])
def test_each_layout_gives_the_same_facts(tmp_path, config):
    model = read(tmp_path, config=config)
    [override] = model.overrides
    assert model.pass_defaults == {"disable_pass": False, "pre_check": True}
    assert (override.strategy, override.identifier) == ("Main", "Beta")
    assert override.settings == {"disable_pass": True}
    assert '"Beta"' in line_at(tmp_path, override.source)
    assert '"Main"' in line_at(tmp_path, model.default_strategy_source)


def test_an_override_changes_only_what_it_names(tmp_path):
    overrides = {"Main": {"Alpha": {"pre_check": True}, "Beta": {"disable_pass": False}}}
    model = read(tmp_path, config=newest({"disable_pass": True}, overrides))
    assert [is_disabled(model, "Main", name) for name in ("Alpha", "Beta", "Gamma")] == [
        True,
        False,
        True,
    ]


def test_with_overrides_off_an_entry_that_has_one_loses_every_switch(tmp_path):
    overrides = {"Main": {"Alpha": {"disable_pass": True}, "Beta": {}}}
    model = read(
        tmp_path, config=newest({"disable_pass": True}, overrides, enable_pass_configs=False)
    )
    assert [is_disabled(model, "Main", name) for name in ("Alpha", "Beta", "Gamma")] == [
        False,
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("config", "what"),
    [
        ({}, "the default strategy is not set"),
        (
            {"global": {"host": {"strategy": "Mian"}}},
            "the default strategy 'Mian' is not registered",
        ),
        (
            newest([], {"Main": {"Beta": {"disable_pass": "yes"}, "Alpha": 3}}),
            "disable_pass is neither",
        ),
    ],
)
def test_a_setting_that_makes_no_sense_is_reported(tmp_path, config, what):
    model = read(tmp_path, config=config)
    assert model.default_strategy == "Main"
    assert [word(item.what, "en")[: len(what)] for item in model.unresolved] == [what]


@pytest.mark.parametrize(
    ("text", "message"),
    [('{\n"a": 1\n"b": 2}', r"json:3: not valid JSON"), ("[]", "JSON object"), ("", "not valid")],
)
def test_a_broken_configuration_is_refused(tmp_path, text, message):
    with pytest.raises(PassflowError, match=message):
        read(tmp_path, config=text)
