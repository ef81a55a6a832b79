"""Seeded property tests on the sample, and what is refused."""

import random
import re
import subprocess
import sys

import msgspec
import pytest

from passflow import open_sample
from passflow.cpp.preprocess import COMMENT
from passflow.errors import PassflowError
from passflow.extract.declared import read_declared
from passflow.extract.declared.files import KEY_FILES
from passflow.knowledge import layout
from passflow.source.cache import Cache
from passflow.source.folder import FolderTree
from tests.extract.declared import trees
from tests.helpers import edit, write

TOKEN = re.compile(
    rf'{COMMENT}|#(?:\\\n|[^\n])*\n|"(?:[^"\\]|\\.)*"|\'.\'|[\w.]+|[-+<>=!&|:*/%]+|\S', re.S
)


class Changed(FolderTree):
    """A tree with other bytes in some files."""

    def __init__(self, root, contents):
        super().__init__(root)
        self._contents.update(contents)


def sample_with(change, paths=None):
    sample = open_sample()
    paths = paths or (*sample.files("framework", layout.CPP_SUFFIXES), layout.CONFIG)
    changed = {path: change(path, sample.text(path)) for path in paths}
    return read_declared(Changed(sample.root, changed), Cache())


def without_lines(model):
    return re.sub(rb'"line":\d+', b"", msgspec.json.encode(model))


@pytest.fixture(scope="module")
def clean():
    return read_declared(open_sample(), Cache())


SAVED_AS = {
    "CRLF": lambda path, text: text.replace("\n", "\r\n").encode(),
    "BOM": lambda path, text: text.encode("utf-8-sig"),
    "UTF-16": lambda path, text: text.encode("utf-16"),
    # The second byte of this character is a backslash in GBK.
    "GBK": lambda path, text: text.replace(";\n", "; // 切分图 癨\n").encode("gbk"),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_how_a_file_is_saved_changes_nothing(clean, way):
    assert sample_with(SAVED_AS[way]) == clean


@pytest.mark.parametrize("seed", range(4))
def test_comments_and_layout_change_no_fact(clean, seed):
    chance = random.Random(seed)
    fillers = [" ", " ", "\n", "\t", " /* REG_PASS(Ghost); } */ ", " // it's \"class X : Pass {\n"]

    def respace(path, text):
        if path == layout.CONFIG:
            return text.replace(",", " ,\n").encode()
        tokens = (f"\n{t}\n" if t.startswith(("#", "//")) else t for t in TOKEN.findall(text))
        return "".join(token + chance.choice(fillers) for token in tokens).encode()

    assert without_lines(sample_with(respace)) == without_lines(clean)


def test_the_path_of_the_tree_changes_nothing(tmp_path):
    assert trees.read(tmp_path / "我的 代码") == trees.read(tmp_path / "plain")


def lists(model):
    strategies = sorted(len(strategy.entries) for strategy in model.strategies.values())
    rules = {name: (len(p.requires), len(p.sequence)) for name, p in model.passes.items()}
    registered = sum(p.registered for p in model.passes.values())
    return strategies, sorted(rule for rule in rules.values() if any(rule)), registered


def assert_whole_or_honest(clean, path, text):
    try:
        model = sample_with(lambda *_: text.encode(), [path])
    except PassflowError:
        return
    original = open_sample().text(path)
    at = next(
        (i for i, pair in enumerate(zip(text, original, strict=False)) if len(set(pair)) > 1),
        len(text),
    )
    change = text[max(0, at - 30) : at + 30]
    assert trees.unresolved(model) or lists(model) == lists(clean), change
    for name, strategy in model.strategies.items():
        if name in clean.strategies and not strategy.unresolved:
            assert len(strategy.entries) == len(clean.strategies[name].entries), change


@pytest.mark.parametrize("path", KEY_FILES)
def test_a_cut_off_file_never_shortens_a_list_silently(clean, path):
    text = open_sample().text(path)
    for end in range(0, len(text), len(text) // 15):
        assert_whole_or_honest(clean, path, text[:end])


@pytest.mark.parametrize("path", KEY_FILES[:3])
def test_a_mangled_file_never_shortens_a_list_silently(clean, path):
    text, chance = open_sample().text(path), random.Random(1)
    for _ in range(25):
        at = chance.randrange(len(text))
        junk = chance.choice(["", "{", "}", "(", ")", ";", '"', "@", "\0", "#"])
        assert_whole_or_honest(clean, path, text[:at] + junk + text[at + (not junk) :])


ALPHA = f"{trees.TILE}/alpha.h"
ONLY_ON = 'Pass("Alpha") { SetSupportedArches({NPUArch::DAV_9}); }'


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (ALPHA, "class Alpha", "clas Alpha"),
        (ALPHA, 'Pass("Alpha") {}', ONLY_ON),
        (layout.PASS_TYPE, 'return "Alpha"', 'retun "Alpha"'),
        (layout.PASS_DEPENDENCY, "BETA]", "B,ETA]"),
        (layout.PASS_DEPENDENCY, "needs_[", "runs_[PassName::BETA] = {}; thi->needs_["),
        (layout.PASS_MANAGER, "return out;", "if (gOn) return out; reurn Wrap({});"),
        (layout.PASS_MANAGER, "void Enrol", "const List kIds{A;, B};\nvoid Enrol"),
        (layout.PASS_DEPENDENCY, "needs_[", "#needs_["),
        (layout.PASS_MANAGER, "void Enrol", 'const List k"Ids{};\nvoid Enrol'),
    ],
)
def test_damage_that_still_parses_is_reported(tmp_path, path, old, new):
    edit(write(tmp_path, trees.files()), path, old, new)
    assert trees.unresolved(read_declared(FolderTree(tmp_path), Cache()))


