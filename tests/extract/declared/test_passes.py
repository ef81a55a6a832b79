"""Classes, registrations, enumerators and stage stops."""

import pytest

from passflow.knowledge import layout
from passflow.wording import word
from tests.extract.declared.trees import (
    NAMES,
    REGISTER,
    SWITCH,
    TILE,
    header,
    in_namespace,
    line_at,
    order,
    pass_class,
    read,
    unresolved,
)

ALPHA = f"{TILE}/alpha.h"


def test_a_registered_pass(tmp_path):
    model = read(tmp_path)
    alpha = model.passes["Alpha"]
    assert (alpha.registered, alpha.stage, alpha.class_name) == (True, "tile_graph", "toy::Alpha")
    assert line_at(tmp_path, alpha.source).startswith("class Alpha")
    assert "REG_PASS(Alpha)" in line_at(tmp_path, alpha.registered_at)
    assert model.arches == ("DAV_1", "DAV_2")


ONLY_2 = "SetSupportedArches({NPUArch::DAV_2});"
MIDDLE = (
    f"class Middle : public Pass {{ public: Middle(std::string n) : Pass(n) {{ {ONLY_2} }} }};\n"
)
CLASSES = {
    "plain": pass_class("Alpha", f'Alpha() : Pass("Alpha") {{ {ONLY_2} }}'),
    "default argument": pass_class(
        "Alpha",
        f'explicit Alpha(std::string n = "Alpha") : Pass(std::move(n)) {{ this->{ONLY_2} }}',
    ),
    "constants": "constexpr auto kArch = NPUArch::DAV_2;\n"
    + pass_class(
        "Alpha",
        'static constexpr const char* kName = "Alpha";\n'
        "Alpha() : Pass{kName}, n_(0) { std::vector<NPUArch> v{kArch}; SetSupportedArches(v); }",
    ),
    "second base": "class Tool { public: Tool(int); };\n"
    + pass_class(
        "Alpha",
        f'Alpha() : Tool(1), Pass("Alpha") {{ {ONLY_2} }}',
        "struct Alpha final : Tool, /* { */ toy::Pass",
    ),
    "helper": pass_class(
        "Alpha", f'Alpha() : Pass("Alpha") {{ Init(); }} void Init() {{ {ONLY_2} }}'
    ),
    "delegation": pass_class(
        "Alpha", f'Alpha() : Alpha("Alpha") {{}} Alpha(const char* n) : Pass(n) {{ {ONLY_2} }}'
    ),
    "through a base": MIDDLE
    + pass_class("Alpha", 'Alpha() : Middle("Alpha") {}', "class Alpha : public Middle"),
    "locals that look like methods": pass_class(
        "Alpha",
        'Alpha() : Pass("Alpha") {\n    std::vector<NPUArch> some{NPUArch::DAV_2};\n'
        "    std::vector<NPUArch> all(some);\n    SetSupportedArches(all);\n}\n"
        "    Status Step(Function& f,\n        int depth) const;",
    ),
    "out of line": pass_class("Alpha", 'Alpha(std::string name = "Alpha");'),
}


@pytest.mark.parametrize("shape", CLASSES)
def test_the_constructor_gives_the_name_and_architectures(tmp_path, shape):
    more = {ALPHA: header(CLASSES[shape])}
    if shape == "out of line":
        code = f"Alpha::Alpha(std::string n) : Pass(n) {{ {ONLY_2} }}"
        more[f"{TILE}/first.cpp"] = in_namespace(code, "alpha.h")
    model = read(tmp_path, more=more)
    alpha = model.passes["Alpha"]
    assert (alpha.own_name, alpha.arches, unresolved(model)) == ("Alpha", ("DAV_2",), [])
    assert "SetSupportedArches" in line_at(tmp_path, alpha.arches_source)
    assert set(model.passes) == set(NAMES)


@pytest.mark.parametrize("arches", [("DAV_2", "DAV_1"), ("DAV_UNKNOWN",), ()])
def test_architectures_are_kept_as_written(tmp_path, arches):
    listed = ", ".join(f"NPUArch::{arch}" for arch in arches)
    code = pass_class("Alpha", f'Alpha() : Pass("Alpha") {{ SetSupportedArches({{{listed}}}); }}')
    assert read(tmp_path, more={ALPHA: header(code)}).passes["Alpha"].arches == arches


