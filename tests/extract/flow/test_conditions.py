"""When an effect happens: options, architectures, and tests of the graph."""

import pytest
from msgspec import structs

from passflow.extract.flow.link import link
from passflow.knowledge import layout
from passflow.model import Option, OptionTest, Place
from passflow.progress import silent
from passflow.source.cache import Cache
from tests.extract.flow.snippets import IR, PASS_FILE, code_map, linked, surveyed, work

EVERY = {"OLD", "NEW", "LITE"}
HELPERS = """
bool IsLite(NPUArch arch) { return arch == NPUArch::LITE; }
bool Skips() { if (!IsLite(Arch())) { return false; } return true; }
void Maybe(Node& n, bool on) { if (on) { n.Paint(1); } }
void By(Node& n, const std::string& how) { if (how == "slow") n.Paint(1); }
enum class Mode { OFF, AUTO, MANUAL };
struct Base { virtual void Go(Node& n) {} };
struct Loud : Base { void Go(Node& n) override { n.Paint(1); } };
const std::map<std::string, std::function<Base*()>> MAKERS = {
    {"fast", [] { return new Base(); }}, {"slow", [] { return new Loud(); }}};
"""
MEMBERS = """bool slice_ = true; Mode mode_ = Mode::MANUAL; std::map<int, int> plan_;
void Choose() { if (plan_.size() == 0) { mode_ = Mode::AUTO; return; } mode_ = Mode::MANUAL; }"""
SLICE = OptionTest("pass.slice", ("true",))
SLOW = OptionTest("pass.how", ('"slow"',))


def painted(body, **more):
    found = work(body, HELPERS, members=MEMBERS, **more)
    return next((a for a in found.accesses if a.state == "Node::colour_"), None)


@pytest.mark.parametrize(
    ("body", "chips"),
    [
        ("if (Arch() == NPUArch::NEW) a.Paint(1);", {"NEW"}),
        ("if (IsLite(Arch())) return 0; a.Paint(1);", {"OLD", "NEW"}),
        ("if (Skips()) { return 0; } a.Paint(1);", {"OLD", "NEW"}),
        ("for (auto& n : g.Nodes()) { if (Skips()) continue; n->Paint(1); }", {"OLD", "NEW"}),
        ("for (auto& n : g.Nodes()) { if (Skips()) break; } a.Paint(1);", EVERY),
        ("if (g.parts) { if (Skips()) return 0; } a.Paint(1);", EVERY),
        ("Skips() && (a.Paint(1), true);", {"LITE"}),
        ("Skips() ? Use() : a.Paint(1);", {"OLD", "NEW"}),
        ("bool is = Arch() == NPUArch::NEW; if (!is && g.parts) a.Paint(1);", {"OLD", "LITE"}),
        ("bool on = false; if (Skips() && g.parts) on = true; Maybe(a, on);", {"LITE"}),
        ("switch (Arch()) { case NPUArch::OLD: case NPUArch::NEW: a.Paint(1); }", {"OLD", "NEW"}),
        ("switch (Arch()) { case NPUArch::OLD: return 0; } a.Paint(1);", {"NEW", "LITE"}),
        ("bool on = false; for (auto n : g.Nodes()) { Maybe(a, on); on = true; }", EVERY),
        ("std::vector<int> none; Maybe(a, none.empty());", EVERY),
        ("bool ok = true; v.emplace_back([&] { ok = false; }); Maybe(a, !ok);", EVERY),
    ],
)  # fmt: skip
def test_architectures(body, chips):
    when = painted(body).when
    assert {arch for arch in EVERY if when.is_default(arch)} == chips
    assert set(when.never_on) == EVERY - chips


@pytest.mark.parametrize(
    ("body", "by_default", "needs"),
    [
        ("if (g.paramConfigs_.slice) a.Paint(1);", False, [SLICE]),
        ("if (!g.paramConfigs_.slice) a.Paint(1);", True, [OptionTest("pass.slice", ("false",))]),
        ("Maybe(a, g.paramConfigs_.slice);", False, [SLICE]),
        ("slice_ = g.paramConfigs_.slice; if (slice_) a.Paint(1);", False, [SLICE]),
        ("By(a, g.paramConfigs_.how);", False, [SLOW]),
        ("Base* made = MAKERS.find(g.paramConfigs_.how)->second(); made->Go(a);", False, [SLOW]),
        ("if (g.paramConfigs_.slice) By(a, g.paramConfigs_.how);", False, [SLOW, SLICE]),
        (
            "plan_ = g.paramConfigs_.plan; Choose(); if (mode_ == Mode::MANUAL) a.Paint(1);",
            False,
            [OptionTest("pass.plan", ("{}",), negated=True)],
        ),
        (
            "if (g.paramConfigs_.width < 0) a.Paint(1);",
            False,
            [OptionTest("pass.width", ("-1",), bound="at_most")],
        ),
        (
            "if (g.paramConfigs_.width != 0) a.Paint(1);",
            True,
            [OptionTest("pass.width", ("0",), True)],
        ),
        ("if (g.paramConfigs_.width < 0) return FAILED; a.Paint(1);", True, []),
    ],
)
def test_options(body, by_default, needs):
    when = painted(body).when
    assert (when.by_default, list(when.options)) == (by_default, needs)


