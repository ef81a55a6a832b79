"""Seeded properties: an edit changes only what it should, and generated code has its effects."""

import random
import re

import pytest

import passflow
from passflow.cpp.effects import summaries
from passflow.knowledge import layout
from passflow.source.cache import Cache
from tests.extract.flow.snippets import work

OPENING = re.compile(r"^[\w:<>&*, ]+ [\w:]+\([^;{}]*\)(?: const)?\s*\{\n", re.MULTILINE)
STATEMENT = re.compile(r"^ +[\w.>:-]+\(.*\);\n", re.MULTILINE)


def load(root, cache=None):
    return passflow.load_model(passflow.open_tree(root), cache=cache)


def edited(text, chance):
    """One edit to a body, a declaration or the layout."""
    openings, statements = list(OPENING.finditer(text)), list(STATEMENT.finditer(text))
    kind = chance.choice(
        ["blank", "drop", "move", "leave", "opcode", "helper", "rename", "default"]
    )
    if kind in ("drop", "move") and statements:
        gone = chance.choice(statements)
        text = text.replace(gone[0], "", 1)
        at = chance.choice(list(OPENING.finditer(text)) or [None])
        return text[: at.end()] + gone[0] + text[at.end() :] if kind == "move" and at else text
    if kind == "leave" and openings:
        at = chance.choice(openings).end()
        return text[:at] + "if (true) { return {}; }\n" + text[at:]
    if kind == "opcode" and (opcodes := re.findall(r"Opcode::OP_\w+", text)):
        return text.replace(chance.choice(opcodes), "Opcode::OP_VIEW", 1)
    if kind == "helper" and openings and (called := re.findall(r" ([A-Z]\w+)\(", text)):
        at = chance.choice(openings).start()  # a namesake, which may take over some calls
        return (
            text[:at] + f"static int {chance.choice(called)}(int n) {{ return n; }}\n" + text[at:]
        )
    if kind == "rename" and (names := re.findall(r"\b(?:[A-Z]\w+(?=\()|[a-z]\w+_\b)", text)):
        return re.sub(rf"\b{chance.choice(names)}\b", "Renamed", text)
    if kind == "default":
        return text.replace("true", "false", 1)
    return "\n" + text


@pytest.mark.parametrize("seed", range(4))
def test_an_incremental_model_equals_a_cold_one(sample_copy, tmp_path, seed):
    chance, cache = random.Random(seed), Cache(tmp_path / "cache")
    load(sample_copy, cache)
    files = [
        path
        for folder in (layout.PASSES, layout.INTERFACE)
        for path in sorted((sample_copy / folder).rglob("*"))
        if path.suffix in (".h", ".cpp")
        and not re.search("pass_(mgr|interface)|config", str(path.relative_to(sample_copy)))
    ]
    for _ in range(5):
        for path in chance.sample(files, 2):
            path.write_text(edited(path.read_text("utf-8"), chance), "utf-8")
        assert load(sample_copy, cache) == load(sample_copy)


def test_a_new_constant_renames_an_attribute_in_passes_that_spell_it_out(
    sample_copy, sample_model, tmp_path
):
    def begin(name, code, before=""):
        path = sample_copy / sample_model.passes[name].entry_point.file
        text = re.sub(r"(::RunOnFunction\(.*\)\s*\{)", rf"\1 {code}", path.read_text("utf-8"))
        path.write_text(before + text, "utf-8")

    cache, each = Cache(tmp_path / "cache"), "for (auto& op : function.Operations())"
    begin("AutoCast", f'{each} op->SetAttribute("tag", 1);')
    assert "tag" in load(sample_copy, cache).states
    begin("InsertSync", f"{each} op->SetAttribute(TAG, 1);", 'const std::string TAG = "tag";\n')
    model = load(sample_copy, cache)
    assert model == load(sample_copy) and model.states.keys() & {"tag", "TAG"} == {"TAG"}


def test_an_edit_summarises_only_what_depends_on_it(
    sample_copy, sample_model, tmp_path, monkeypatch
):
    cache, done, summarise = Cache(tmp_path / "cache"), [], summaries.summarise
    load(sample_copy, cache)
    monkeypatch.setattr(
        summaries, "summarise", lambda *given: done.append(given[1].label) or summarise(*given)
    )
    path = sample_copy / sample_model.passes["InsertSync"].entry_point.file
    path.write_text("\n\n" + path.read_text("utf-8"), "utf-8")
    load(sample_copy, cache)
    assert done == []
    path.write_text(
        re.sub(r"(::RunOnFunction\(.*\)\s*\{)", r"\1 int n = 0;", path.read_text("utf-8"))
    )
    load(sample_copy, cache)
    assert done == ["InsertSync::RunOnFunction"]
    # Many names hold these letters, and none is this name.
    path.write_text(path.read_text("utf-8") + "\nstatic int Opera() { return 0; }\n")
    load(sample_copy, cache)
    assert done == ["InsertSync::RunOnFunction"]


