"""Conditions, gaps, places and limits."""

import pytest

from passflow.errors import PassflowError
from passflow.wording import word
from tests.extract.declared.trees import (
    ARRAY,
    MANAGER_FOLDER,
    built,
    in_namespace,
    line_at,
    main,
    order,
    read,
    unresolved,
)

CONDITIONS = {
    "#ifdef in a list": (main("Wrap({$A,\n#ifdef X\n$B,\n#endif\n$G})"), "", "A B[defined(X)] G"),
    "#else": (
        main('{\n#if N > 1\n{"Alpha", $A},\n#else\n{"Beta", $B},\n#endif\n}'),
        "",
        "A[N > 1] B[!(N > 1)]",
    ),
    "#ifdef in an array": (
        built("for (size_t i = 0; i < std::size(kIds); ++i) ids.push_back(kIds[i]);"),
        "constexpr PassName kIds[] = {$A,\n#ifndef X\n$B,\n#endif\n$G};",
        "A B[!defined(X)] G",
    ),
    "#ifdef around a statement": (
        built("ids = {$A};\n#ifdef X\nids.push_back($B);\n#endif\nids.push_back($G);"),
        "",
        "A B[defined(X)] G",
    ),
    "two registrations": (
        f"#ifdef X\n{main('Wrap({$A, $B, $G})')}\n#else\n{main('Wrap({$A, $G})')}\n#endif",
        "",
        "A B[defined(X)] G",
    ),
    "two helpers": (
        main("All()"),
        "\n#ifdef X\nList All() { return Wrap({$A, $B}); }\n"
        "#else\nList All() { return Wrap({$A, $G}); }\n#endif",
        "A B[defined(X)] G[!defined(X)]",
    ),
    "two constants": (
        main("Wrap(kIds)"),
        "\n#ifdef X\nconst std::vector<PassName> kIds{$A, $B};\n"
        "#else\nconst std::vector<PassName> kIds{$A};\n#endif",
        "A B[defined(X)]",
    ),
    "if": (
        built(
            "ids = {$A}; if (On()) { ids.push_back($B); } else ids.push_back($D);"
            " ids.push_back($G);"
        ),
        "",
        "A B[On()] D[!(On())] G",
    ),
    "early return": (
        main("All()"),
        "List All() { if (gQuick) { return Wrap({$A, $G}); } return Wrap({$A, $B, $G}); }",
        "A B[!gQuick] G",
    ),
    "both branches return": (
        main("All()"),
        "List All() { if (gQuick) return Wrap({$A}); else return Wrap({$A, $B}); }",
        "A B[!gQuick]",
    ),
    "continue": (
        built("for (auto id : kIds) { if (id == $B && gQuick) continue; ids.push_back(id); }"),
        ARRAY,
        "A B[!(id == PassName::BETA && gQuick)] G",
    ),
    "conditional removal": (
        built("ids = {$A, $B}; if (gQuick) ids.pop_back();"),
        "",
        "A B[!gQuick]",
    ),
    "?:": (main("Wrap({$A, gQuick ? $B : $G})"), "", "A B[gQuick] G[!gQuick]"),
    "switch": (
        built(
            "ids = {$A}; switch (gMode) { case 1: ids.push_back($B); break; } ids.push_back($G);"
        ),
        "",
        "A B[gMode == 1] G",
    ),
    "a flag that a build sets": (
        built("ids = {$A}; if (kOn) ids.push_back($B);"),
        "\n#ifdef X\nconstexpr bool kOn = true;\n#else\nconstexpr bool kOn = false;\n#endif",
        "A B[kOn]",
    ),
    "a flag that the program may set": (
        built("ids = {$A}; if (gOn) ids.push_back($B);"),
        "bool gOn = false;",
        "A B[gOn]",
    ),
}


