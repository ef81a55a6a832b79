"""Following an object. In each case, the lines that end with `// !` break the invariant."""

import pytest

from passflow.errors import PassflowError
from passflow.model.invariant import Invariant
from tests.extract.flow.snippets import code_map

IR = """
enum class Opcode { OP_ADD, OP_LOAD };
struct Keys { static const std::string hot; static const std::string spare; };
const std::string Keys::hot = "k_hot";
const std::string Keys::spare = "k_spare";
struct Zone { int id; bool open; };
struct Store { int size; void Resize(int n) { size = n; } };
struct Value {
    Value(int n, std::vector<int> live = {}) : length(n), live_(live) {}
    void SetLive(std::vector<int> live) { live_ = live; }
    void Shift(int by) { start = by; }
    int length; int start;
    std::vector<int> live_;
    std::shared_ptr<Store> store;
};
struct Detail { int unused; };
struct Window : Detail { int at_; void Shift(int at) { at_ = at; } };
class Graph;
class Node {
public:
    Node(Opcode code, std::vector<std::shared_ptr<Value>> out) : code_(code), results(out)
    { Init(); }
    void Init() { Stamp(); a1 = a2 = a3 = a4 = a5 = Now(); }
    void Stamp() { b1 = b2 = b3 = b4 = b5 = Now(); }
    int a1, a2, a3, a4, a5, b1, b2, b3, b4, b5;
    void SetZone(const Zone& zone) { zone_ = zone; }
    void SetZoneId(int id) { zone_.id = id; }
    Zone GetZone() const { return zone_; }
    template <typename T> void Put(const std::string& key, T value) { extras_[key] = value; }
    void Drop(const std::string& key) { extras_.erase(key); }
    void Warm() { extras_[Keys::hot] = true; }
    Node& Twin(Graph& g) const;
    std::vector<std::shared_ptr<Value>> results;
    std::shared_ptr<Detail> detail;
    Node* next;
private:
    Opcode code_;
    Zone zone_;
    std::map<std::string, std::any> extras_;
};
class Graph {
public:
    Node& Add(Opcode code, std::vector<std::shared_ptr<Value>> out = {}) {
        nodes_.emplace_back(std::make_shared<Node>(code, out));
        nodes_.back()->SetZone(ConfiguredZone());
        return *nodes_.back();
    }
    std::vector<std::shared_ptr<Node>> nodes_;
};
Node& Node::Twin(Graph& g) const {
    Node& twin = g.Add(code_, results);
    twin.SetZone(zone_);
    twin.extras_ = extras_;
    return twin;
}
"""
ZONE = ("new Node", "SetZone")
LIVE = ("new Value", "SetLive")
SHIFT = ("Shift", "Resize")
HOT = ("new Node", "hot")
ADD = "g.Add(Opcode::OP_ADD)"
MAKE = f"Node& Make(Graph& g) {{\n return {ADD};"
ZONED = "SetZone(a.GetZone());"
INFER = """
Node& Build(Graph& g, std::vector<std::shared_ptr<Value>> out, bool infer) {
    Node& n = g.Add(Opcode::OP_ADD, out);
    if (infer) { for (auto& v : n.results) { v->SetLive(Guess()); } }
    return n;
}"""

