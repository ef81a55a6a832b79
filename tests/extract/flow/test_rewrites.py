"""What a pass does to the operations, where it gives up, and what happens outside the passes."""

import pytest

from passflow.knowledge import flow, layout
from passflow.wording import word
from tests.extract.flow.snippets import IR, effects, linked, work

HELPERS = """
bool IsPeek(const Node& n) { return n.GetOpcode() == Opcode::OP_PEEK; }
Opcode Lowered(Graph& g) { return g.paramConfigs_.slice ? Opcode::OP_ADD : Opcode::OP_LOAD; }
struct Plan { Node* node; Opcode code; };
void KillAll(const std::vector<Node*>& nodes) { for (auto* n : nodes) n->Kill(); }
Opcode Named(const std::string& name) { return names.at(name); }
void Alloc(Graph& g, const std::string& speed) { g.Add(Named("TILE_" + speed + "_ALLOC")); }
"""


def rewrites(body, helpers=HELPERS, **more):
    def short(opcodes):
        return [opcode.removeprefix("Opcode::OP_") for opcode in opcodes]

    return {
        " ".join([r.action, *short([r.opcode, *r.replaces]), *["off"] * (not r.when.by_default)])
        for r in work(body, helpers, **more).rewrites
    }


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("g.Add(Opcode::OP_ADD);", {"creates ADD"}),
        ("g.Add(Lowered(g));", {"creates LOAD", "creates ADD off"}),
        ('Alloc(g, "FAST");', {"creates FAST_ALLOC"}),
        ("Plan p{&a, Opcode::OP_LOAD}; g.Add(p.code);", {"creates LOAD"}),
        ("if (IsPeek(a)) g.Add(a.GetOpcode());", {"creates PEEK"}),
        ("if (IsPeek(a)) g.Add(b.GetOpcode());", set()),
        ("if (IsPeek(a)) a.Become(Opcode::OP_LOAD);", {"converts LOAD PEEK"}),
        ("if (IsPeek(b)) a.Become(Opcode::OP_LOAD);", {"converts LOAD"}),
        ("a.Kill();", set()),
        ("if (IsPeek(a)) return 0; a.Kill();", set()),
        ("if (IsPeek(a) && g.parts) return 0; a.Kill();", set()),
        ("if (a.GetOpcode() == Lowered(g)) a.Kill();", {"deletes LOAD", "deletes ADD off"}),
        (
            "std::vector<Node*> dead; for (auto& n : g.Nodes()) { if (!IsPeek(*n)) continue;"
            "dead.push_back(n.get()); } KillAll(dead);",
            {"deletes PEEK"},
        ),
        (
            "std::vector<Plan> p; if (IsPeek(a)) p.push_back({&a}); p[0].node->Kill();",
            {"deletes PEEK"},
        ),
        (
            "Node* last = nullptr; for (auto& n : g.Nodes()) { if (last) last->Kill();"
            "if (IsPeek(*n)) last = n.get(); }",
            {"deletes PEEK"},
        ),
        (
            "std::vector<Node*> all; if (IsPeek(a)) all.push_back(&a); else all.push_back(&a);"
            "all.push_back(&g.Add(Opcode::OP_ADD)); all[g.parts]->Kill();",
            {"creates ADD"},
        ),
    ],
)
def test_rewrites(body, expected):
    assert rewrites(body) == expected


def test_a_deletion_through_a_list_has_the_tests_that_filled_it():
    body = """std::set<Node*> dead;
        for (auto& n : g.Nodes()) { if (IsPeek(*n) && Unused(n)) dead.insert(n.get()); }
        for (auto* n : dead) n->Kill();"""
    (rewrite,) = work(body, HELPERS).rewrites
    assert [term.code for term in rewrite.when.terms] == ["IsPeek(*n)", "Unused(n)"]


def test_every_call_of_a_lambda_counts():
    body = "auto put = [&](const std::string& key) { a.Put(key, 1); };"
    found = work(body + "".join(f'put("key{n}");' for n in range(30)))
    assert sum(access.kind == "attribute" for access in found.accesses) == 30