@pytest.mark.parametrize("path", KEY_FILES)
def test_a_merge_conflict_is_refused_with_its_line(tmp_path, path):
    write(tmp_path, trees.files())
    edit(tmp_path, path, "\n", "\n<<<<<<< HEAD\n=======\n>>>>>>> topic\n")
    with pytest.raises(PassflowError, match=f"{path}:2: a merge-conflict marker"):
        read_declared(FolderTree(tmp_path), Cache())


@pytest.mark.parametrize("path", KEY_FILES)
def test_a_missing_key_file_is_named(tmp_path, path):
    (write(tmp_path, trees.files()) / path).unlink()
    with pytest.raises(PassflowError, match=f"has no {path}"):
        read_declared(FolderTree(tmp_path), Cache())


@pytest.mark.parametrize(("part", "message"), [("register", "no pass"), ("body", "no strategy")])
def test_finding_nothing_is_an_error(tmp_path, part, message):
    with pytest.raises(PassflowError, match=message):
        trees.read(tmp_path, **{part: ""})


def test_the_cache_notices_a_change_in_an_included_header(tmp_path):
    lists_h = f"{layout.INTERFACE}/lists.h"
    parts = {"body": 'RegisterStrategy("Main", Wrap(kIds));', "includes": ["interface/lists.h"]}
    root, cache = write(tmp_path / "tree", trees.files(**parts)), Cache(tmp_path / "cache")
    assert trees.order(read_declared(FolderTree(root), cache)) == ""
    for ids, expected in (("$A", "A"), ("$B, $A", "B A")):
        code = f"const std::vector<PassName> kIds = {{{ids}}};"
        write(root, {lists_h: trees.in_namespace(code, "passes/pass_interface/pass_type.h")})
        assert trees.order(read_declared(FolderTree(root), cache)) == expected


BODY = f"{trees.TILE}/alpha.cpp"


@pytest.mark.parametrize(
    ("code", "matters"),
    [
        ("int Alpha::RunOnFunction() { return 1; }", False),
        ("std::vector<PassName> Chosen() { return {$B}; }", True),
        ('void Late() { RegisterStrategy("Other", {}); }', True),
    ],
)
def test_an_edit_to_a_body_is_evaluated_only_if_it_can_matter(tmp_path, monkeypatch, code, matters):
    parts = {"body": trees.main("Wrap(Chosen())"), "more": {BODY: trees.header("")}}
    root, cache = write(tmp_path / "tree", trees.files(**parts)), Cache(tmp_path / "cache")
    before = read_declared(FolderTree(root), cache)
    for edited in (code, f"\n{code}"):  # the second time, the file may be one that was parsed
        write(root, {BODY: trees.in_namespace(edited, "passes/pass_mgr/pass_manager.h")})
        cold = read_declared(FolderTree(root), Cache())
        with monkeypatch.context() as patch:
            if not matters:
                patch.delattr("passflow.extract.declared.assemble.assemble")
            assert read_declared(FolderTree(root), cache) == cold
        assert (cold != before) == matters
        before = cold


def test_the_fast_path_imports_nothing_heavy(tmp_path, monkeypatch):
    monkeypatch.setenv("PASSFLOW_CACHE_DIR", str(tmp_path))
    script = (
        "import sys; from passflow.cli.app import run;"
        "run(['export', '--declared', '--sample', '-o', sys.argv[1]]);"
        "print(*sorted({'tree_sitter', 'networkx', 'rich', 'numpy'} & set(sys.modules)))"
    )
    command = [sys.executable, "-c", script, tmp_path / "model.json"]
    outputs = [subprocess.run(command, capture_output=True, text=True, check=True) for _ in "12"]
    assert [output.stdout for output in outputs] == ["tree_sitter\n", "\n"]


def test_strategies_without_a_single_pass_are_no_success():
    with pytest.raises(PassflowError, match=r"pass_type.h:1: .*the enum.*no pass in any strategy"):
        sample_with(lambda path, text: b"", [layout.PASS_TYPE])