CHIPS = ("OLD", "NEW", "LITE")
TESTS = {
    "Arch() == NPUArch::NEW": lambda chip, on: chip == "NEW",
    "NPUArch::OLD != Arch()": lambda chip, on: chip != "OLD",
    "IsLite(Arch())": lambda chip, on: chip == "LITE",
    "g.paramConfigs_.slice": lambda chip, on: on,
    "g.paramConfigs_.width > 2": lambda chip, on: True,
    'g.paramConfigs_.how == "slow"': lambda chip, on: False,
}
GUARDS = (
    "if ({test}) {{ {inner} }}",
    "if (!({test})) {{ return; }} {inner}",
    "if (!({test})) {{ Use(); }} else {{ {inner} }}",
    "for (int i = 0; i < g.parts; ++i) {{ if (!({test})) continue; {inner} }}",
    "bool on = {test}; if (on && g.parts) {{ {inner} }}",
    "bool on = false; if ({test}) on = true; if (on) {{ {inner} }}",
    "auto run = [&](bool on) {{ if (on) {{ {inner} }} }}; run({test});",
    "int mode = ({test}) ? 1 : 2; switch (mode) {{ case 2: break; case 1: {inner} }}",
)
EFFECTS = {
    "g.Add(Opcode::OP_LOAD);": ("creates", "Opcode::OP_LOAD", ()),
    "if (n.GetOpcode() == Opcode::OP_PEEK) n.Become(Opcode::OP_ADD);": (
        "converts", "Opcode::OP_ADD", ("Opcode::OP_PEEK",),
    ),
    "std::vector<Node*> dead; if (n.GetOpcode() == Opcode::OP_PEEK) dead.push_back(&n);"
    "for (auto* each : dead) each->Kill();": ("deletes", "Opcode::OP_PEEK", ()),
}  # fmt: skip


def random_test(chance, depth=0):
    """A test as C++, and as a function of the chip and of the option."""
    if depth == 2 or chance.random() < 0.4:
        return chance.choice(sorted(TESTS.items()))
    (one, first), (other, second) = random_test(chance, depth + 1), random_test(chance, depth + 1)
    return chance.choice(
        [
            (f"({one}) && ({other})", lambda *world: first(*world) and second(*world)),
            (f"({one}) || ({other})", lambda *world: first(*world) or second(*world)),
            (f"!({one})", lambda *world: not first(*world)),
        ]
    )


@pytest.mark.parametrize("seed", range(60))
def test_generated_code_has_its_known_effects(seed):
    chance = random.Random(seed)
    inner, expected = chance.choice(sorted(EFFECTS.items()))
    helpers, tests = "bool IsLite(NPUArch arch) { return arch == NPUArch::LITE; }\n", []
    for depth in range(chance.randint(1, 3)):
        code, holds = random_test(chance)
        body = chance.choice(GUARDS).format(test=code, inner=inner)
        helpers += f"void Level{depth}(Graph& g, Node& n) {{ {body} }}\n"
        inner = f"Level{depth}(g, n);"
        tests.append(holds)
    for on in (False, True):
        found = work(f"Node& n = a; {inner}", helpers, overrides={"pass.slice": str(on).lower()})
        assert {(r.action, r.opcode, r.replaces) for r in found.rewrites} <= {expected}
        said = [any(r.when.is_default(chip) for r in found.rewrites) for chip in CHIPS]
        assert said == [all(holds(chip, on) for holds in tests) for chip in CHIPS]


VISITS = """
struct Visitor { virtual void operator()(Function& f) {} virtual void Apply(Function& f) {} };
struct Printer { virtual void Print(Function& f) {} };
void Drive(Visitor& visit, Function& f) { visit(f); }
void Ask(Visitor& visit, Function& f) { visit.Apply(f); }
"""
MARK = "(Function& f) { f.SetTotalSubGraphCount(3); }"
CHAIN = "int Long(int n) { if (n == K) {} " + "else if (n) {} " * 350 + "}"


@pytest.mark.parametrize(
    "revisions",
    [
        (f"struct Own : Visitor {{ void operator(){MARK} }};", ""),
        (f"struct Own : Visitor {{ void operator(){MARK} }};", "struct Own : Visitor {};"),
        tuple(f"struct Own : {base} {{ void Apply{MARK} }};" for base in ("Visitor", "Printer")),
        tuple(f"const {kind} K = 1; {CHAIN}" for kind in ("int", "long")),
    ],
)
def test_changes_that_callers_do_not_spell(sample_copy, sample_model, tmp_path, revisions):
    path = sample_copy / sample_model.passes["InsertSync"].entry_point.file
    calls = "Own own; Drive(own, function); Ask(own, function); Long(1);"
    text = re.sub(r"(::RunOnFunction\(.*\)\s*\{)", rf"\1 {calls}", path.read_text("utf-8"))
    path.write_text(VISITS + text, "utf-8")
    cache = Cache(tmp_path / "cache")
    for header in (*revisions, revisions[0]):
        path.with_name("own.h").write_text(header, "utf-8")
        assert load(sample_copy, cache) == load(sample_copy)
