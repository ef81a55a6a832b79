"""What counts as which access."""

import pytest

from passflow.model import Place
from tests.extract.flow.snippets import IR, PASS_FILE, effects, linked, work

USE, TEST, COPIED = "read use", "read test", "read copy"
MAKE, COPY, REMOVE = "write originate", "write copy", "write remove"


@pytest.mark.parametrize(
    ("body", "state", "expected"),
    [
        ("a.Paint(3);", "colour_", {MAKE}),
        ("if (a.Colour() > 2) {}", "colour_", {USE}),
        ("b.Paint(a.Colour());", "colour_", {COPIED, COPY}),
        ("int c = -1; if (x) { c = a.Colour(); } b.Paint(c);", "colour_", {COPIED, COPY}),
        ("b.Paint(a.Colour() + 1);", "colour_", {USE, MAKE}),
        ("a.GetNotes().push_back(1);", "notes_", {MAKE}),
        ("auto& notes = a.GetNotes(); notes[0] = 1;", "notes_", {MAKE}),
        ("auto notes = a.GetNotes(); notes[0] = 1;", "notes_", {USE}),
        ("auto n = a.GetNotes(); n.push_back(1); b.GetNotes() = n;", "notes_", {COPIED, MAKE}),
        ("a.GetNotes().clear();", "notes_", {REMOVE}),
        ("a.GetNotes().insert(a.GetNotes().begin(), 1);", "notes_", {USE, MAKE}),
        ("if (a.GetNotes().empty()) {}", "notes_", {TEST}),
        ("for (auto& note : a.GetNotes()) { note++; }", "notes_", {USE, MAKE}),
        ("std::sort(a.GetNotes().begin(), a.GetNotes().end());", "notes_", {USE, MAKE}),
        ("if (g.top == nullptr) {}", "top", {TEST}),
        ("if (g.top == &g) {}", "top", {USE}),
        ("a.results[0]->span.Mend();", "span", {REMOVE}),
        ("auto& n = a.GetNotes(); std::erase_if(n, IsOdd);", "notes_", {USE, REMOVE}),
        (
            "std::vector<int> k; for (int n : a.GetNotes()) k.push_back(n); a.GetNotes() = k;",
            "notes_",
            {USE, MAKE},
        ),
        ("Empty(a.GetNotes());", "notes_", {REMOVE}),
        ("g.top->parts = 2;", "top", {USE}),
        ("g.top->parts = 2;", "parts", {MAKE}),
        ("auto* t = g.top; t = &g;", "top", {USE}),
        ("a.results[0]->span.begin = 4;", "begin", {MAKE}),
        ("a.results[0]->span.begin = 4;", "span", {MAKE}),
        ("a.results[0]->span.begin = 4;", "results", {USE}),
        ("Span mine; mine.begin = 4; Use(mine.end);", "begin", set()),
        ("Span mine; mine.begin = 4; Use(mine.end);", "end", set()),
        ("Span mine; mine.begin = 4; a.results[0]->span = mine;", "begin", {MAKE}),
        ("Span mine = a.results[0]->span; Use(mine.end);", "end", {USE}),
        ("Use(a.results[0]->Identity());", "alias", {TEST}),
        ("Use(a.results[0]->Identity());", "id", {USE}),
        ("g.Add(Opcode::OP_ADD);", "rank_", set()),
        ("g.Nodes();", "sorted_", {MAKE}),
        ("g.Nodes(false);", "sorted_", set()),
    ],
)
def test_fields(body, state, expected):
    helpers = "void Empty(std::vector<int>& list) { list.clear(); }"
    assert effects(work(body, helpers), state) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("a.Put(Keys::hot, 1);", {MAKE}),
        ("if (a.Has(Keys::hot)) {}", {TEST}),
        ("Use(a.Must(Keys::hot));", {USE}),
        ("a.Drop(Keys::hot);", {REMOVE}),
        ("b.Put(Keys::hot, a.Must(Keys::hot));", {USE, COPY}),
        ("b.Put(Keys::hot, a.Must(Keys::cold));", {MAKE}),
        ('a.Put("k_hot", 1); a.Has(Keys::hot);', {MAKE, TEST}),
        ("int hot = 1; Use(hot); a.Put(Keys::cold, hot);", set()),
    ],
)
def test_attributes(body, expected):
    assert effects(work(body), "hot") == expected


def test_attributes_may_all_be_numbers():
    ir = IR.replace("std::any>", "int64_t>").replace("extras_", "attributes_")
    assert effects(work("a.Put(Keys::hot, 1);", ir=ir), "hot") == {MAKE}