@pytest.mark.parametrize("shape", CONDITIONS)
def test_a_conditional_entry_is_kept_with_its_condition(tmp_path, shape):
    body, helpers, expected = CONDITIONS[shape]
    model = read(tmp_path, body=body, helpers=helpers)
    assert (order(model), unresolved(model)) == (expected, [])


# Each is (body, helpers, what stands on the line that is reported).
GAPS = {
    "macro item": (main("Wrap({$A,\nEXTRA,\n$G})"), "\n#define EXTRA $B", "EXTRA"),
    "macro without comma": (main("Wrap({$A,\nLIST(X)\n$G})"), "", "LIST"),
    "macro statement": (
        built("ids = {$A};\nADD(BETA);"),
        "\n#define ADD(x) ids.push_back(PassName::x)",
        "ADD",
    ),
    "undefined macro": (built("ids = {$A};\nADD_MORE;"), "", "ADD_MORE"),
    "#include": (main('Wrap({$A,\n#include "more.inc"\n$G})'), "", "more.inc"),
    "unknown function": (main("\nElsewhere()"), "", "Elsewhere"),
    "unknown change": (built("ids = {$A};\nAdjust(ids);"), "", "Adjust"),
    "unknown change by pointer": (built("ids = {$A};\nhooks.Adjust(&ids);"), "", "Adjust"),
    "unknown algorithm": (built("ids = {$A};\nstd::sort(ids.begin(), ids.end());"), "", "sort"),
    "unknown method": (built("ids = {$A};\nids.resize(Count());"), "", "resize"),
    "unknown range": (
        built("ids = {$A};\nfor (auto id : Plugins()) ids.push_back(id);"),
        "",
        "Plugins",
    ),
    "unknown bound": (built("\nfor (int i = 0; i < Count(); i++) ids.push_back($A);"), "", "Count"),
    "unknown callback": (
        built("ids = {$A};\nVisit([&](PassName p) { ids.push_back(p); });"),
        "",
        "Visit",
    ),
    "unknown receiver": (built("ids = {$A};\nidz.push_back($B);"), "", "idz"),
    "missing comma": (main("Wrap({$A,\n$B $G})"), "", "BETA"),
    "another enum": (main("Wrap({$A,\nColour::RED})"), "enum class Colour { RED };", "RED"),
    "endless loop": (built("\nwhile (true) { ids = {$A}; }"), "", "while"),
    "endless recursion": (main("Again()"), "\nList Again() { Again(); return Again(); }", "Again"),
    "constant defined by itself": (main("kAll"), "\nconst List kAll = kAll;", "kAll"),
    "short array": (
        built("for (auto id : kIds) ids.push_back(id);"),
        "\nconstexpr std::array<PassName, 3> kIds = {$A, $B};",
        "kIds",
    ),
    "goto": (built("ids = {$A};\ngoto end; ids.push_back($B); end:;"), "", "goto"),
    "builder": (
        main("\nBuilder().Add($A).Done()"),
        "struct Builder { List l; Builder& Add(PassName p) { l.push_back({Spell(p), p});"
        " return *this; } List Done() { return l; } };",
        "Builder",
    ),
}


@pytest.mark.parametrize("shape", GAPS)
def test_what_cannot_be_evaluated_is_reported_on_the_strategy(tmp_path, shape):
    body, helpers, culprit = GAPS[shape]
    gaps = read(tmp_path, body=body, helpers=helpers).strategies["Main"].unresolved
    assert any(culprit in line_at(tmp_path, gap.source) for gap in gaps), gaps


def test_the_entries_around_a_gap_are_kept(tmp_path):
    assert order(read(tmp_path, body=GAPS["macro item"][0])) == "A G"


def test_an_entry_is_placed_where_the_list_names_it(tmp_path):
    helpers = "constexpr auto kSecond = $B;\nconst PassName kIds[] = {\n$A,\nkSecond,\n};"
    body = built("for (auto id : kIds) ids.push_back(id);\nids.push_back($G);")
    strategy = read(tmp_path, body=body, helpers=helpers).strategies["Main"]
    lines = [line_at(tmp_path, entry.source) for entry in strategy.entries]
    assert lines == ["PassName::ALPHA,", "kSecond,", "ids.push_back(PassName::GAMMA);"]
    assert "RegisterStrategy" in line_at(tmp_path, strategy.source)


