"""The state flow of a whole tree: the sample, as saved, edited and cached."""

import random
import re

import pytest

import passflow
from passflow import limits
from passflow.cpp import declarations
from passflow.knowledge import layout
from passflow.source.cache import Cache
from passflow.source.workers import Job
from tests.helpers import write


def touched(model):
    return {
        (name, a.state, a.mode, a.effect) for name, p in model.passes.items() for a in p.accesses
    }


def load(root, cache=None):
    return passflow.load_model(passflow.open_tree(root), cache=cache)


def sources(root):
    return sorted(path for path in root.rglob("*") if path.suffix in (".h", ".cpp"))


def test_the_sample_is_fully_resolved_and_every_citation_is_code(sample_model):
    tree = passflow.open_sample()
    for found in sample_model.passes.values():
        assert found.accesses
        assert not found.unresolved
        for access in found.accesses:
            assert access.source.file.startswith(layout.PASSES)
            line = tree.text(access.source.file).split("\n")[access.source.line - 1].strip()
            assert line and not line.startswith(("//", "/*", "*", "#"))


@pytest.mark.parametrize("seed", range(2))
def test_comments_layout_and_encoding_change_no_access(sample_copy, sample_model, seed):
    chance = random.Random(seed)
    noise = ["", "\n", " /* op.SetSubgraphID(1); */ ", "\n// 切图 op.Erase();\n", "\n\n\t"]
    for path in sources(sample_copy):
        lines = path.read_text("utf-8").split("\n")
        for at, line in enumerate(lines):
            if not re.search(r'["#\\]|//', line) and not lines[at - 1].endswith("\\"):
                lines[at] = re.sub("[;{,]", lambda m: m[0] + chance.choice(noise), line)
        path.write_bytes("\n".join(lines).replace("\n", "\r\n").encode(("gbk", "utf-8-sig")[seed]))
    assert touched(load(sample_copy)) == touched(sample_model)


@pytest.mark.parametrize("seed", range(4))
def test_a_truncated_pass_is_never_silently_poorer(sample_copy, sample_model, seed):
    chance = random.Random(seed)
    name = chance.choice(sorted(sample_model.passes))
    entry = sample_model.passes[name].entry_point
    lines = (sample_copy / entry.file).read_text("utf-8").split("\n")
    (sample_copy / entry.file).write_text("\n".join(lines[: entry.line + 1]), "utf-8")
    model = load(sample_copy)
    assert model.passes[name].unresolved or model.unresolved


def test_an_edit_is_seen_and_costs_only_its_file(sample_copy, sample_model, tmp_path, monkeypatch):
    cache = Cache(tmp_path / "cache")
    assert load(sample_copy, cache) == sample_model
    read, parsed = declarations.read_file, []
    monkeypatch.setattr(declarations, "read_file", lambda text: parsed.append(1) or read(text))
    assert load(sample_copy, cache) == sample_model
    assert not parsed
    entry = sample_model.passes["InsertSync"].entry_point
    (sample_copy / entry.file).write_bytes(b"\n" + (sample_copy / entry.file).read_bytes())
    assert load(sample_copy, cache).passes["InsertSync"].entry_point.line == entry.line + 1
    assert len(parsed) == 1


def test_code_nested_past_the_limit_is_refused(sample_copy):
    depth = limits.NESTING * 10
    write(sample_copy, {f"{layout.PASSES}/deep.cpp": f"int F() {{ {'G(' * depth}{')' * depth}; }}"})
    with pytest.raises(passflow.PassflowError, match=r"deep\.cpp nests"):
        load(sample_copy)


def test_a_job_gives_its_result_or_raises_its_error_in_the_caller():
    assert Job(lambda: [1, 2], list[int]).result() == [1, 2]
    with pytest.raises(ZeroDivisionError):
        Job(lambda: 1 // 0, int).result()
