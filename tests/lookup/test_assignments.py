import pytest

from passflow.errors import PassflowError
from passflow.lookup.assignments import overrides
from passflow.model import Option, Place

DEFAULTS = {"pass.mode": '"Iso"', "pass.fast": "false", "pass.size": "4", "host.size": "1"}
OPTIONS = {key: Option(key, value, Place("config.json", 1)) for key, value in DEFAULTS.items()}


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        (["mode=Osp"], {"pass.mode": '"Osp"'}),
        (['pass.mode = "Osp"'], {"pass.mode": '"Osp"'}),
        (["mode=7"], {"pass.mode": '"7"'}),
        (["fast=True", "host.size=-2"], {"pass.fast": "true", "host.size": "-2"}),
        (["fast=true", "fast=0"], {"pass.fast": "false"}),
    ],
)
def test_a_setting_becomes_json_under_its_full_key(typed, found):
    assert overrides(typed, OPTIONS) == found


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("fast", "takes KEY=VALUE"),
        ("fast=", "'' is no value for pass.fast"),
        ("fsat=1", "Did you mean 'fast'"),
        ("size=1", "pass.size or host.size"),
        ("fast=maybe", "whose default is false"),
        ("pass.size=true", "whose default is 4"),
    ],
)
def test_a_bad_setting_gets_a_clear_error(typed, said):
    with pytest.raises(PassflowError, match=said):
        overrides([typed], OPTIONS)
