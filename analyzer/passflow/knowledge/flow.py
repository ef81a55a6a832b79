"""The few names from which the state flow starts. The IR itself is learnt from the tree."""

from passflow.knowledge import declared
from passflow.knowledge.layout import INTERFACE, PUBLIC_HEADERS, SOURCES

# A pass's work starts here. The type of its first parameter is the root of the IR.
ENTRY_POINT = declared.PASS_ENTRY_POINT
CHECKS = ("DefaultEnabledPreCheck", "PreCheck", "DefaultEnabledPostCheck", "PostCheck")

OPCODE_ENUM = "Opcode"
# An operation with this field set is about to be erased.
DELETED_FLAG = "isDeleted_"
# A map from strings holds attributes if its values may have any type, or its name has this word.
ATTRIBUTE_WORD = "attr"
# The fields of this class are options.
OPTIONS_CLASS = "ParamConfigs"
# The functions in this folder that take a `key` read an option.
CONFIG_FOLDER = f"{INTERFACE}/configs"

# Outside the passes folder, only headers in these folders, and their source files, are read.
IR_FOLDERS = (
    f"{INTERFACE}/function",
    f"{INTERFACE}/operation",
    f"{INTERFACE}/tensor",
    f"{INTERFACE}/program",
    f"{INTERFACE}/inner",
    CONFIG_FOLDER,
    f"{PUBLIC_HEADERS}/tilefwk",
)
# Code that builds the graph before any pass runs.
FRONT_END_FOLDERS = (f"{INTERFACE}/operation", f"{INTERFACE}/tensor", f"{INTERFACE}/program")
INCLUDE_ROOTS = (SOURCES, PUBLIC_HEADERS)

# What these macros are given only goes to the log, so it is not something that a pass needs.
LOG_MACRO = r"[A-Z_]*LOG(?:[DIWE]|_[A-Z_]+)"
# The same goes for the message that is streamed into these.
ASSERTION = ("ASSERT", "CHECK")
# Functions that restore a saved graph originate nothing.
LOADER = r"Json|Deserial"
# Functions that print the graph read all of it, and need none of it.
PRINTER = r"^(Dump|Print|ToString)"
# Files in the front end's folders that only hold the IR's own classes.
IR_OWN_FILES = r"/(operation\.|attr|opcode|logical_tensor|raw_tensor|symbolic|op_infer_shape)"
