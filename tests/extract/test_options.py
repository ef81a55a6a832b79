import json

import pytest

from passflow.errors import PassflowError
from passflow.extract.options import OPTION_FILES, read_options
from passflow.knowledge import layout
from passflow.knowledge import options as known
from passflow.model import Place, Text
from passflow.source.folder import FolderTree
from tests.helpers import write

CONFIG = {
    "pass": {"width": 8, "by_name": {}, "region": [-1, 0], "hidden": "x"},
    "runtime": {"width": 2},
    "global": {"pass": {"fast": True}, "core": {}, "pass_strategies": {"S": {"P": {"a": True}}}},
}
PYTHON = "python/pypto/config.py"
LABEL = {"label": {"en": "How wide.", "zh": "宽度。"}}
FILES = {
    layout.CONFIG: json.dumps(CONFIG, indent=1),
    layout.CONFIG_SCHEMA: json.dumps({"properties": {"pass": {"properties": {"width": LABEL}}}}),
    known.KEY_HEADERS[0]: 'constexpr const char* W = "width";\nconst std::string R = "region";',
    known.LOADER: """void Fill(ParamConfigs& paramConfigs) {
    // paramConfigs.old = scope->GetPassConfig<int>(W);
    paramConfigs.laneCount = scope->GetPassConfig<int>(W);
    f->paramConfigs_.byName =
        scope->GetPassConfig<std::map<std::string, int>>(
            "by_name");
    int local = scope->GetPassConfig<int>("hidden");
}""",
    known.OPERATION_BUILDERS[0]: """void Function::Add() {
    auto region = config::GetPassOption<std::vector<int>>(R);
    op->SetRegion(Region::Parse(region));
    op->SetColour(1);
}""",
    known.OPERATION_HEADER: """class Operation {
    struct Region {
        int id{-1};
        int other{0};
        static Region Parse(const std::vector<int>& v) { Region r; r.id = v[0]; return r; }
    };
    void SetRegion(const Region& region) { region_ = region; }
    void SetColour(int colour) { colour_ = colour; }
    Region region_;
    int colour_;
};""",
    PYTHON: (
        "raise SystemExit\n"
        "def set_pass_options(*,\n    width=None): ...\n"
        "def set_options(pass_options=None, runtime_options=None): ...\n"
    ),
}


def read(tmp_path, changes=None):
    return read_options(FolderTree(write(tmp_path, FILES | (changes or {}))))


def test_keys_and_defaults_are_the_configurations(tmp_path):
    assert {key: option.default for key, option in read(tmp_path).items()} == {
        "pass.width": "8",
        "pass.by_name": "{}",
        "pass.region": "[-1, 0]",
        "pass.hidden": '"x"',
        "runtime.width": "2",
        "global.pass.fast": "true",
    }


def test_an_option_is_followed_to_its_member(tmp_path):
    options = read(tmp_path)
    width = options["pass.width"]
    assert (width.source, width.description) == (
        Place(layout.CONFIG, 3),
        Text("How wide.", "宽度。"),
    )
    assert width.states == ("ParamConfigs::laneCount", "width")
    assert width.member_source == Place(known.LOADER, 3)
    assert options["pass.by_name"].member_source.line == 4
    assert options["runtime.width"].member == options["pass.hidden"].member == ""
    assert options["global.pass.fast"].states == ("fast",)


def test_an_option_that_the_front_end_stamps_on_operations(tmp_path):
    assert read(tmp_path)["pass.region"].states == ("region", "Region::id")


def test_python_is_parsed_and_never_run(tmp_path):
    options = read(tmp_path)
    lines = [(o.key, o.python.line) for o in options.values() if o.python]
    assert lines == [
        ("pass.width", 3),
        *((key, 4) for key in ("pass.by_name", "pass.region", "pass.hidden", "runtime.width")),
    ]
    assert read(tmp_path, {PYTHON: "def ("})["pass.width"].python is None


def calls(options):
    return {key: o.setter.call for key, o in options.items() if o.setter}


