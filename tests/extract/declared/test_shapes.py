"""The ways of building one list."""

import pytest

from tests.extract.declared.trees import (
    ARRAY,
    VECTOR,
    built,
    main,
    order,
    read,
    unresolved,
)

# Each is (body, helpers), and gives Alpha, Beta, Gamma.
SHAPES = {
    "string pairs": (main('{{"Alpha", "Alpha"}, {"Beta", "Beta"}, {"Gamma", "Gamma"},}'), ""),
    "enumerator pairs": (main('{{"Alpha", $A}, {"Beta", $B}, {"Gamma", $G}}'), ""),
    "spelled pairs": (main("{{Spell($A), Spell($A)}, {Spell($B), $B}, {Spell($G), $G}}"), ""),
    "typed entries": (
        main('List{Item("Alpha", $A), Item{"Beta", $B}, {.label = "Gamma", .id = $G}}'),
        "using Item = Manager::Item;",
    ),
    "entry helper": (
        main("{One($A), One($B), One($G)}"),
        "static Manager::Item One(PassName id) { return {Spell(id), id}; }",
    ),
    "helper of a helper": (main("All()"), "List All() { return Wrap({$A, $B, $G}); }"),
    "array": (built("for (const auto id : kIds) ids.push_back(id);"), ARRAY),
    "std::array": (
        built("for (auto& id : kIds) { ids.emplace_back(id); }"),
        "constexpr std::array<PassName, 3> kIds = {{$A, $B, $G}};",
    ),
    "deduced array": (
        main("Wrap({kIds.begin(), kIds.end()})"),
        "constexpr std::array kIds{$A, $B, $G};",
    ),
    "to_array": (
        built("ids.assign(kIds.begin(), kIds.end());"),
        "constexpr auto kIds = std::to_array<PassName>({$A, $B, $G});",
    ),
    "index loop": (
        built("for (size_t i = 0; i < std::size(kIds); ++i) ids.push_back(kIds[i]);"),
        ARRAY,
    ),
    "sizeof": (
        built(
            "for (int i = 0; i != sizeof(kIds) / sizeof(kIds[0]); i += 1) ids.push_back(kIds[i]);"
        ),
        ARRAY,
    ),
    "while": (built("size_t i{0}; while (i < kIds.size()) ids.push_back(kIds.at(i++));"), VECTOR),
    "iterators": (
        built("for (auto p = kIds.begin(); p != kIds.end(); ++p) ids.push_back(*p);"),
        VECTOR,
    ),
    "backwards": (
        built("ids.insert(ids.end(), kIds.rbegin(), kIds.rend());"),
        "const std::vector<PassName> kIds{$G, $B, $A};",
    ),
    "pointer and length": (
        built("Add(ids, kIds, 3);"),
        ARRAY + "void Add(std::vector<PassName>& to, const PassName* from, size_t n)"
        "{ for (size_t i = 0; i < n; i++) to.push_back(from[i]); }",
    ),
    "array template": (
        main("Of(kIds)"),
        ARRAY + "template <size_t N> List Of(const PassName (&ids)[N])"
        "{ return Wrap(std::vector<PassName>(ids, ids + N)); }",
    ),
    "pack": (
        main("Of($A, $B, $G)"),
        "template <class... T> List Of(T... id) { return {Manager::Item{Spell(id), id}...}; }",
    ),
    "fold": (
        main("Of($A, $B, $G)"),
        "template <class... T> List Of(T... id)"
        "{ List l; (l.emplace_back(Spell(id), id), ...); return l; }",
    ),
    "stages joined": (
        f"auto all = Wrap({{$A}}); const auto rest = Rest();"
        f"all.insert(all.end(), rest.begin(), rest.end()); {main('std::move(all)')}",
        "List Rest() { return Wrap({$B, $G}); }",
    ),
    "lists of lists": (
        built("for (const auto& part : {kOne, kTwo}) for (auto id : part) ids.push_back(id);"),
        "const std::vector<PassName> kOne{$A}, kTwo{$B, $G};",
    ),
    "insert": (built("ids = {$G}; ids.insert(ids.begin(), {$A, $B});"), ""),
    "insert after": (
        built("ids = {$A, $G}; ids.insert(std::find(ids.begin(), ids.end(), $A) + 1, $B);"),
        "",
    ),
    "insert an entry": (
        'List l = Wrap({$A, $G}); l.insert(l.begin() + 1, {"Beta", $B});' + main("l"),
        "",
    ),
    "erase": (built("ids = {$D, $A, $B, $G, $D}; ids.erase(ids.begin()); ids.pop_back();"), ""),
    "remove": (
        built(
            "ids = {$A, $D, $B, $G}; ids.erase(std::remove(ids.begin(), ids.end(), $D), ids.end());"
        ),
        "",
    ),
    "assign an item": (built("ids = {$A, $D, $G}; ids[1] = $B;"), ""),
    "out parameter": (
        built("ids.push_back($A); More(ids); Last(&ids);"),
        "void More(std::vector<PassName>& v) { v.push_back($B); }"
        "void Last(std::vector<PassName>* v) { v->push_back($G); }",
    ),
    "a copy is changed": (
        built("ids = {$A, $B, $G}; Change(ids); std::vector<PassName> other(ids); other.clear();"),
        "void Change(std::vector<PassName> v) { v.clear(); }",
    ),
    "lambda": (
        built("auto add = [&ids](PassName id) { ids.push_back(id); }; add($A); add($B); add($G);"),
        "",
    ),
    "lambda called at once": (
        main("kAll"),
        "const List kAll = [] { return Wrap({$A, $B, $G}); }();",
    ),
    "transform": (
        "List l; std::transform(std::begin(kIds), std::end(kIds), std::back_inserter(l),"
        "[](PassName id) { return Manager::Item{Spell(id), id}; });" + main("l"),
        ARRAY,
    ),
    "static local": (
        main("Wrap(Ids())"),
        "const std::vector<PassName>& Ids() { static const std::vector<PassName> v{$A, $B, $G};"
        " return v; }",
    ),
    "named constants": (
        "RegisterStrategy(kName, Wrap({kFirst, P::BETA, toy::$G}));",
        'constexpr const char* kName = "Ma" "in"; constexpr auto kFirst = $A; using P = PassName;',
    ),
    "local alias": ("using P = PassName;" + main("Wrap({P::ALPHA, P::BETA, P::GAMMA})"), ""),
    "using enum": ("using enum PassName;" + main("Wrap({ALPHA, BETA, GAMMA})"), ""),
    "counting enumerators": (
        built(
            "for (int i = 0; i < static_cast<int>($D); ++i)"
            " ids.push_back(static_cast<PassName>(i));"
        ),
        "",
    ),
    "table of strategies": (
        "for (const auto& [name, ids] : kAll) this->RegisterStrategy(name, Wrap(ids));",
        'const std::map<std::string, std::vector<PassName>> kAll = {{"Main", {$A, $B, $G}}};',
    ),
    "table of structs": (
        built(
            "for (const Step& step : kSteps) { if (!step.on) continue; ids.push_back(step.which); }"
        ),
        "struct Step { PassName which; bool on; };"
        "const Step kSteps[] = {{$A, true}, {$D, false}, {$B, true}, {$G, true}};",
    ),
    "sorted by a map": (
        built("for (auto& row : kRanks) ids.push_back(row.second);"),
        "const std::map<int, PassName> kRanks = {{30, $G}, {10, $A}, {20, $B}};",
    ),
    "known flag": (
        main("Of(true)"),
        "constexpr bool kExtra = false; List Of(bool full, bool extra = kExtra)"
        "{ if (!full || extra) return Wrap({$D}); return Wrap({$A, $B, $G}); }",
    ),
    "overloads": (
        main("Of({$A, $B, $G})"),
        "List Of(PassName id) { return Wrap({id}); }"
        "List Of(std::initializer_list<PassName> ids) { return Wrap(ids); }",
    ),
    "recursion that ends": (
        built("Add(ids, 0);"),
        ARRAY + "void Add(std::vector<PassName>& v, int i)"
        "{ if (i == 3) return; v.push_back(kIds[i]); Add(v, i + 1); }",
    ),
    "registered twice": (main("Wrap({$D})") + main("Wrap({$A, $B, $G})"), ""),
    "registered by a lambda": (
        "auto add = [this](const std::string& n, std::vector<PassName> v)"
        '{ RegisterStrategy(n, Wrap(v)); }; add("Main", {$A, $B, $G});',
        "",
    ),
    "inside a check": (
        built("ids = {$A, $B}; CHECK(Last(ids)) << 1;"),
        "bool Last(std::vector<PassName>& v) { v.push_back($G); return true; }",
    ),
    "call_once": (f"std::call_once(gOnce, [this] {{ {main('Wrap({$A, $B, $G})')} }});", ""),
    "logging": (built('ids = {$A, $B, $G}; APASS_LOG_DEBUG_F("%zu", ids.size()); (void)ids;'), ""),
    "comments": (main("Wrap({$A, // $D,\n /* $D, */ $B, $G})") + "\n// " + main("{}"), ""),
    "#if 0": (
        main("Wrap({$A,\n#if 0\n$D,\n#else\n$B,\n#endif\n#if 1\n$G\n#else\n$D\n#endif\n})"),
        "",
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_list_is_followed_through_any_shape(tmp_path, shape):
    body, helpers = SHAPES[shape]
    model = read(tmp_path, body=body, helpers=helpers)
    assert (order(model), unresolved(model)) == ("A B G", [])
    assert [e.identifier for e in model.strategies["Main"].entries] == ["Alpha", "Beta", "Gamma"]


@pytest.mark.parametrize(
    ("loop", "expected"),
    [
        ("while (Busy()) { ids.push_back($B); }", "A B[while (Busy())]"),
        ("for (auto x : Outside()) ids.push_back($B);", "A B[for (auto x : Outside())]"),
        ("do { ids.push_back($B); } while (Busy());", "A B B[while (Busy())]"),
    ],
)
def test_a_loop_with_unknown_rounds_is_the_condition_of_what_it_adds(tmp_path, loop, expected):
    model = read(tmp_path, body=built(f"ids.push_back($A); {loop}"))
    assert (order(model), len(unresolved(model))) == (expected, 1)