def test_printing_a_state_is_incidental():
    ir = IR.replace("void Kill()", "std::string Dump() const { return Text(rank_); } void Kill()")
    (access,) = work("Hash(a.Dump());", ir=ir).accesses
    assert (access.state, access.incidental) == ("Node::rank_", True)


def test_what_a_part_keeps_behind_a_pointer_is_no_state():
    ir = "struct Term { int kind; };" + IR.replace("int end;", "int end; Term* term;")
    assert effects(work("a.results[0]->span.term->kind = 1;", ir=ir), "kind") == set()


def test_a_tree_may_define_its_own_any():
    ir = "class Any {};" + IR.replace("std::any", "Any")
    assert effects(work("a.Put(Keys::hot, 1);", ir=ir), "hot") == {MAKE}


@pytest.mark.parametrize(
    ("body", "guarded"),
    [("a.Must(Keys::hot);", False), ("if (a.Has(Keys::hot)) { a.Must(Keys::hot); }", True)],
)
def test_an_attribute_that_is_tested_for_is_guarded(body, guarded):
    assert [a.guarded for a in work(body).accesses if a.kind == "attribute"] == [guarded]


TABLES = """
const std::map<int, Opcode> BY_KIND = {{0, Opcode::OP_LOAD}};
const std::map<Opcode, Opcode> LOWERED = {{Opcode::OP_PEEK, Opcode::OP_LOAD}};
const std::set<Opcode> CHEAP = {Opcode::OP_PEEK};
void Lower(Node& node) { node.Become(Opcode::OP_LOAD); }
bool IsPeek(Opcode code) { return code == Opcode::OP_PEEK; }
"""


@pytest.mark.parametrize(
    ("body", "opcode", "expected"),
    [
        ("g.Add(Opcode::OP_LOAD);", "OP_LOAD", {MAKE}),
        ("g.Add(x ? Opcode::OP_ADD : Opcode::OP_LOAD);", "OP_LOAD", {MAKE}),
        ("auto it = BY_KIND.find(0); g.Add(it->second);", "OP_LOAD", {MAKE}),
        ("a.Become(LOWERED.at(a.GetOpcode()));", "OP_LOAD", {MAKE}),
        ("a.Become(LOWERED.at(a.GetOpcode()));", "OP_PEEK", {TEST}),
        ("if (CHEAP.count(a.GetOpcode())) {}", "OP_PEEK", {TEST}),
        ("if (IsPeek(a.GetOpcode())) {}", "OP_PEEK", {TEST}),
        ("if (IsPeek(Opcode::OP_ADD)) {}", "OP_PEEK", set()),
        ("if (IsPeek(a.GetOpcode())) { a.Kill(); }", "OP_PEEK", {TEST, REMOVE}),
        ("if (IsPeek(a.GetOpcode())) { b.Kill(); }", "OP_PEEK", {TEST}),
        ("if (IsPeek(a.GetOpcode())) { return 0; } a.Kill();", "OP_PEEK", {TEST}),
        ("if (!IsPeek(a.GetOpcode())) { return 0; } a.Kill();", "OP_PEEK", {TEST, REMOVE}),
        ("switch (a.GetOpcode()) { case Opcode::OP_PEEK: Lower(a); }", "OP_PEEK", {TEST, REMOVE}),
        ('if (a.GetOpcodeName().find("ALLOC") != npos) a.Kill();', "OP_FAST_ALLOC", {TEST, REMOVE}),
        ('if (a.GetOpcodeName() == "PEEK") {}', "OP_PEEK", {TEST}),
    ],
)
def test_opcodes(body, opcode, expected):
    assert effects(work(body, TABLES), opcode) == expected


def test_options_are_members_or_keys():
    getter = "namespace config { bool GetFlag(const std::string& key, bool fallback); }"
    files = {"framework/src/interface/configs/config.h": getter}
    found = work('Use(g.paramConfigs_.width, config::GetFlag("fuse", false));', files=files)
    assert {a.state for a in found.accesses if a.kind == "config"} == {
        "ParamConfigs::width",
        "fuse",
    }


@pytest.mark.parametrize(
    "body",
    [
        "// a.Paint(1);",
        "/* a.Paint(1); */",
        "#if 0\na.Paint(1);\n#endif",
        "if (false) { a.Paint(1); }",
        "return 0; a.Paint(1);",
        'Use("a.Paint(1);");',
        '\nAPASS_LOG_INFO_F(Elements::Function, "colour; %d", a.Colour());',
        'ASSERT(x) << "colour " << a.Colour();',
    ],
)
def test_comments_dead_code_and_messages_touch_nothing(body):
    assert effects(work(body), "colour_") == set()


