"""From a few lines of C++ to the accesses of a pass."""

from passflow.cpp.declarations import read_file
from passflow.cpp.effects.summaries import Summaries
from passflow.extract.flow.code_map import LinkedCode
from passflow.extract.flow.link import link
from passflow.extract.flow.survey import Survey, link_program
from passflow.knowledge import layout
from passflow.model import Model, Option, Pass, Place
from passflow.progress import silent
from passflow.source.cache import Cache

IR_FILE = f"{layout.INTERFACE}/function/ir.h"
PASS_FILE = f"{layout.PASSES}/work.cpp"

IR = """
enum class Opcode { OP_ADD, OP_LOAD, OP_PEEK, OP_FAST_ALLOC, OP_SLOW_ALLOC };
struct Keys { static const std::string hot; static const std::string cold; };
const std::string PREFIX = "k_";
const std::string Keys::hot = PREFIX + "hot";
const std::string Keys::cold = "cold";
struct Span { int begin; int end; std::set<int> holes; void Mend() { holes.clear(); } };
struct ParamConfigs { int width; bool slice; std::string how; std::map<int, int> plan; };
enum Status { SUCCESS, FAILED };
enum class NPUArch { OLD, NEW, LITE };
struct Chip { NPUArch arch_; };
inline NPUArch Arch() { static Chip chip; return chip.arch_; }
struct Value {
    Span span;
    int alias = -1;
    int id;
    int Identity() const { return alias != -1 ? alias : id; }
};
class Node {
public:
    Node(Opcode code) : code_(code), rank_(0) {}
    int Colour() const { return colour_; }
    void Paint(int colour) { colour_ = colour; }
    std::vector<int>& GetNotes() { return notes_; }
    Opcode GetOpcode() const { return code_; }
    std::string GetOpcodeName() const { return Spell(code_); }
    void Become(Opcode code) { code_ = code; }
    void Kill() { isDeleted_ = true; }
    template <typename T> void Put(const std::string& key, T value) { extras_[key] = value; }
    bool Has(const std::string& key) const { return extras_.count(key) > 0; }
    void Drop(const std::string& key) { extras_.erase(key); }
    int Must(const std::string& key) const {
        ASSERT(Has(key));
        return std::any_cast<int>(extras_.at(key)); }
    std::vector<std::shared_ptr<Value>> results;
private:
    Opcode code_;
    int colour_{-1};
    int rank_;
    bool isDeleted_{false};
    std::vector<int> notes_;
    std::map<std::string, std::any> extras_;
};
class Graph {
public:
    Node& Add(Opcode code) { return *nodes_.emplace_back(std::make_shared<Node>(code)); }
    std::vector<std::shared_ptr<Node>>& Nodes(bool sort = true) {
        if (sort) { Sort(); }
        return nodes_;
    }
    void Sort() { sorted_ = true; }
    Graph* top;
    int parts;
    ParamConfigs paramConfigs_;
private:
    bool sorted_;
    std::vector<std::shared_ptr<Node>> nodes_;
};
"""


OPTIONS = {
    f"pass.{member}": Option(f"pass.{member}", default, Place("config.json", 1), member)
    for member, default in {"width": "4", "slice": "false", "how": '"fast"', "plan": "{}"}.items()
}


def surveyed(bodies, helpers="", ir=IR, files=None, members=""):
    """Passes {name: body}. A body sees the graph `g` and its nodes `a` and `b`."""
    start = "Node& a = Any(); Node& b = Any();"
    classes = "".join(
        f"struct {name} : Pass {{ {members} int RunOnFunction(Graph& g) {{ "
        f"{start}\n{body}\n}} }};\n"
        for name, body in bodies.items()
    )
    texts = {IR_FILE: ir, PASS_FILE: f"{helpers}\n{classes}", **(files or {})}
    passes = {name: Pass(True, Place(PASS_FILE, 1), class_name=name) for name in bodies}
    model = Model({}, passes, "", arches=("OLD", "NEW", "LITE"))
    program = link_program(model, {path: read_file(text) for path, text in texts.items()})
    return Survey(model, Summaries(program, {}, set(), set()), silent)


def linked(*code, overrides=None, **more):
    return link(surveyed(*code, **more), OPTIONS, overrides or {}, Cache(), silent).model()


def code_map(*code, **more):
    return LinkedCode(surveyed(*code, **more), OPTIONS, {})


def work(body, helpers="", **options):
    return linked({"Work": body}, helpers, **options).passes["Work"]


def effects(found, state):
    """What a pass does to the state with this unqualified name, such as {"read use"}."""
    return {f"{a.mode} {a.effect}" for a in found.accesses if a.state.split("::")[-1] == state}