def test_lambdas_that_would_never_end_are_unresolved():
    lambdas = "".join(f"auto f{n + 1} = [&] {{ f{n}(); f{n}(); }};" for n in range(30))
    found = work("auto f0 = [&] { a.Paint(1); };" + lambdas + "f30();")
    assert {word(gap.what, "en") for gap in found.unresolved} == {
        "a lambda that is called too often to follow"
    }


def test_a_template_argument_is_no_comparison():
    assert effects(work("a.Paint<0>(g.parts);"), "colour_") == {"write originate"}


def test_a_copy_through_a_ternary_is_a_copy():
    body = "b.results[0]->span = g.parts ? a.results[0]->span : Span();"
    assert effects(work(body), "span") == {"read copy", "write copy"}


def test_a_macro_that_stands_for_a_case_is_expanded():
    helpers = """Opcode Pick(int kind) { switch (kind) {
        #define CASE(N, X) case N: return Opcode::OP_##X
        CASE(1, ADD);
        CASE(2, LOAD);
        } }"""
    assert rewrites("g.Add(Pick(2));", helpers) == {"creates LOAD"}


REGISTRY = """
struct Tilers {
    static Tilers& Inst();
    void Register(Opcode code, std::function<void(Graph&, Node&)> f) { table_[code] = f; }
    void Run(Graph& g, Node& n) { auto it = table_.find(n.GetOpcode()); it->second(g, n); }
    std::map<Opcode, std::function<void(Graph&, Node&)>> table_;
};
#define TILER(Name, Code, Func) \\
    struct Name##R { Name##R() { Tilers::Inst().Register(Code, Func); } }; static Name##R Name##r
void TilePeek(Graph& g, Node& n) { g.Add(Opcode::OP_LOAD); g.Add(n.GetOpcode()); }
"""


def test_a_table_that_start_up_fills_is_followed():
    files = {
        f"{layout.INTERFACE}/operation/tile.cpp": REGISTRY + "TILER(A, Opcode::OP_PEEK, TilePeek);"
    }
    assert rewrites("Tilers::Inst().Run(g, a);", files=files) == {"creates LOAD", "creates PEEK"}


def test_a_table_that_is_not_followed_is_unresolved():
    found = work("Tilers::Inst().Run(g, a);", files={f"{layout.INTERFACE}/tile.cpp": REGISTRY})
    assert [word(gap.what, "en") for gap in found.unresolved] == [
        "call of a function taken from a table or a member, table_"
    ]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("if (a.Colour() < 0) return FAILED;", [("fails", "", "", ("Node::colour_",))]),
        (
            'if (!a.Has(Keys::hot)) {\nPASS_LOG_ERROR_C(GraphErr::COLD, "op %d "\n"is cold", 1);\n'
            "return FAILED; }",
            [("fails", "op %d is cold", "GraphErr::COLD", ("Keys::hot",))],
        ),
        (
            'if (g.parts) { if (x) {\nLOGE("one");\n} else {\nLOGE("two");\n} return FAILED; }',
            [("fails", "one", "", ("Graph::parts",)), ("fails", "two", "", ("Graph::parts",))],
        ),
        (
            'ASSERT(Err::BAD, g.parts > 0) << "parts: " << g.parts;',
            [("asserts", "parts: {}", "Err::BAD", ("Graph::parts",))],
        ),
        ('if (Step() != SUCCESS) {\nLOGE("step failed");\nreturn FAILED; }', []),
        ('if (g.parts) {\nLOGE("odd");\nreturn SUCCESS; }', []),
        ("a.Must(Keys::hot);", [("asserts", "", "", ("Keys::hot",))]),
        ("if (a.Has(Keys::hot)) a.Must(Keys::hot);", []),
    ],
)
def test_refusals(body, expected):
    assert [(r.how, r.message, r.code, r.states) for r in work(body).refusals] == expected