def test_each_option_has_the_call_that_sets_it(tmp_path):
    options = read(tmp_path, {PYTHON: FILES[PYTHON] + "def set_global_config(key, value): ..."})
    assert calls(options) == {
        "pass.width": "pypto.set_pass_options(width=...)",
        "pass.by_name": 'pypto.set_options(pass_options={"by_name": ...})',
        "pass.region": 'pypto.set_options(pass_options={"region": ...})',
        "pass.hidden": 'pypto.set_options(pass_options={"hidden": ...})',
        "runtime.width": 'pypto.set_options(runtime_options={"width": ...})',
        "global.pass.fast": 'pypto.set_global_config("pass.fast", ...)',
    }
    assert [key for key, o in options.items() if o.setter.dedicated] == ["pass.width"]


def test_the_global_setter_does_not_reach_what_is_read_from_the_file(tmp_path):
    files = {
        PYTHON: "def set_global_config(key, value): ...",
        known.FILE_GETTERS: '\nbool Get(Key key) { return At(json_, {"global", "pass", key}); }',
    }
    fast = read(tmp_path, files)["global.pass.fast"]
    assert (fast.setter, fast.read_from_file) == (None, Place(known.FILE_GETTERS, 2))
    files[known.GLOBAL_READER] = 'if pypto.get_global_config("pass.fast"): ...'
    assert list(calls(read(tmp_path, files))) == ["global.pass.fast"]


def test_a_switch_of_all_passes_is_set_by_its_enumerator(tmp_path):
    config = {"global": {"pass": {"default_pass_configs": {"dump": False, "check": False}}}}
    files = {
        layout.CONFIG: json.dumps(config),
        known.KEY_HEADERS[0]: 'const std::string KEY_DUMP{"dump"};',
        PYTHON: "class Key:\n  KEY_DUMP = 1\ndef set_pass_default_config(key: Key, value): ...",
    }
    assert calls(read(tmp_path, files)) == {
        "global.pass.default_pass_configs.dump": (
            "pypto.set_pass_default_config(pypto.Key.KEY_DUMP, ...)"
        )
    }


@pytest.mark.parametrize(
    ("code", "member"),
    [
        ("auto w = s->GetPassConfig<int>(keys::W); c.lanes = static_cast<long>(w);", "lanes"),
        ('c.lanes = (s->GetConfig<int>("pass.width"));', "lanes"),
        ("auto& own = f->paramConfigs_; own.lanes = config::GetPassOption<int>(W);", "lanes"),
        ("c.lanes = 2 * s->GetPassConfig<int>(W);", ""),
        ("c.lanes += s->GetPassConfig<int>(W);", ""),
        ("other.lanes = s->GetPassConfig<int>(W);", ""),
        ("c.lanes = s->GetRuntimeConfig<int>(W);", ""),
        ('Log("c.lanes = s->GetPassConfig<int>(W);");', ""),
        ("\n#if 0\nc.lanes = s->GetPassConfig<int>(W);\n#endif\n", ""),
    ],
)
def test_a_member_holds_its_option_unchanged(tmp_path, code, member):
    loader = {known.LOADER: f"void Fill(ParamConfigs& c, Other& other) {{ {code} }}"}
    assert read(tmp_path, loader)["pass.width"].member == member


def test_early_trees_keep_options_in_a_second_file(tmp_path):
    early = {layout.CONFIG: '{"strategies": {"S": 1}}', known.FILES[1]: json.dumps(CONFIG)}
    options = read(tmp_path, early)
    assert options["pass.width"].source.file == known.FILES[1]
    assert "strategies.S" not in options


def test_missing_and_broken_files(tmp_path):
    tree = FolderTree(tmp_path)
    assert read_options(tree) == {}
    assert set(FILES) <= set(OPTION_FILES)
    assert read(tmp_path, {layout.CONFIG_SCHEMA: "[1]"})["pass.width"].description is None
    with pytest.raises(PassflowError, match="not valid JSON"):
        read(tmp_path, {layout.CONFIG: "{"})