def test_either_of_two_options_turns_it_on():
    when = painted('if (g.paramConfigs_.slice || g.paramConfigs_.how == "slow") a.Paint(1);').when
    assert (when.by_default, when.options, when.enabled_by) == (False, (), (SLOW, SLICE))


def test_an_override_stands_in_for_the_default():
    body = "if (g.paramConfigs_.slice) a.Paint(1);"
    assert painted(body, overrides={"pass.slice": "true"}).when.by_default


@pytest.mark.parametrize(("key", "by_default"), [("slice", False), ("absent", True)])
def test_the_files_default_beats_the_fallback(key, by_default):
    getter = "namespace config { bool GetFlag(const std::string& key, bool defaultValue); }"
    files = {f"{layout.INTERFACE}/configs/config.h": getter}
    body = f'if (config::GetFlag("{key}", true)) a.Paint(1);'
    assert painted(body, files=files).when.by_default == by_default


def test_a_private_switch_that_nothing_sets_is_off():
    members = "private: bool debug_ = false; public:"
    assert not work("if (debug_) a.Paint(1);", members=members).accesses


def test_a_braced_list_fills_its_record():
    helpers = "struct Job { bool on = false; }; void Never(Job& job) { job.on = false; }"
    body = (
        "std::vector<Job> jobs; jobs.push_back({true}); Never(jobs[0]); if (jobs[1].on) a.Paint(1);"
    )
    assert [access.state for access in work(body, helpers).accesses] == ["Node::colour_"]


def test_the_best_place_runs_by_default_and_the_others_are_kept():
    body = "if (g.paramConfigs_.slice) a.Paint(1);\nif (Skips()) a.Paint(2);\nelse a.Paint(3);"
    access = painted(body)
    lines = {arch: access.site_on(arch).source.line - access.source.line for arch in EVERY}
    assert (access.value, lines) == ("3", {"OLD": 0, "NEW": 0, "LITE": -1})
    assert [site.value for site in access.others] == ["2", "1"]


def told(term):
    return term.subject, term.own, term.state.split("::")[-1], term.relation, term.values


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "if (a.GetOpcode() != Opcode::OP_ADD) return 0; a.Paint(1);",
            [("a", True, "code_", "in", ("Opcode::OP_ADD",))],
        ),
        (
            "if (b.GetOpcode() == Opcode::OP_ADD || b.GetOpcode() == Opcode::OP_LOAD) return 0;"
            "a.Paint(1);",
            [("b", False, "code_", "not-in", ("Opcode::OP_ADD", "Opcode::OP_LOAD"))],
        ),
        (
            "bool low = a.results[0]->id == 3; if (low && !a.Has(Keys::hot)) a.Paint(1);",
            [("a.results[0]", True, "id", "in", ("3",)), ("a", True, "hot", "absent", ())],
        ),
        (
            "if (a.results[0]->id < 2) return 0; a.Paint(1);",
            [("a.results[0]", True, "id", ">=", ("2",))],
        ),
    ],
)
def test_terms(body, expected):
    found = [told(term) for term in painted(body).when.terms if term.kind != "code"]
    assert found == expected


def test_a_test_that_is_not_understood_is_quoted():
    (term,) = painted("if (!Suits(a)) return 0;\na.Paint(1);").when.terms
    assert (term.kind, term.code, term.holds) == ("code", "Suits(a)", True)


def test_only_what_every_caller_has_tested_is_a_condition():
    helpers = "void Do(Node& n) { n.Paint(1); }"
    body = """if (a.GetOpcode() == Opcode::OP_ADD && a.Has(Keys::hot)) Do(a);
        if (b.GetOpcode() == Opcode::OP_LOAD) Do(b);"""
    (access,) = [a for a in work(body, helpers).accesses if a.state == "Node::colour_"]
    assert [term.values for term in access.when.terms] == [("Opcode::OP_ADD", "Opcode::OP_LOAD")]


@pytest.mark.parametrize(
    ("body", "created", "overwrites"),
    [
        ("for (auto& n : g.Nodes()) n->Paint(1);", False, True),
        ("for (auto& n : g.Nodes()) if (g.parts) n->Paint(1);", False, False),
        ("g.Add(Opcode::OP_ADD).Paint(1);", True, False),
        ("Maybe(g.Add(Opcode::OP_ADD), true);", True, False),
        ("Maybe(g.Add(Opcode::OP_ADD), true); Maybe(a, g.parts);", False, False),
    ],
)
def test_objects(body, created, overwrites):
    access = painted(body)
    assert (access.created, access.overwrites) == (created, overwrites)


