"""The calls that are cited for an effect, and what holds at its place."""

import pytest

from tests.extract.flow.snippets import IR, effects, linked, work


def access(found, state, mode="write"):
    return next(a for a in found.accesses if a.state.endswith(state) and a.mode == mode)


def test_a_chain_gets_there_with_its_own_arguments():
    helpers = """void Build(Node& n, bool mark) { n.Kill(); if (mark) n.Paint(1); }
        void Marked(Node& n) { Build(n, true); }"""
    found = access(work("Build(a, false);\nMarked(a);", helpers), "colour_")
    assert [call.function for call in found.chain] == ["Marked", "Build", "Node::Paint"]


def test_arguments_of_two_calls_do_not_add_up():
    helpers = "void Build(Node& n, bool one, bool two) { n.Kill(); if (one) if (two) n.Paint(1); }"
    found = work("Build(a, true, false); Build(a, false, true);", helpers)
    assert effects(found, "colour_") == set()


@pytest.mark.parametrize(("given", "expected"), [("{}", set()), ("{&a}", {"write originate"})])
def test_a_loop_over_an_empty_argument_does_nothing(given, expected):
    helpers = "void PaintAll(const std::vector<Node*>& all) { for (auto* n : all) n->Paint(1); }"
    assert effects(work(f"PaintAll({given});", helpers), "colour_") == expected


def test_a_list_that_both_arms_fill_has_the_test_of_neither():
    body = """std::vector<Node*> all;
        if (g.parts) all.push_back(&a); else all.push_back(&b);
        for (auto* n : all) n->Paint(1);"""
    assert access(work(body), "colour_").when.terms == ()


def test_two_writes_at_one_place_have_only_their_common_tests():
    body = "if (g.parts) { if (x) a.Paint(1); else a.Paint(2); }"
    found = access(work(body), "colour_")
    assert ([term.code for term in found.when.terms], found.value) == (["g.parts"], "")


def test_a_member_that_is_left_at_its_initial_value_is_not_originated():
    ir = IR.replace("struct Span {", "struct Span { Span(int at = 0) : begin(at) {}")
    found = work("Span fresh; fresh.end = 1; a.results[0]->span = fresh;", ir=ir)
    written = {a.state for a in found.accesses if a.mode == "write"}
    assert written == {"Value::span", "Span::end"}


TIDY = """enum class Stage { EARLY, LATE }; Stage stage;
    void Tidy(Node& n) { sorted_ = true; parts = 1; top = this; Add(Opcode::OP_ADD).Kill();
    if (stage == Stage::LATE) n.Paint(1); }"""


def tidied():
    ir = IR.replace("Graph* top;", f"Graph* top; {TIDY}")
    return linked({f"P{n}": "g.Tidy(a);" for n in range(5)}, ir=ir).passes["P0"]


def test_what_a_general_routine_does_for_one_kind_of_graph_is_left_out():
    assert effects(tidied(), "colour_") == set()


def test_a_general_routine_tells_its_new_objects_from_found_ones():
    found = tidied()
    assert (access(found, "isDeleted_").created, access(found, "parts").created) == (True, False)


def test_a_chain_into_a_general_routine_passes_no_constant_that_rules_the_access_out():
    sort = """void Order(bool fully) { sorted_ = true; top = this; Add(Opcode::OP_ADD);
        if (fully) parts = 1; }"""
    ir = IR.replace("Graph* top;", f"Graph* top; {sort}")
    bodies = {f"P{n}": "g.Order(false);\ng.Order(Any());" for n in range(5)}
    found = linked(bodies, ir=ir).passes["P0"]
    assert access(found, "parts").source.line == found.entry_point.line + 2


def test_a_part_is_cited_with_the_calls_and_tests_that_lead_to_where_it_is_filled_in():
    helpers = "Span Make() { Span made; made.begin = 4; return made; }"
    found = access(work("Span s = Make(); if (g.parts) a.results[0]->span = s;", helpers), "begin")
    assert ([call.function for call in found.chain], found.when.terms) == (["Make"], ())


@pytest.mark.parametrize(
    "body",
    ["Painter(a).Run();", "Node& same(a); same.Paint(1);", "Node& same{a}; same.Paint(1);"],
)
def test_a_reference_is_no_new_object(body):
    painter = (
        "struct Painter { Painter(Node& n) : n_(n) {} void Run() { n_.Paint(1); } Node& n_; };"
    )
    assert not access(work(body, painter), "colour_").created


def test_a_write_to_objects_that_were_collected_elsewhere_overwrites_nothing():
    helpers = "struct Job { Node* node; };"
    body = """std::vector<Job> jobs; if (g.parts) Add(jobs, Job{&a});
        for (auto& job : Sorted(jobs)) { Job& one = job; one.node->Paint(1); }"""
    assert not access(work(body, helpers), "colour_").overwrites


def test_a_chain_passes_the_opcode_or_the_name_that_is_created():
    helpers = """void Make(Graph& g, const std::string& size) { g.Add(Named(size + "_ALLOC")); }
        void Fast(Graph& g) { Make(g, "FAST"); } void Slow(Graph& g) { Make(g, "SLOW"); }"""
    ir = IR + "Opcode Named(const std::string& name) { return ALL.at(name); }"
    found = work("Fast(g); Slow(g);", helpers, ir=ir)
    assert {r.opcode[11:]: r.chain[0].function for r in found.rewrites} == {
        "FAST_ALLOC": "Fast",
        "SLOW_ALLOC": "Slow",
    }


