import codecs
import json

import pytest

from passflow.knowledge.layout import PASS_MANAGER
from passflow.wording import word
from tests.helpers import commit, edit, write
from tests.lint.trees import break_sequence, entry, lint, move, of_rule

ENTRY = '[[accept]]\nrule = "broken-sequence"\npasses = ["GraphPartition"]\nreason = "known"\n'


@pytest.fixture
def broken(sample_copy):
    break_sequence(sample_copy)
    return sample_copy


@pytest.fixture
def run(cli, broken):
    return lambda *args: cli("lint", "--repo", broken, "--declared", *args)


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("passflow.toml", '[severity]\nbroken-sequence = "Warning"'),
        ("passflow.toml", 'severity = {broken-sequence = "off"}'),
        ("passflow.toml", 'exclude = ["framework/**/pass_mgr/"]'),
        ("passflow.toml", 'exclude = ["**/*.cpp"]'),
        ("passflow.toml", ENTRY),
        ("pyproject.toml", ENTRY.replace("accept", "tool.passflow.accept")),
    ],
)
def test_ways_to_live_with_an_error(run, broken, file, text):
    assert run().status == 1
    write(broken, {file: text})
    assert run().status == 0


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("exlude = []", "unknown key 'exlude'. Did you mean 'exclude'?"),
        ('severity = {broken-sequense = "off"}', "Did you mean 'broken-sequence'?"),
        ('severity = {dead-pass = "warn"}', "Did you mean 'warning'?"),
        (ENTRY.replace("broken-", "brokn-"), "unknown rule 'brokn-sequence'"),
        (ENTRY.replace("reason", "raeson"), "unknown key 'raeson'"),
        (ENTRY.replace("known", " "), "has no reason"),
        ("[severity]\nexclude = []", "stands under [severity]"),
        ('exclude = "docs"', 'Write exclude = ["path"].'),
        (ENTRY.replace('["GraphPartition"]', '"GraphPartition"'), 'Write passes = ["Name"].'),
        (ENTRY.replace("[[accept]]", "[accept]"), "each entry under [[accept]]"),
        ("[tool.passflow]", "Only pyproject.toml needs `tool.passflow`"),
        ('exclude = ["a"，"b"]', "U+FF0C"),
        ("exclude = [", "not valid TOML"),
    ],
)
def test_a_mistake_is_named(run, broken, text, words):
    write(broken, {"passflow.toml": text})
    status, out, err = run()
    assert (status, out) == (2, "")
    assert "passflow.toml" in err
    assert words in err


def test_an_inferred_finding_fails_only_with_strict(sample_copy):
    write(sample_copy, {"passflow.toml": 'severity = {undeclared-dependency = "error"}'})
    lenient = lint(sample_copy)
    assert not lenient.failed
    assert "only with --strict" in word(lenient.notices[0], "en")
    strict = lint(sample_copy, strict=True)
    assert strict.failed
    assert of_rule(strict, "undeclared-dependency")[0].severity == "error"


def test_an_entry_that_matches_nothing_is_reported_on_its_line(sample_copy):
    unjudged = ENTRY.replace("broken-sequence", "stale-pass-list")
    write(sample_copy, {"passflow.toml": f"# why\n{unjudged}{ENTRY}"})
    [found] = lint(sample_copy, declared=True).findings
    assert (found.rule, str(found.source)) == ("unused-accept", "passflow.toml:7")
    assert len(of_rule(lint(sample_copy), "unused-accept")) == 2


def test_only_the_change_that_mends_a_finding_hears_of_its_entry(run, broken):
    write(broken, {"passflow.toml": ENTRY})
    commit(broken)
    move(broken, "REMOVE_REDUNDANT_OP", after="ASSIGN_MEMORY_TYPE")
    assert "unused-accept" in run("--base", "HEAD").out
    commit(broken)
    assert "unused-accept" not in run("--base", "HEAD").out


def test_an_accepted_finding_that_grows_comes_back(run, broken):
    edit(broken, PASS_MANAGER, entry("INFER_DYN_SHAPE"), "")
    assert run("--accept").status == run().status == 0
    edit(broken, PASS_MANAGER, entry("PRE_GRAPH_PROCESS"), "")
    assert run().status == 1


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "gbk"),
    ],
)
@pytest.mark.parametrize("inline", ["", "accept = [\n  # 暂无\n]\n"])
def test_accepting_keeps_what_the_user_wrote(run, broken, mark, encoding, newline, inline):
    text = f'# 我们的配置\n{inline}[severity]\ndead-pass   =   "off"  # 不需要'
    path = broken / "passflow.toml"
    path.write_bytes(mark + text.replace("\n", newline).encode(encoding))
    assert run("--accept", "--reason", '规则 "过时"').status == 0
    saved = path.read_bytes()
    assert saved.startswith(mark + "# 我们的配置".encode(encoding))
    lines = iter(saved[len(mark) :].decode(encoding).split(newline))
    assert all(line in lines for line in text.split("\n"))
    assert '规则 \\"过时\\"' in saved.decode(encoding)
    report = json.loads(run("--format", "json").out)
    assert (report["findings"], len(report["accepted"])) == ([], 1)
    assert "nothing to accept" in run("--accept").err
    assert path.read_bytes() == saved


def test_accepting_goes_where_the_configuration_is(run, broken):
    others = "# passflow is not configured here\n[tool.ruff]\nfix = true\n"
    write(broken, {"pyproject.toml": others})
    assert "passflow.toml" in run("--accept").err
    (broken / "passflow.toml").unlink()
    write(broken, {"pyproject.toml": f"[tool.passflow]\n{others}"})
    assert "pyproject.toml" in run("--accept").err
    assert run().status == 0
    assert not (broken / "passflow.toml").exists()


def test_accepting_follows_no_link(run, broken, tmp_path):
    outside = write(tmp_path, {"outside.toml": "# mine\n"}) / "outside.toml"
    (broken / "passflow.toml").symlink_to(outside)
    status, _, err = run("--accept")
    assert (status, outside.read_text()) == (2, "# mine\n")
    assert "follows no link" in err


def test_a_failed_write_loses_nothing(run, broken, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    write(broken, {"passflow.toml": "# mine\n"})
    monkeypatch.setattr("os.replace", full_disk)
    assert run("--accept").status == 2
    assert [path.read_text() for path in broken.glob("*passflow.toml*")] == ["# mine\n"]
