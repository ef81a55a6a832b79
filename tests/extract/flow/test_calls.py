"""Which function a call reaches."""

import pytest

from passflow.knowledge import layout
from passflow.wording import word
from tests.extract.flow.snippets import IR, effects, linked, work

PAINTS = {"write originate"}
TOOLS = """
struct Painter { void Run(Node& n) { n.Paint(1); } };
struct Idler { void Run(Node& n) {} };
struct Child : Painter {};
using Alias = Painter;
struct Holder { std::map<int, std::unique_ptr<Painter>> tools; Idler idler; Unread unread; };
struct Dauber { void Daub(Node& n) { n.Paint(1); } };
template <typename T> void Generic(T& n) { n.Paint(1); }
void Touch(Node& n) { n.Paint(1); }
void Touch(Graph& g) {}
namespace quiet { void Touch(Node& n) {} }
template <typename F> void Each(F action) { action(); }
struct Base { virtual void Step(Node& n) = 0; void Go(Node& n) { Step(n); } };
struct Loud : Base { void Step(Node& n) override { n.Paint(1); } };
struct Mute : Base { void Step(Node& n) override {} };
const std::map<int, std::function<void(Node&)>> TABLE = {{1, [](Node& n) { n.Paint(1); }}};
void Ping(Node& n);
void Pong(Node& n) { n.Paint(1); Ping(n); }
void Ping(Node& n) { Pong(n); }
void Fill(std::vector<int>& notes) { notes.push_back(1); }
void Look(std::vector<int> notes) { notes.push_back(1); }
"""


@pytest.mark.parametrize(
    ("body", "paints"),
    [
        ("Painter tool; tool.Run(a);", True),
        ("Idler tool; tool.Run(a);", False),
        ("Child tool; tool.Run(a);", True),
        ("Alias().Run(a);", True),
        ("auto tool = std::make_shared<Painter>(); tool->Run(a);", True),
        ("Holder h; for (auto& [id, tool] : h.tools) { tool->Run(a); }", True),
        ("Holder h; h.tools.find(1)->second->Run(a);", True),
        ("Holder h; h.idler.Run(a);", False),
        ("Touch(a);", True),
        ("Touch(g);", False),
        ("quiet::Touch(a);", False),
        ("auto f = [&](auto& n) { n.Paint(1); }; f(a);", True),
        ("Each([&] { a.Paint(1); });", True),
        ("std::thread worker(&Painter::Run, tool, std::ref(a));", True),
        ("Loud tool; tool.Go(a);", True),
        ("Mute tool; tool.Go(a);", False),
        ("TABLE.at(1)(a);", True),
        ("Ping(a);", True),
        ("Generic(a);", True),
        ("Holder h; h.unread.Daub(a);", False),
    ],
)
def test_calls_follow_types(body, paints):
    assert effects(work(body, TOOLS), "colour_") == (PAINTS if paints else set())


def test_a_reference_parameter_writes_through_and_a_copy_does_not():
    assert effects(work("Fill(a.GetNotes());", TOOLS), "notes_") == PAINTS
    assert effects(work("Look(a.GetNotes());", TOOLS), "notes_") == {"read use"}


def test_a_helper_in_another_file_is_followed_but_not_its_private_namesake():
    files = {
        f"{layout.PASSES}/a.cpp": "namespace { void Help(Node& n) { n.Kill(); } }",
        f"{layout.PASSES}/b.cpp": "void Help(Node& n) { n.Paint(1); }",
    }
    found = work("Help(a);", files=files)
    assert [access.state for access in found.accesses] == ["Node::colour_"]
    assert f"{layout.PASSES}/b.cpp" in found.files
    assert f"{layout.PASSES}/a.cpp" not in found.files


def test_a_class_that_declares_operators_by_macro_is_still_read():
    helpers = (
        "struct Tool {\nDEFINE_OP(Add, +)\nDEFINE_OP(Not, !)\nvoid Run(Node& n) { n.Paint(1); }\n};"
    )
    found = work("Tool t; t.Run(a);", helpers)
    assert (effects(found, "colour_"), found.unresolved) == (PAINTS, ())