def test_a_status_may_be_a_macro():
    ir = IR.replace("enum Status { SUCCESS, FAILED };", "")
    found = work("if (Step() != SUCCESS) return FAILED; if (g.parts) return FAILED;", ir=ir)
    assert [(r.how, r.states) for r in found.refusals] == [("fails", ("Graph::parts",))]


def test_the_front_end_writes_first_and_the_back_end_reads_last():
    front = """void Build(Graph& g) { // g.parts = 1;
        auto& op = g.Add(Opcode::OP_PEEK);
        op.Put(PREFIX + "hot", 1); }
        void Tile(Node& n) { n.Paint(1); }"""
    back = """struct Emitter { std::map<std::string, std::any> copied;
        void Emit(Node& n) { Print(n.Colour());
        if (copied.count(Keys::cold)) {} } };"""
    files = {f"{flow.FRONT_END_FOLDERS[0]}/a.cpp": front, f"{flow.BACK_END_FOLDERS[0]}/b.cpp": back}
    body = "g.Add(Opcode::OP_PEEK).Put(Keys::hot, 1); a.Put(Keys::cold, 1); Tile(a); g.parts = 1;"
    states = linked({"Work": body}, files=files).states
    names = ("Opcode::OP_PEEK", "Keys::hot", "Keys::cold", "Node::colour_", "Graph::parts")
    ends = [(states[name].front_end, states[name].back_end) for name in names]
    assert [tuple(place and place.line for place in pair) for pair in ends] == [
        (2, None), (3, None), (None, 3), (None, 2), (None, None),
    ]  # fmt: skip


def test_aliases_of_an_attribute_are_one_state():
    helpers = 'const std::string WARM = PREFIX + "hot";'
    model = linked({"One": "a.Put(WARM, 1);", "Two": "a.Has(Keys::hot);"}, helpers)
    assert [(name, s.aliases) for name, s in model.states.items() if s.kind == "attribute"] == [
        ("Keys::hot", ("WARM",))
    ]


PICK = """
enum class Kind { A, B, C, D, E, F };
template <Kind K, bool Fast = false> Opcode Code() {
    if constexpr (Fast) { return Opcode::OP_FAST_ALLOC; }
    switch (K) {
        case Kind::A: return Opcode::OP_ADD; case Kind::B: return Opcode::OP_LOAD;
        case Kind::C: return Opcode::OP_PEEK; case Kind::D: return Opcode::OP_SLOW_ALLOC;
        case Kind::E: return Opcode::OP_ADD; case Kind::F: return Opcode::OP_ADD;
    }
}
template <typename T, Kind K> void Tile(Graph& g, Node& n) { g.Add(Code<K>()); }
"""


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Tile<int, Kind::B>(g, a);", {"creates LOAD"}),
        ("g.Add(Code<Kind::C, true>());", {"creates FAST_ALLOC"}),
        ("Tilers::Inst().Run(g, a);", {"creates SLOW_ALLOC"}),
    ],
)
def test_a_templates_arguments_choose_the_opcode(body, expected):
    table = REGISTRY + PICK + "TILER(A, Opcode::OP_PEEK, (Tile<int, Kind::D>));"
    assert rewrites(body, files={f"{layout.INTERFACE}/operation/tile.cpp": table}) == expected


@pytest.mark.parametrize("given", ["3", "g.parts"])
def test_a_copy_or_else_another_value_is_both(given):
    helpers = "void Set(Node& n, Node& from, int c = -1) { n.Paint(c == -1 ? from.Colour() : c); }"
    assert {"write copy", "write originate"} <= effects(
        work(f"Set(a, b, {given});", helpers), "colour_"
    )


def test_an_attribute_that_is_carried_over_by_its_key_is_copied():
    body = """std::string key; if (a.Has(Keys::hot)) key = Keys::hot;
        Kept kept{key}; g.Add(Opcode::OP_ADD).Put(kept.key, 1);"""
    found = work(body, "struct Kept { std::string key; };")
    assert effects(found, "hot") == {"read test", "write copy"}