CASES = {
    "the builder's default does not count": (ZONE, f"{ADD}; // !", ""),
    "nor that of the constructor's helper": (("new Node", "b1"), f"{ADD}; // !", ""),
    "set in place": (ZONE, f"auto& n = {ADD};\n n.{ZONED}", ""),
    "set on the same line": (ZONE, f"{ADD}.SetZone(Fresh());", ""),
    "set to a constant on the same line": (HOT, f"{ADD}.Put(Keys::hot, true);", ""),
    "a setter without arguments": (("new Node", "Warm"), f"{ADD}.Warm();\n {ADD}; // !", ""),
    "set on another object": (ZONE, f"auto& n = {ADD}; // !\n auto& m = {ADD};\n m.{ZONED}", ""),
    "set on a neighbour": (ZONE, f"auto& n = {ADD}; // !\n n.next->{ZONED}", ""),
    "a part is not the whole": (ZONE, f"auto& n = {ADD}; // !\n n.SetZoneId(1);", ""),
    "the whole holds the part": (("new Node", "SetZoneId"), f"auto& n = {ADD};\n n.{ZONED}", ""),
    "a clone": (ZONE, "a.Twin(g);", ""),
    "a clone's attributes": (HOT, "a.Twin(g);", ""),
    "another attribute": (HOT, f'auto& n = {ADD}; // !\n n.Put("other", 1);', ""),
    "a removal": (HOT, f"auto& n = {ADD}; // !\n n.Drop(Keys::hot);", ""),
    "a key that no code uses yet": (("new Node", "Keys::spare"), f"{ADD}; // !", ""),
    "in a helper": (ZONE, f"Fit({ADD}, a);", f"void Fit(Node& n, Node& a) {{ n.{ZONED} }}"),
    "the helper's other argument": (
        ZONE, f"Fit(a, {ADD}); // !", f"void Fit(Node& n, Node& a) {{ n.{ZONED} }}",
    ),
    "in a callback": (
        ZONE, f"With(g, [&](Node& n) {{\n n.{ZONED} }});",
        f"void With(Graph& g, std::function<void(Node&)> then) {{ then({ADD}); }}",
    ),
    "in every caller": (ZONE, f"Make(g).{ZONED}\n Make(g).{ZONED}", f"{MAKE} }}"),
    "in some callers": (ZONE, f"Make(g).{ZONED}\n Make(g); // !", f"{MAKE} }}"),
    "in no caller": (ZONE, "Make(g);\n Make(g);", f"{MAKE} // !\n }}"),
    "through an output": (
        ZONE, f"Node* n = nullptr;\n Out(g, n);\n n->{ZONED}",
        f"void Out(Graph& g, Node*& n) {{ n = &{ADD}; }}",
    ),
    "one of a helper's two": (
        ZONE, f"Two(g).{ZONED}", f"Node& Two(Graph& g) {{\n {ADD}; // !\n return {ADD}; }}",
    ),
    "through a list": (
        ZONE,
        f"std::vector<Node*> all;\n all.push_back(&{ADD});\n for (auto* n : all) {{ n->{ZONED} }}",
        "",
    ),
    "through a member": (ZONE, f"kept.push_back(&{ADD});\n Finish(a);", ""),
    "in a member that nothing takes": (ZONE, f"kept.push_back(&{ADD}); // !", ""),
    "recursion": (ZONE, f"Down({ADD}); // !", "void Down(Node& n) { Down(*n.next); Down(n); }"),
    "an argument of the constructor": (LIVE, "std::make_shared<Value>(1, Guess());", ""),
    "a temporary that is moved": (
        LIVE, "Value t(1);\n std::make_shared<Value>(std::move(t))->SetLive(Guess());", "",
    ),
    "an empty argument": (LIVE, "std::make_shared<Value>(1, std::vector<int>{}); // !", ""),
    "a default argument": (LIVE, "std::make_shared<Value>(1); // !", ""),
    "as an operand": (LIVE, "auto v = std::make_shared<Value>(1);\n Build(g, {v}, true);", INFER),
    "ruled out by an argument": (
        LIVE, "auto v = std::make_shared<Value>(1); // !\n Build(g, {v}, false);", INFER,
    ),
    "a factory's calls": (
        LIVE, "auto v = Fresh(); // !\n auto w = Fresh(); // !",
        "std::shared_ptr<Value> Fresh() { return std::make_shared<Value>(1); }",
    ),
    "a write": (SHIFT, "a.results[0]->Shift(1); // !", ""),
    "a write without the accessor": (SHIFT, "a.results[0]->start = 1; // !", ""),
    "on a held object": (SHIFT, "auto v = a.results[0];\n v->Shift(1);\n v->store->Resize(2);", ""),
    "on the next element": (
        SHIFT, "a.results[0]->Shift(1); // !\n a.results[1]->store->Resize(2);", "",
    ),
    "on the other branch": (
        SHIFT,
        "auto v = a.results[0];\n if (Coin()) {\n v->Shift(1); // !\n"
        "} else { v->store->Resize(2); }",
        "",
    ),
    "under a further test": (
        SHIFT, "auto v = a.results[0];\n v->Shift(1);\n if (Coin()) { v->store->Resize(2); }", "",
    ),
    "a write that the caller completes": (
        SHIFT,
        "Nudge(*a.results[0]);\n a.results[0]->store->Resize(2);\n Nudge(*b.results[0]); // !",
        "void Nudge(Value& v) { v.Shift(1); }",
    ),
    "a class that cannot have it": (SHIFT, "static_cast<Window*>(a.detail.get())->Shift(1);", ""),
}  # fmt: skip
MEMBERS = f"std::vector<Node*> kept; void Finish(Node& a) {{ for (auto* n : kept) n->{ZONED} }}"


def omissions(names, bodies, helpers="", passes=(), verify=True):
    invariant = Invariant(names[:1], names[1:], "why", passes)
    return code_map(bodies, helpers, IR, members=MEMBERS).omissions(invariant, verify)


@pytest.mark.parametrize(("names", "body", "helpers"), CASES.values(), ids=CASES)
def test_the_marked_lines_break_the_invariant(names, body, helpers):
    lines = f"{helpers}\n\n{body}".split("\n")
    marked = [number for number, line in enumerate(lines, 1) if line.endswith("// !")]
    assert [o.source.line for o in omissions(names, {"Work": body}, helpers)] == marked


def test_a_shared_builder_is_reported_at_the_calls_of_the_named_passes():
    bodies = {"One": "Make(g);", "Two": "Make(g);"}
    (found,) = omissions(ZONE, bodies, f"{MAKE} }}", passes=("Two",))
    assert (found.function, found.passes) == ("Two::RunOnFunction", ("Two",))
    assert found.origin.line == 2


def test_a_write_is_named_by_its_field():
    (found,) = omissions(SHIFT, {"Work": "a.results[0]->start = 1;"})
    assert (found.trigger, found.subject) == ("Shift", "Value::start")


@pytest.mark.parametrize(
    ("names", "said"),
    [
        (("new Nod", "SetZone"), "Did you mean 'Node'?"),
        (("new Node", "SetZoon"), "Did you mean 'SetZone'?"),
        (("Value::Shfit", "Resize"), "Did you mean 'Value::Shift'?"),
        (("new No", "SetZone"), "Choose from: Node."),
        (("Add", "SetZone"), 'Add creates an object. Write "new Node"'),
        (("Node::Twin", "SetZone"), 'Write "new Node"'),
        (("new OP_ADD", "SetZone"), "OP_ADD is an opcode"),
        (("new Node", "Opcode::OP_ADD"), "OP_ADD is an opcode"),
        (("new Node", "RunOnFunction"), "no accessor of the IR"),
        (("Node", "SetZone"), 'Write "new Node"'),
        (("new Node", "new Value"), "names a class"),
        (("new Node", "GetZone"), "'GetZone' writes no field"),
        (("new Store", "SetZone"), "no object of Store"),
    ],
)
def test_a_wrong_name_is_explained(names, said):
    with pytest.raises(PassflowError) as caught:
        omissions(names, {"Work": ""})
    assert said in str(caught.value)


def test_a_base_may_lack_the_accessor():
    assert len(omissions(("new Node", "SetLater"), {"Work": f"{ADD};"}, verify=False)) == 1