@pytest.mark.parametrize(
    ("helpers", "body", "what"),
    [
        ("void Elsewhere(Node& n);", "Elsewhere(a);", "Elsewhere, whose body was not read"),
        ("struct T { void Paint(int); };", "Foreign().Paint(1);", "Paint, on an object of unknown"),
        ("std::map<int, std::function<void(Node&)>> hooks;", "hooks[1](a);", "from a table"),
        ("#define PAINT(n) n.Paint(1)\n", "PAINT(Pick(a));", "the macro PAINT"),
    ],
)
def test_a_call_that_cannot_be_followed_is_reported(helpers, body, what):
    found = work(body, helpers)
    assert [what in word(item.what, "en") for item in found.unresolved] == [True]
    assert effects(found, "colour_") == set()


def test_a_long_chain_of_calls_ends():
    chain = "void F0(Node& n) { n.Paint(1); }\n" + "".join(
        f"void F{n}(Node& n) {{ F{n - 1}(n); }}\n" for n in range(1, 600)
    )
    (access,) = work("F599(a);", chain).accesses
    assert len(access.chain) == 601


def test_steps_and_embedded_work():
    helpers = """
    void One(Node& n) { n.Paint(1); }
    void Two(Node& n) { n.Kill(); }
    void Clean(Node& n) { One(n); Two(n); }
    void Merge(Graph& g) { g.Sort(); }
    """
    passes = linked({"Small": "Clean(a);", "Large": "Merge(g);\nClean(a);"}, helpers).passes
    assert [step.function for step in passes["Small"].steps] == ["Clean", "One", "Two"]
    assert [(e.of, e.call.function) for e in passes["Large"].embeds] == [("Small", "Clean")]
    assert passes["Small"].embeds == ()


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("Order(a, How::QUICK);", {"notes_"}),
        ("Order(a);", {"colour_"}),
        ("Order(a, How::BOTH);", {"colour_", "isDeleted_"}),
        ("Relay(a, How::QUICK);", {"notes_"}),
        ("Order(a, g.parts ? How::FULL : How::QUICK);", {"colour_", "notes_"}),
    ],
)
def test_a_constant_mode_selects_its_case(call, expected):
    helpers = """
        enum class How { FULL, QUICK, BOTH };
        void Order(Node& n, How how = How::FULL);
        void Order(Node& n, How how) {
            switch (how) {
                case How::BOTH: n.Kill();
                case How::FULL: { n.Paint(1); break; }
                case How::QUICK: n.GetNotes().clear(); break;
            }
        }
        void Relay(Node& n, How how = How::FULL) { Order(n, how); }"""
    found = work(call, helpers)
    assert {a.state.split("::")[-1] for a in found.accesses if a.mode == "write"} == expected


@pytest.mark.parametrize(("tool", "paints"), [("Painter", True), ("Idler", False)])
@pytest.mark.parametrize("name", ["Any", "Unrelated"])
def test_a_template_calls_the_method_of_the_class_that_it_is_given(tool, paints, name):
    helpers = f"""{TOOLS} class Unrelated {{}};
        template <typename {name}> void Drive({name}& tool, Node& n) {{
            while (n.Colour() < 3) {{ tool.Run(n); }}
        }}"""
    found = work(f"{tool} tool; Drive(tool, a);", helpers)
    assert (effects(found, "colour_") >= PAINTS, found.unresolved) == (paints, ())


def test_a_passes_own_method_on_an_unknown_object_is_unresolved():
    (gap,) = work("auto tool = Foreign(); tool.Run(a);", TOOLS).unresolved
    assert word(gap.what, "en") == "call of Run, on an object of unknown class"


def test_a_clone_is_not_taken_for_that_of_every_class():
    kinds = """struct Extra { virtual void Twin() {} };
        struct Wide : Extra { int wide; void Twin() override { wide = 1; } };"""
    ir = kinds + IR.replace("int parts;", "int parts; Extra* extra;")
    assert effects(work("g.extra->Twin();", ir=ir), "wide") == set()


@pytest.mark.parametrize(
    ("given", "painted"),
    [("3", False), ("g.parts - 1", False), ("a.results.size()", False), ("true", True),
     ("g.parts > 1", True), ("flag", True)],
)  # fmt: skip
def test_a_bool_and_a_number_select_their_own_overloads(given, painted):
    helpers = "void Set(Node& n, bool on) { n.Paint(1); } void Set(Node& n, int64_t to) {}"
    found = work(f"bool flag = Any(); Set(a, {given});", helpers)
    assert bool(effects(found, "colour_")) == painted