def test_an_access_keeps_its_place_and_chain():
    helpers = "void Inner(Node& n) {\n n.Paint(7);\n}\nvoid Outer(Node& n) { Inner(n); }"
    (access,) = work("Outer(a);", helpers).accesses
    assert access.source == Place(PASS_FILE, 2)
    assert [(call.function, call.source.line) for call in access.chain] == [
        ("Outer", 6),
        ("Inner", 4),
        ("Node::Paint", 2),
    ]


def test_a_value_copied_through_the_passes_own_record_is_still_a_copy():
    helpers = "struct Plan { int colour; };"
    found = work(
        "std::vector<Plan> p; p.push_back(Plan{a.Colour()}); b.Paint(p[0].colour);", helpers
    )
    assert COPY in effects(found, "colour_")
    assert MAKE not in effects(found, "colour_")


def test_what_a_general_routine_does_is_incidental():
    tidy = "void Tidy() { sorted_ = true; parts = 1; top = this; Add(Opcode::OP_ADD).Paint(1); }"
    ir = IR.replace("Graph* top;", f"Graph* top; {tidy}")
    bodies = {f"P{n}": "g.Tidy();" for n in range(5)} | {"Own": "g.Tidy(); g.parts = 2;"}
    passes = linked(bodies, ir=ir).passes
    incidental = {
        name: [a.incidental for a in passes[name].accesses if a.state == "Graph::parts"]
        for name in ("P0", "Own")
    }
    assert incidental == {"P0": [True], "Own": [False]}


def test_states_have_their_declaration_key_and_initial_value():
    states = linked({"Work": "a.Paint(1); a.Put(Keys::hot, 1);"}).states
    line = IR.split("\n").index("    int colour_{-1};") + 1
    assert (states["Node::colour_"].initial, states["Node::colour_"].source.line) == ("-1", line)
    assert states["Keys::hot"].key == "k_hot"


def test_emptying_a_field_of_a_part_removes_it():
    assert effects(work("a.results[0]->span.Mend();"), "holes") == {"write remove"}


def test_a_map_of_options_is_no_copy_of_the_attributes():
    scope = """struct Scope { std::map<std::string, std::any> values_;
        bool Has(const std::string& key) { return values_.count(key); } };"""
    files = {"framework/src/interface/configs/scope.h": scope}
    assert effects(work("Scope scope; scope.Has(Keys::hot);", files=files), "hot") == set()


def test_a_nested_field_knows_what_holds_it():
    ir = IR.replace("struct Span {", "struct Mark { int at; };\nstruct Span { Mark mark;")
    states = linked({"Work": "a.results[0]->span.mark.at = 1;"}, ir=ir).states
    assert states["Mark::at"].holders == ("Span::mark", "Value::span")
    assert states["Value::span"].holders == ()


def test_only_the_half_of_a_pair_that_is_taken_is_read():
    both = "std::pair<int, int> Both() const { return {colour_, rank_}; } void Kill()"
    found = work("Use(a.Both().second);", ir=IR.replace("void Kill()", both))
    assert (effects(found, "colour_"), effects(found, "rank_")) == (set(), {USE})


def test_a_copy_through_an_empty_object_is_a_copy():
    get = """Scalar Get(const std::string& key) const {
        Scalar found; found = std::any_cast<Scalar>(extras_.at(key)); return found; } void Kill()"""
    ir = "struct Scalar { Scalar() {} };" + IR.replace("void Kill()", get)
    assert effects(work("b.Put(Keys::hot, a.Get(Keys::hot));", ir=ir), "hot") == {COPIED, COPY}


def test_to_build_a_singleton_is_not_the_callers_doing():
    helpers = "Node& Spare() { static auto n = []() { return new Node(Opcode::OP_ADD); }(); }"
    assert effects(work("Spare();", helpers), "OP_ADD") == set()
    assert effects(work("static auto n = [&] { return g.parts; }();"), "parts") == {USE}


def test_a_virtual_method_that_nothing_overrides_is_an_accessor_like_any():
    ir = IR.replace("void Paint", "virtual void Paint")
    assert effects(work("a.Paint(1);", ir=ir), "colour_") == {MAKE}


def test_null_in_a_new_object_removes_nothing():
    ir = IR.replace("Graph* top;", "Graph(Graph* above) : top(above) {} Graph* top;")
    assert effects(work("std::make_shared<Graph>(nullptr);", ir=ir), "top") == set()


def test_to_ask_for_an_attributes_type_is_not_to_use_it():
    get = """void Get(const std::string& key, int& value) const { auto it = extras_.find(key);
        if (it->second.type() == Wanted()) value = std::any_cast<int>(it->second); } void Kill()"""
    body = "int v = 0; a.Get(Keys::hot, v); b.Put(Keys::hot, v);"
    assert effects(work(body, ir=IR.replace("void Kill()", get)), "hot") == {TEST, COPIED, COPY}
