"""A tiny tree with the passes Alpha, Beta, Gamma and Delta, whose parts a test can swap."""

import json

from passflow.extract.declared import read_declared
from passflow.knowledge import layout
from passflow.source.cache import Cache
from passflow.source.folder import FolderTree
from tests.helpers import write

NAMES = ("Alpha", "Beta", "Gamma", "Delta")
TILE = f"{layout.PASSES}/tile_graph_pass"
MANAGER_FOLDER = f"{layout.PASSES}/pass_mgr"

# Lets a test write A for PassName::ALPHA, and so on.
SHORT = {name[0]: f"PassName::{name.upper()}" for name in NAMES}

ENUM = "enum class PassName {\n ALPHA,\n BETA,\n GAMMA,\n DELTA,\n NOT_DEFINED\n};\n"
SWITCH = (
    "inline const char* Spell(PassName id)\n{\n switch (id) {\n"
    + "".join(f'  case PassName::{name.upper()}: return "{name}";\n' for name in NAMES)
    + '  default: return "None";\n }\n}\n'
)
WRAP = """
List Wrap(const std::vector<PassName>& ids)
{
    List out;
    for (auto id : ids) {
        out.emplace_back(Spell(id), id);
    }
    return out;
}
"""
REGISTER = " ".join(f"REG_PASS({name});" for name in NAMES)
CONFIG = {"global": {"host": {"strategy": "Main"}}}


def spelled(code):
    for short, full in SHORT.items():
        code = code.replace(f"${short}", full)
    return code


def in_namespace(code, *includes):
    heading = "".join(f'#include "{name}"\n' for name in includes)
    return spelled(f"{heading}namespace toy {{\n{code}\n}}\n")


def pass_class(name, constructor=None, head=None):
    constructor = f'{name}() : Pass("{name}") {{}}' if constructor is None else constructor
    head = head or f"class {name} : public Pass"
    return f"{head} {{\npublic:\n {constructor}\n int RunOnFunction() override;\n}};\n"


def files(
    body='RegisterStrategy("Main", Wrap({$A, $B, $G}));',
    helpers="",
    register=REGISTER,
    rules="needs_[$B] = {$A};",
    rule_helpers="",
    naming=SWITCH,
    config=CONFIG,
    includes=(),
    more=(),
):
    headers = (f"passes/tile_graph_pass/{name.lower()}.h" for name in NAMES)
    manager = (
        f"using List = std::vector<Manager::Item>;{WRAP}{helpers}\n"
        f"void Enrol()\n{{\n{register}\n}}\n"
        f"void Manager::Plan()\n{{\n{body}\n}}\n"
        "Manager::Manager()\n{\n Enrol();\n Plan();\n}"
    )
    return {
        layout.PASS_MANAGER: in_namespace(manager, "pass_manager.h", *headers, *includes),
        f"{MANAGER_FOLDER}/pass_manager.h": in_namespace(
            "class Manager {\npublic:\n struct Item { std::string label; PassName id; };\n"
            " Manager();\n void Plan();\n};",
            "passes/pass_interface/pass_type.h",
        ),
        layout.PASS_DEPENDENCY: in_namespace(
            f"{rule_helpers}\nRules::Rules()\n{{\n{rules}\n}}", "pass_dependency.h"
        ),
        f"{MANAGER_FOLDER}/pass_dependency.h": in_namespace(
            "using Table = std::map<PassName, std::vector<PassName>>;\n"
            "class Rules {\n Rules();\n Table needs_;\n Table runs_;\n};",
            "passes/pass_interface/pass_type.h",
        ),
        layout.PASS_TYPE: in_namespace(ENUM + naming),
        layout.PASS_BASE: in_namespace(
            "class Pass {\npublic:\n Pass(std::string);\n virtual int RunOnFunction() = 0;\n};",
            "tilefwk/platform.h",
        ),
        layout.PLATFORM: in_namespace("enum class NPUArch { DAV_1 = 1, DAV_2, DAV_UNKNOWN };"),
        layout.CONFIG: config if isinstance(config, str) else json.dumps(config, indent=1),
        **{f"{TILE}/{name.lower()}.h": header(pass_class(name)) for name in NAMES},
        **dict(more),
    }


def header(code):
    return in_namespace(code, "passes/pass_interface/pass.h")


def read(root, **parts):
    return read_declared(FolderTree(write(root, files(**parts))), Cache())


def order(model, strategy="Main"):
    """The initials of a strategy's passes, each with its condition: "A B[flag] G"."""
    entries = model.strategies[strategy].entries
    return " ".join(e.name[0] + (f"[{e.condition}]" if e.condition else "") for e in entries)


def unresolved(model):
    return [*model.unresolved, *(u for s in model.strategies.values() for u in s.unresolved)]


def line_at(root, place):
    return (root / place.file).read_text("utf-8").split("\n")[place.line - 1]


def main(argument):
    return f'RegisterStrategy("Main", {argument});'


def built(code):
    """A body that fills `ids` and registers it."""
    return f"std::vector<PassName> ids;\n{code}\n{main('Wrap(ids)')}"


ARRAY = "constexpr PassName kIds[] = {$A, $B, $G};"
VECTOR = "const std::vector<PassName> kIds = {$A, $B, $G};"