@pytest.mark.parametrize(
    "constructor",
    [
        'Alpha() : Pass("Alpha") { SetSupportedArches(Chosen()); }',
        f'Alpha() : Pass("Alpha") {{ if (Old()) {ONLY_2} }}',
        f'Alpha() : Pass("Alpha") {{}} void Later() {{ {ONLY_2} }}',
        "Alpha() : Pass(Chosen()) {}",
    ],
)
def test_a_constructor_in_doubt_is_reported(tmp_path, constructor):
    model = read(tmp_path, more={ALPHA: header(pass_class("Alpha", constructor))})
    assert {item.source.file for item in model.unresolved} == {ALPHA}


def test_a_registration_may_name_an_alias(tmp_path):
    code = pass_class("AlphaPass", 'AlphaPass() : Pass("Alpha") {}') + "using Alpha = AlphaPass;"
    model = read(tmp_path, more={ALPHA: header(code)})
    assert set(model.passes) == set(NAMES)
    assert (model.passes["Alpha"].class_name, model.passes["Alpha"].own_name) == (
        "toy::AlphaPass",
        "Alpha",
    )


def test_registrations_may_be_spread(tmp_path):
    model = read(
        tmp_path,
        helpers="static void One() { REG_PASS(Alpha); }\nvoid Two() { REG_PASS(Beta); }",
        register="One(); Two();\n// REG_PASS(Delta);\n#if 0\nREG_PASS(Delta);\n#endif",
        more={f"{TILE}/gamma.cpp": in_namespace("REG_PASS(Gamma);", "gamma.h")},
    )
    assert [name for name, found in model.passes.items() if not found.registered] == ["Delta"]
    assert unresolved(model) == []


def test_a_registration_that_nothing_calls_does_not_count(tmp_path):
    helpers = "void Forgotten() { REG_PASS(Delta); }"
    model = read(tmp_path, helpers=helpers, register=REGISTER.replace("REG_PASS(Delta);", ""))
    assert not model.passes["Delta"].registered
    assert "nothing calls Forgotten" in word(model.unresolved[0].what, "en")


def test_a_conditional_registration_is_kept_and_reported(tmp_path):
    model = read(tmp_path, register="REG_PASS(Alpha);\n#ifdef X\nREG_PASS(Beta);\n#endif")
    assert model.passes["Beta"].registered
    assert [word(item.what, "en") for item in model.unresolved] == [
        "Beta is registered only if `defined(X)`"
    ]


def test_unregistered_classes_are_passes_but_decoys_are_not(tmp_path):
    abstract = (
        "class Base : public Pass { virtual void Step() = 0; int RunOnFunction() override; };"
    )
    more = {
        f"{layout.PASSES}/block_graph_pass/deep/spare.h": header(pass_class("Spare") + abstract),
        f"{TILE}/a_legacy.h": header(f"namespace legacy {{\n{pass_class('Alpha')}}}"),
        f"{TILE}/ir.h": f"namespace other::ir {{\nclass Pass {{}};\n{pass_class('Fold')}}}",
    }
    model = read(tmp_path, more=more, includes=["passes/tile_graph_pass/a_legacy.h"])
    assert set(model.passes) == {*NAMES, "Spare"}
    assert (model.passes["Spare"].registered, model.passes["Spare"].stage) == (False, "block_graph")
    assert model.passes["Alpha"].source.file == ALPHA


def test_disagreements_stay_visible(tmp_path):
    model = read(
        tmp_path,
        body='RegisterStrategy("Main", Wrap({$A, $B, $G}));',
        register=REGISTER + "REG_PASS(Ghost);",
        naming=SWITCH.replace('"Beta"', '"Betta"').replace(
            "case PassName::GAMMA", "case PassName::LOST"
        ),
        more={ALPHA: header(pass_class("Alpha", 'Alpha() : Pass("Alfa") {}'))},
    )
    assert [e.name for e in model.strategies["Main"].entries] == ["Alpha", "Betta", "GAMMA"]
    assert [e.identifier for e in model.strategies["Main"].entries] == ["Alpha", "Betta", "GAMMA"]
    assert model.passes["Alpha"].own_name == "Alfa"
    assert (model.passes["Ghost"].registered, model.passes["Ghost"].class_name) == (True, "")
    assert (model.passes["Betta"].registered, model.passes["Betta"].class_name) == (False, "")
    assert model.enumerators["GAMMA"].name is None
    assert (model.enumerators["LOST"].source, model.enumerators["LOST"].name) == (None, "Gamma")


