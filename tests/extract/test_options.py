import json

import pytest

from passflow.errors import PassflowError
from passflow.extract.options import option_files, read_options
from passflow.knowledge import layout, prose
from passflow.model import Place, Text
from passflow.source.folder import FolderTree
from tests.helpers import write

CONFIG = {
    "pass": {"width": 8, "by_name": {}, "region": [-1, 0], "hidden": "x"},
    "runtime": {"width": 2},
    "global": {"pass": {"fast": True}, "core": {}, "pass_strategies": {"S": {"P": {"a": True}}}},
}
LABEL = {"label": {"en": "How wide.", "zh": "宽度。"}}
FILES = {
    layout.CONFIG: json.dumps(CONFIG, indent=1),
    layout.CONFIG_SCHEMA: json.dumps({"properties": {"pass": {"properties": {"width": LABEL}}}}),
    prose.KEY_HEADERS[0]: 'constexpr const char* W = "width";\nconst std::string R = "region";',
    prose.OPTION_LOADER: """void Fill(ParamConfigs& paramConfigs) {
    // paramConfigs.old = scope->GetPassConfig<int>(W);
    paramConfigs.laneCount = scope->GetPassConfig<int>(W);
    f->paramConfigs_.byName =
        scope->GetPassConfig<std::map<std::string, int>>(
            "by_name");
    int local = scope->GetPassConfig<int>("hidden");
}""",
    prose.OPTION_STAMPERS[0]: """void Function::Add() {
    auto region = config::GetPassOption<std::vector<int>>(R);
    op->SetRegion(Region::Parse(region));
    op->SetColour(1);
}""",
    prose.STAMPED_HEADERS[0]: """class Operation {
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
    prose.PYTHON_SETTERS[0]: (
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
    assert width.member_source == Place(prose.OPTION_LOADER, 3)
    assert options["pass.by_name"].member_source.line == 4
    assert options["runtime.width"].member == options["pass.hidden"].member == ""
    assert options["global.pass.fast"].states == ("fast",)


def test_an_option_that_the_front_end_stamps_on_operations(tmp_path):
    assert read(tmp_path)["pass.region"].states == ("region", "Region::id")


def test_python_is_parsed_and_never_run(tmp_path):
    options = read(tmp_path)
    lines = [(o.key, o.python.line) for o in options.values() if o.python]
    assert lines == [("pass.width", 3), ("runtime.width", 4)]
    assert read(tmp_path, {prose.PYTHON_SETTERS[0]: "def ("})["pass.width"].python is None


def test_early_trees_keep_options_in_a_second_file(tmp_path):
    early = {layout.CONFIG: '{"strategies": {"S": 1}}', prose.OPTION_FILES[1]: json.dumps(CONFIG)}
    options = read(tmp_path, early)
    assert options["pass.width"].source.file == prose.OPTION_FILES[1]
    assert "strategies.S" not in options


def test_missing_and_broken_files(tmp_path):
    tree = FolderTree(tmp_path)
    assert read_options(tree) == {}
    assert set(FILES) <= set(option_files(tree))
    assert read(tmp_path, {layout.CONFIG_SCHEMA: "[1]"})["pass.width"].description is None
    with pytest.raises(PassflowError, match="not valid JSON"):
        read(tmp_path, {layout.CONFIG: "{"})