def test_an_identifier_may_differ_from_the_name(tmp_path):
    model = read(tmp_path, body=main('{{"First", $A}, {"Again", "Alpha"}}'))
    found = [(entry.identifier, entry.name) for entry in model.strategies["Main"].entries]
    assert found == [("First", "Alpha"), ("Again", "Alpha")]


def test_constants_and_helpers_may_lie_in_other_files(tmp_path):
    more = {
        f"{MANAGER_FOLDER}/outer.h": '#include "inner.h"\n#include "outer.h"\n',
        f"{MANAGER_FOLDER}/inner.h": in_namespace(
            "struct Lists { static constexpr PassName kHead[] = {$A, $B}; };\n"
            "void AddTail(std::vector<PassName>& ids, PassName last = $G);",
            "outer.h",
            "pass_manager.h",
        ),
        f"{MANAGER_FOLDER}/tail.cpp": in_namespace(
            "void AddTail(std::vector<PassName>& v, PassName p) { v.push_back(p); }", "inner.h"
        ),
    }
    body = built("for (auto id : Lists::kHead) ids.push_back(id); AddTail(ids);")
    model = read(tmp_path, body=body, includes=["outer.h"], more=more)
    assert (order(model), unresolved(model)) == ("A B G", [])
    assert model.strategies["Main"].entries[0].source.file.endswith("inner.h")


def test_strategies_come_in_the_order_in_which_they_run(tmp_path):
    names = ("Spare", "ExecuteGraph", "Main", "FunctionUnroll")
    body = "".join(f'RegisterStrategy("{name}", Wrap({{$A}}));' for name in names)
    assert tuple(read(tmp_path, body=body).strategies) == names[::-1]


@pytest.mark.parametrize(
    ("body", "helpers", "what"),
    [
        ("RegisterStrategy(Chosen(), Wrap({$D}));", "", "the name of a strategy"),
        ("PLAN(Spare);", "\n#define PLAN(x) RegisterStrategy(#x, {})", "the macro PLAN"),
        ("hooks.Add(More);", 'void More() { RegisterStrategy("Spare", {}); }', "the call `hooks"),
        ("PlanMore();", "", "the call `PlanMore()`"),
        (
            "",
            'void Unused(Manager& m) { m.RegisterStrategy("Spare", {}); }',
            "nothing calls Unused",
        ),
    ],
)
def test_a_strategy_that_may_be_missed_is_reported(tmp_path, body, helpers, what):
    model = read(tmp_path, body=main("Wrap({$A})") + body, helpers=helpers)
    assert list(model.strategies) == ["Main"]
    assert any(word(item.what, "en").startswith(what) for item in unresolved(model)), unresolved(
        model
    )


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (main("Wrap({" + "$A," * 2001 + "})"), "more than 2,000 items"),
        (built("ids = {$A}; for (;;) ids.insert(ids.end(), ids.begin(), ids.end());"), "2,000"),
        (main("(" * 500 + "Wrap({$A})" + ")" * 500), "deeper than 400"),
        (built("int n = " + "1 + " * 20_000 + "1;"), "deeper than 400"),
        (built("for (int i = 0; i < 999; i++) for (int j = 0; j < 999; j++) {}"), "steps"),
    ],
    ids=["long list", "growing list", "brackets", "operators", "loops"],
)
def test_input_past_a_limit_is_refused(tmp_path, monkeypatch, body, message):
    monkeypatch.setattr("passflow.cpp.constants.machine._MOST_STEPS", 20_000)
    with pytest.raises(PassflowError, match=message):
        read(tmp_path, body=body)