def test_what_a_builder_has_just_put_at_the_back_is_new():
    ir = IR.replace(
        "return *nodes_.emplace_back(std::make_shared<Node>(code));",
        "nodes_.push_back(std::make_shared<Node>(code)); return *nodes_.back();",
    )
    assert painted("g.Add(Opcode::OP_ADD).Paint(1);", ir=ir).created


def test_branches_say_what_each_value_selects():
    helpers = "void Fast(Node& n) { n.Paint(1); }"
    body = 'if (g.paramConfigs_.how == "fast") {\nFast(a);\nreturn 0;\n} else {\nreturn FAILED;\n}'
    found = linked({"Work": body}, helpers).passes["Work"].branches
    assert [
        (b.when.by_default, [c.function for c in b.calls], b.ends, b.writes) for b in found
    ] == [
        (True, ["Fast"], "returns", ("Node::colour_",)),
        (False, [], "refuses", ()),
    ]


def test_which_passes_run_a_line():
    helpers = 'void Shared(bool on) {\nif (!on) {\nreturn;\n}\nLOGI("on");\n}'
    bodies = {
        "Always": "Shared(true);",
        "Never": "Shared(false);",
        "Asked": "Shared(g.paramConfigs_.slice);",
    }
    (found,) = code_map(bodies, helpers).reached([Place(PASS_FILE, 5)])
    assert {each.name: each.when.by_default for each in found} == {"Always": True, "Asked": False}


@pytest.mark.parametrize(
    ("helpers", "body", "quoted"),
    [
        (
            "",
            "if (dynamic_cast<Graph*>(g.top) == nullptr) a.Paint(1);",
            "dynamic_cast<Graph*>(g.top) == nullptr",
        ),
        (
            "bool Any(Graph& g) { for (auto& n : g.Nodes()) { "
            "if (n->GetOpcode() == Opcode::OP_ADD) return true; } return false; }",
            "if (Any(g)) a.Paint(1);",
            "Any(g)",
        ),
    ],
)
def test_a_test_that_says_nothing_certain_of_one_object_is_quoted(helpers, body, quoted):
    (access,) = [a for a in work(body, helpers).accesses if a.state == "Node::colour_"]
    assert [(term.kind, term.code) for term in access.when.terms] == [("code", quoted)]


def test_a_recursion_keeps_only_the_tests_that_hold_for_every_round():
    helpers = "void Walk(Node& n) { n.Paint(1); Walk(Next(n)); }"
    found = work("if (a.GetOpcode() == Opcode::OP_ADD) Walk(a);", helpers)
    (access,) = [a for a in found.accesses if a.state == "Node::colour_"]
    assert not any(term.own for term in access.when.terms)


def test_an_empty_default_decides():
    helpers = (
        "void Some(Node& n, const std::vector<int>& only = {}) { if (!only.empty()) n.Paint(1); }"
    )
    assert not work("Some(a);", helpers).accesses


def test_a_branch_says_that_the_chip_alone_does_not_select_it():
    body = "if (Arch() == NPUArch::NEW && Step() != SUCCESS) {\nreturn FAILED;\n}"
    (branch,) = work(body).branches
    assert (branch.ends, branch.when.off_on, branch.when.more) == ("refuses", ("OLD", "LITE"), 1)


@pytest.mark.parametrize(("forced", "needed"), [("", 1), ("own.dumpAll = true;", 0)])
def test_a_switch_that_the_pass_manager_may_set_is_not_necessary(forced, needed):
    files = {
        f"{layout.INTERFACE}/configs/switches.h": "struct PassConfigs { bool dumpAll; };",
        layout.PASS_MANAGER: f"void Run(PassConfigs own) {{ if (Debugging()) {{ {forced} }} }}",
    }
    body = "if (switches_.dumpAll) a.Paint(1);"
    survey = surveyed({"Work": body}, files=files, members="PassConfigs switches_;")
    survey.model = structs.replace(survey.model, pass_defaults={"dump_all": False})
    options = {"pass.dump_all": Option("pass.dump_all", "false", Place("config.json", 1))}
    (access,) = link(survey, options, {}, Cache(), silent).model().passes["Work"].accesses
    when = access.when
    assert (when.by_default, len(when.enabled_by), len(when.options)) == (False, 1, needed)


def test_a_list_that_only_an_option_fills_is_empty_by_default():
    body = "if (g.paramConfigs_.slice) watchers_.push_back(&a); if (!watchers_.empty()) a.Paint(1);"
    found = work(body, members="std::vector<Node*> watchers_;")
    (write,) = (access for access in found.accesses if access.mode == "write")
    assert [test.option for test in write.when.enabled_by] == ["pass.slice"]