def test_a_chain_passes_an_operation_with_the_opcode_that_is_deleted():
    helpers = """void Erase(Node& n) { n.Kill(); }
        void Loads(Node& n) { if (n.GetOpcode() == Opcode::OP_LOAD) Erase(n); }
        void Peeks(Node& n) { if (n.GetOpcode() == Opcode::OP_PEEK) Erase(n); }"""
    found = work("Loads(a); Peeks(a);", helpers)
    assert {r.opcode[11:]: r.chain[0].function for r in found.rewrites} == {
        "LOAD": "Loads",
        "PEEK": "Peeks",
    }


def test_a_mode_that_one_general_routine_hands_to_the_next_selects_there_too():
    sort = """void Order(Mode mode = Mode::FULL) { parts = 1; top = this; Add(Opcode::OP_ADD);
        Arrange(mode); }
        void Arrange(Mode mode) { sorted_ = true; parts = 1; top = this; Add(Opcode::OP_ADD);
        if (mode == Mode::LIGHT) nodes_[0]->Paint(1); }"""
    ir = "enum class Mode { FULL, LIGHT };" + IR.replace("Graph* top;", f"Graph* top; {sort}")
    bodies = {f"P{n}": "g.Order();" for n in range(5)} | {"Light": "g.Order(Mode::LIGHT);"}
    passes = linked(bodies, ir=ir).passes
    assert [bool(effects(passes[name], "colour_")) for name in ("P0", "Light")] == [False, True]


def test_a_recursive_call_passes_its_default_arguments():
    helpers = "void Walk(Node& n, bool mark = false) { if (mark) n.Paint(1); if (x) Walk(n); }"
    assert effects(work("Walk(a);", helpers), "colour_") == set()


@pytest.mark.parametrize("test", ["seen.count(a.Colour())", "seen.find(a.Colour()) != seen.end()"])
def test_the_values_of_a_map_are_not_its_keys(test):
    body = f"std::map<int, bool> seen; seen[g.parts] = true; if ({test}) a.Kill();"
    assert [term.kind for term in access(work(body), "isDeleted_").when.terms] == ["code"]


def test_the_librarys_tests_before_one_of_its_reads_are_not_those_of_the_call():
    ir = IR + "int Weigh(Node& n, Graph& g) { Log(n); if (n.Colour()) return Use(g.parts); }"
    many = "g.top; n.results; n.GetNotes(); n.Has(Keys::hot); n.Kill(); n.Paint(1); g.Sort();"
    found = work("if (x) Weigh(a, g);", ir=ir.replace("Log(n);", many))
    assert [term.code for term in access(found, "parts", "read").when.terms] == ["x"]


def test_a_step_does_only_what_lies_behind_the_calls_that_its_flag_selects():
    helpers = """void Hot(Node& n) { n.Put(Keys::hot, 1); }
        void Cold(Node& n) { n.Put(Keys::cold, 1); }
        void Either(Node& n, bool hot) { if (hot) Hot(n); else Cold(n); }
        void Make(Graph& g, Opcode code) { g.Add(code); }
        void First(Graph& g, Node& n) { Either(n, true); Make(g, Opcode::OP_ADD); }
        void Again(Graph& g, Node& n) { Either(n, false); Make(g, Opcode::OP_LOAD); }"""
    found = work("First(g, a);\nAgain(g, a);", helpers)
    (step,) = (step for step in found.steps if step.function == "Again")
    created = [found.rewrites[at].opcode for at in step.rewrites]
    assert (step.writes, created) == (("Graph::nodes_", "Keys::cold"), ["Opcode::OP_LOAD"])


@pytest.mark.parametrize("deeper", ["depth + 1", "1"])
def test_what_only_a_deeper_round_of_a_recursion_does(deeper):
    helpers = f"void Walk(Node& n, int depth) {{ if (depth > 0) n.Paint(1); Walk(n, {deeper}); }}"
    found = access(work("Walk(a, 0);", helpers), "colour_")
    assert [call.function for call in found.chain] == ["Walk", "Walk", "Node::Paint"]


def test_what_a_shared_helper_does_only_for_a_check():
    helpers = "struct Pass {}; void Look(Node& n, bool deep) { if (deep) Use(n.Colour()); }"
    check = "int DefaultEnabledPreCheck(Graph& g) { Node& n = Any(); Look(n, true); }"
    assert access(work("Look(a, false);", helpers, members=check), "colour_", "read").in_check


def test_an_override_gets_the_default_arguments_of_the_type_that_is_called():
    helpers = """struct Base { virtual void Do(Node& n, bool mark = true) {} };
        struct Own : Base {
        void Do(Node& n, bool mark = false) override { if (mark) n.Paint(1); } };"""
    assert effects(work("Own own; Base& base = own; base.Do(a);", helpers), "colour_")


def test_a_recursion_that_hands_its_flag_on_changes_nothing():
    helpers = "void Walk(Node& n, bool p, bool q) { if (p && q) n.Paint(1); Walk(n, p, q); }"
    assert not effects(work("Walk(a, true, false); Walk(a, false, true);", helpers), "colour_")


def test_of_two_general_routines_the_first_to_run_is_cited():
    body = "{ sorted_ = true; parts = 1; top = this; Add(Opcode::OP_ADD); }"
    ir = IR.replace("Graph* top;", f"Graph* top; void Light() {body} void Full() {body}")
    bodies = {f"P{n}": "Begin(g);\ng.Full();" for n in range(5)}
    found = linked(bodies, "void Begin(Graph& g) { g.Light(); }", ir=ir).passes["P0"]
    assert access(found, "parts").chain[-1].function == "Graph::Light"