def test_what_a_general_routine_does_for_one_opcode_is_left_out():
    tidy = """void Tidy(Node& n) { sorted_ = true; parts = 1; top = this; Add(Opcode::OP_ADD);
        if (n.GetOpcode() == Opcode::OP_PEEK) n.Paint(1); }"""
    ir = IR.replace("Graph* top;", f"Graph* top; {tidy}")
    found = linked({f"P{n}": "g.Tidy(a);" for n in range(5)}, ir=ir).passes["P0"]
    assert (effects(found, "parts"), effects(found, "colour_")) == ({"write originate"}, set())


def test_the_back_end_handles_the_opcodes_that_its_tables_name():
    back = "struct E { E() : table_({\n{Opcode::OP_LOAD, 1}}) {} std::map<Opcode, int> table_; };"
    model = linked(
        {"W": "g.Add(Opcode::OP_LOAD);"}, files={f"{flow.BACK_END_FOLDERS[0]}/b.cpp": back}
    )
    assert model.states["Opcode::OP_LOAD"].back_end.line == 2


@pytest.mark.parametrize(
    ("body", "how"),
    [
        ("return Check(g);", "fails"),
        ("if (Check(g) != SUCCESS) return FAILED;", "fails"),
        ("if (Check(g) != SUCCESS) return SUCCESS;", "logs"),
        ("Check(g);", "logs"),
    ],
)
def test_a_failure_that_the_caller_ignores_stops_nothing(body, how):
    helpers = "Status Check(Graph& g) { if (g.parts) return FAILED; return SUCCESS; }"
    assert [refusal.how for refusal in work(body, helpers).refusals] == [how]


def test_to_bypass_a_tested_operation_is_to_delete_it():
    helpers = HELPERS + f"void {flow.BYPASS}(Node& n) {{ n.results.clear(); }}"
    body = f"bool gone = false; if (IsPeek(a)) gone = Unused(a); if (gone) {flow.BYPASS}(a);"
    assert rewrites(body, helpers) == {"deletes PEEK"}


def test_a_step_writes_only_what_its_own_arguments_allow():
    helpers = """void Build(Node& n, bool mark) { n.Kill(); if (mark) n.Paint(1); }
        void First(Node& n) { Build(n, true); } void Again(Node& n) { Build(n, false); }"""
    writes = {step.function: step.writes for step in work("First(a);\nAgain(a);", helpers).steps}
    assert (writes["First"], writes["Again"]) == (
        ("Node::isDeleted_", "Node::colour_"),
        ("Node::isDeleted_",),
    )


def test_which_of_old_and_new_operations_an_index_picks_is_unknown():
    body = """std::vector<Node*> log; if (IsPeek(a)) log.push_back(&a);
        log.push_back(&g.Add(Opcode::OP_ADD)); log[Last()]->Kill();"""
    assert rewrites(body, HELPERS) == {"creates ADD"}


def test_the_second_of_a_pair_is_not_the_first():
    body = """std::vector<std::pair<Node*, Node*>> both;
        if (IsPeek(a) && b.GetOpcode() == Opcode::OP_ADD) both.push_back(std::make_pair(&a, &b));
        for (auto& pair : both) pair.second->Kill();"""
    assert rewrites(body, HELPERS) == {"deletes ADD"}


def test_a_long_predicate_still_tells_the_opcode():
    tests = "".join(f"if (n.results[{at}]->span.begin == {at}) return false;" for at in range(12))
    helpers = f"""bool Fits(Node& n) {{ if (n.GetOpcode() != Opcode::OP_PEEK) return false;
        {tests} return n.Colour() > 0; }}"""
    assert rewrites("if (Fits(a)) a.Kill();", helpers) == {"deletes PEEK"}


def test_an_opcodes_name_is_the_one_that_it_is_registered_with():
    ir = f"""{IR} struct Names {{ void RegisterInfo(Opcode code, int core, std::string name);
        Names() {{ RegisterInfo(Opcode::OP_PEEK, 0, "SLOW_LOAD"); }} }};"""
    body = 'if (a.GetOpcodeName().find("LOAD") != npos) a.Kill();'
    assert rewrites(body, ir=ir) == {"deletes LOAD", "deletes PEEK"}