ROWS = "".join(f'{{PassName::{name.upper()}, "{name}"}},\n' for name in NAMES)
NAMINGS = {
    "switch": SWITCH,
    "map": f"const std::map<PassName, const char*> kNames = {{\n{ROWS}}};\n"
    "const char* Spell(PassName id) { auto it = kNames.find(id);"
    ' if (it != kNames.end()) { return it->second; } ASSERT(false) << "no"; return "None"; }',
    "at": f"const std::unordered_map<PassName, std::string> kNames{{\n{ROWS}}};\n"
    "const char* Spell(PassName id) { return kNames.at(id).c_str(); }",
    "search": f"constexpr std::pair<PassName, const char*> kNames[] = {{\n{ROWS}}};\n"
    "const char* Spell(const PassName& id)"
    '{ for (const auto& [key, text] : kNames) if (key == id) return text; throw "no"; }',
    "array": 'constexpr const char* kNames[] = {\n"Alpha",\n"Beta",\n"Gamma",\n"Delta"};\n'
    "const char* Spell(PassName id) { return kNames[static_cast<size_t>(id)]; }",
    "beside another function": 'const char* Kind(PassName id) { return "tile"; }\n' + SWITCH,
}


@pytest.mark.parametrize("shape", NAMINGS)
def test_enumerators_get_their_names(tmp_path, shape):
    model = read(tmp_path, naming=NAMINGS[shape])
    assert {key: e.name for key, e in model.enumerators.items()} == {n.upper(): n for n in NAMES}
    assert (order(model), unresolved(model)) == ("A B G", [])
    assert line_at(tmp_path, model.enumerators["BETA"].source) == " BETA,"
    assert '"Beta"' in line_at(tmp_path, model.enumerators["BETA"].name_source)


def test_names_made_by_a_macro_are_unresolved_and_not_guessed(tmp_path):
    naming = "#define ROW(a, b) case PassName::a: return b;\n"
    naming += 'const char* Spell(PassName id) { switch (id) { ROW(ALPHA, "Alpha"); } }'
    model = read(tmp_path, naming=naming)
    assert layout.PASS_TYPE in {item.source.file for item in unresolved(model)}


STAGE = 'constexpr const char* COMPILE_STAGE = "compile_stage"; constexpr int CS_TILE = 2;\n'
READ = "config::Get<int>(COMPILE_STAGE)"
INDEX_LOOP = (
    "int Manager::Go() {{ auto all = Chosen(); for (size_t i = 0; i < all.size(); i++) {{"
    " const auto& label = all[i].label; {} pass->Run(); {} }} }}"
)
STOPS = {
    "table": (
        "bool Ends(const std::string& s) {"
        ' static const std::map<std::string, int> k = {\n{"Beta", CS_TILE}};'
        f"\nauto it = k.find(s); return it != k.end() && it->second == {READ}; }}"
        + INDEX_LOOP.format("if (Ends(label)) { return 0; }", ""),
        True,
    ),
    "inline, after the pass": (
        INDEX_LOOP.format("", f'if (label == "Beta" && {READ} == CS_TILE) break;'),
        False,
    ),
    "by enumerator": (
        f"int Manager::Go() {{ const int stage = {READ}; for (const auto& item : Chosen()) {{"
        " if (stage == CS_TILE && item.id == $B) return 0; pass->Run(); } }",
        True,
    ),
}


@pytest.mark.parametrize("shape", STOPS)
def test_stage_stops(tmp_path, shape):
    code, before = STOPS[shape]
    model = read(tmp_path, helpers=STAGE + code)
    [stop] = model.stage_stops
    assert (stop.stage, stop.identifier, stop.before, unresolved(model)) == (2, "Beta", before, [])
    assert "BETA" in line_at(tmp_path, stop.source).upper()


def test_a_stage_stop_that_cannot_be_evaluated_is_reported(tmp_path):
    model = read(
        tmp_path, helpers=STAGE + INDEX_LOOP.format(f"if (Ends(label, {READ})) break;", "")
    )
    assert (model.stage_stops, len(model.unresolved)) == ((), 1)
