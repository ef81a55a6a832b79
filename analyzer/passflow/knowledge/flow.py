"""The few names from which the state flow starts. The IR itself is learnt from the tree."""

from passflow.knowledge import declared
from passflow.knowledge.layout import INTERFACE, PUBLIC_HEADERS, SOURCES

# A pass's work starts here. The type of its first parameter is the root of the IR.
ENTRY_POINT = declared.PASS_ENTRY_POINT
# Each check, with the switch that turns it on if it needs one.
CHECKS = {
    "DefaultEnabledPreCheck": None,
    "PreCheck": "pre_check",
    "DefaultEnabledPostCheck": None,
    "PostCheck": "post_check",
}
SUCCESS, FAILURE = "SUCCESS", "FAILED"

OPCODE_ENUM = "Opcode"
# The name of OP_ADD is ADD, and in a tile graph TILE_ADD.
OPCODE_PREFIXES = ("OP_", "TILE_")
OPCODE_REGISTRAR = "RegisterInfo"
CASTS = ("AnyCast", "AnyCastRef")
# It stands for "none yet", and no operation is given it.
NO_OPCODE = f"{OPCODE_ENUM}::OP_UNKNOWN"
# An operation with this field set is about to be erased.
DELETED_FLAG = "isDeleted_"
# This joins an operation's input to its consumers, so that it goes with the dead code.
BYPASS = "UpdateOperandBeforeRemoveOp"
# A map from strings holds attributes if its values may have any type, or its name has this word.
ATTRIBUTE_WORD = "attr"
# The fields of these classes are options: for a function, and for one pass.
OPTIONS_CLASS = "ParamConfigs"
SWITCHES_CLASS = "PassConfigs"
# The functions in this folder that take a `key` read an option.
CONFIG_FOLDER = f"{INTERFACE}/configs"
OPTION_GETTER, KEY_PARAMETER, FALLBACK_WORD = "Get", "key", "default"

# Code that builds the graph before any pass runs.
FRONT_END_FOLDERS = (f"{INTERFACE}/operation", f"{INTERFACE}/tensor", f"{INTERFACE}/program")
# Code that reads the graph after the last pass: code generation, and the encoding for the device.
BACK_END_FOLDERS = (f"{SOURCES}/codegen", f"{SOURCES}/machine/host")
BACK_END_FILES = (f"{SOURCES}/machine/utils/dynamic/dev_encode.cpp",)
# Of these folders, only headers that the passes include, and their source files, are read.
IR_FOLDERS = (
    f"{INTERFACE}/function",
    f"{INTERFACE}/inner",
    CONFIG_FOLDER,
    f"{PUBLIC_HEADERS}/tilefwk",
)
INCLUDE_ROOTS = (SOURCES, PUBLIC_HEADERS)

# Functions that restore a saved graph originate nothing.
LOADER = r"Json|Deserial"
# Functions that print the graph read all of it, and need none of it.
PRINTER = r"^(Dump|Print|ToString)"
