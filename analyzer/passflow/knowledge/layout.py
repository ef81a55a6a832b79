"""Where things lie in a PyPTO checkout, from its root."""

SOURCES = "framework/src"
SITE_MANIFEST = ".passflow-site"
"""Marks a folder that `passflow site` wrote. Its pages are no evidence about the tree."""

PASSES = "framework/src/passes"
INTERFACE = "framework/src/interface"
PUBLIC_HEADERS = "framework/include"

PASS_MANAGER = f"{PASSES}/pass_mgr/pass_manager.cpp"
PASS_DEPENDENCY = f"{PASSES}/pass_mgr/pass_dependency.cpp"
PASS_TYPE = f"{PASSES}/pass_interface/pass_type.h"
PASS_BASE = f"{PASSES}/pass_interface/pass.h"
PLATFORM = f"{PUBLIC_HEADERS}/tilefwk/platform.h"
CONFIG = f"{INTERFACE}/configs/tile_fwk_config.json"
CONFIG_SCHEMA = f"{INTERFACE}/configs/tile_fwk_config_schema.json"

# The folder under PASSES that holds each stage's passes.
STAGE_FOLDERS = {
    "tensor_graph_pass": "tensor_graph",
    "tile_graph_pass": "tile_graph",
    "block_graph_pass": "block_graph",
}

# Strategies that run around the configured one.
STRATEGIES_BEFORE = ("FunctionUnroll",)
STRATEGIES_AFTER = ("ExecuteGraph",)

# Values of `compile_stage`. 0 compiles everything.
LAST_STAGE_BEFORE_EXECUTE = 3
LAST_COMPILE_STAGE = 5

CPP_HEADERS = (".h", ".hpp")
CPP_SUFFIXES = (*CPP_HEADERS, ".cpp", ".cc", ".tpp")

# A file that marks hw-native-sys/pypto, an unrelated code base with the same name.
NAMESAKE_MARKER = "python/pypto/ir/pass_manager.py"
