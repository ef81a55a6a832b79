"""Where PyPTO repeats the names and the order of its passes outside the pass manager."""

from passflow.knowledge import layout

DOC_SUFFIXES = (".md", ".rst")
PYTHON_SUFFIXES = (".py", ".pyi")
SCRIPT_SUFFIXES = (*PYTHON_SUFFIXES, ".sh", ".json", ".yaml", ".yml", ".ini", ".cfg")
# C++ that may compare a pass's name with a string.
CODE_FOLDERS = (layout.PASSES, layout.INTERFACE)

# Tests make up passes and partial strategies on purpose. The rest is not the project's own text.
SKIPPED_FOLDERS = frozenset({"tests", "test", "third_party", "third_party_path", "site-packages"})
OUTPUT_FOLDERS = frozenset({"build", "build_out", "output", "dist"})
# Notes for coding agents are documentation, whatever their format.
NOTE_FOLDERS = (".agents/", "docs/")
# A record of the past rightly names passes that have gone.
HISTORY_FILES = r"(?i)change_?log|release[-_]?notes?"

# Options whose value is a list of passes, and calls whose second argument is one.
PASS_LIST_OPTIONS = ("pass_verify_pass_filter", "dump_pass_graph")
PASS_CALLS = ("set_pass_config", "get_pass_config", "get_pass_configs")
# C++ variables that hold a pass's name; the second group only in the base class of passes.
NAME_VARIABLES = ("identifier", "passIdentifier", "passName")
BASE_NAME_VARIABLES = ("name_",)
BASE_FOLDER = f"{layout.PASSES}/pass_interface/"

# What may stand where a pass's name does, without being one.
NOT_PASSES = r"(?i)all|none|[a-z]+_graph|(?:pass|your|my|some)?_?(?:pass|name|identifier|x+)_?\w?"

STRUCTURE = ("iOperand", "oOperand", "operations_", "opAttribute_", "tensor")
"""The fields that tie the graph together. To change one is to rewire, not to change a value."""

NODE_CLASSES = ("Operation", "LogicalTensor")
"""What a graph is made of."""
CREATION = r"\bnew\b|make_shared|make_unique|\bClone|\bCreate"
"""How a line that makes a tensor reads. It only decides whether to look closer."""
