"""Where PyPTO keeps its options, and how C++ and Python get at them."""

from passflow.knowledge.layout import CONFIG, INTERFACE

# Early trees keep the options of passes in a second file.
FILES = (CONFIG, f"{INTERFACE}/configs/tile_fwk_config_ng.json")
# Sections that hold switches for single entries of a strategy, not options.
OVERRIDE_SECTIONS = ("pass_strategies", "strategies")
# Sections whose options are meant for passes.
PASS_SECTIONS = ("pass", "operation", "pass_global_configs")
GLOBAL_SECTION = "global"

# Its getters name a section by a braced path, and read the file rather than what Python has set.
FILE_GETTERS = f"{INTERFACE}/configs/config_manager.h"
KEY_HEADERS = (
    f"{INTERFACE}/configs/config_manager_ng.h",
    FILE_GETTERS,
    f"{INTERFACE}/inner/config.h",
)
# A function that reads an option. Its name gives the section, or else its key does.
GETTER = r"Get(\w*?)(?:Config(?:AllType)?|Option)"

# Each function keeps a copy of the options that were in force where it was recorded.
STRUCT = "ParamConfigs"
LOADER = f"{INTERFACE}/program/program.cpp"
# The front end stores some options in each operation that it creates.
OPERATION_BUILDERS = (f"{INTERFACE}/function/function.cpp", f"{INTERFACE}/operation/operation.cpp")
OPERATION_HEADER = f"{INTERFACE}/operation/operation.h"

# The files with setters, and the module through which users call those.
PYTHON_MODULES = {
    "python/pypto/config.py": "pypto",
    "python/pypto/pass_config.py": "pypto",
    "python/pypto/experimental.py": "pypto.experimental",
    "python/pypto/experimental/operation.py": "pypto.experimental",
    "python/pypto/experimental/runtime.py": "pypto.experimental",
}
# Has a parameter for each option that it sets.
SECTION_SETTER = r"set_(\w+)_options"
SETTER_SECTIONS = {"print": "global.tensor_print"}
# Has a parameter for each section, which takes a dictionary.
SCOPE_SETTER = "set_options"
SECTION_PARAMETER = r"(\w+)_options"
# Takes a dotted key within the global section.
GLOBAL_SETTER = "set_global_config"
GLOBAL_GETTER = "get_global_config"
GLOBAL_READER = "python/pypto/frontend/parser/entry.py"
# Takes an enumerator that is named after the key's C++ constant.
PASS_DEFAULT_SETTER = "set_pass_default_config"
PASS_DEFAULT_SECTION = "global.pass.default_pass_configs"
