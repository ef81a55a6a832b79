"""What the IR's conventions mean for the order of passes."""

import re

UNSET = re.compile(r"nullptr|-1|(\w+::)*\w*(UNKNOWN|INVALID|UNSPECIFIED|UNDEFINED|NOT_)\w*")
"""The initial values that say "nobody has decided this yet", rather than giving a default."""

EMPTY = "{}"
"""The value that is written where a container is given no elements."""

PRE_CHECKS = ("PreCheck", "DefaultEnabledPreCheck")

OPCODE_FIELD = "Operation::opcode_"
"""Its values are states of their own, so the field itself says nothing more."""

GRAPH = "Function"
OPERATION, TENSOR = NODES = ("Operation", "LogicalTensor")
"""The classes of a graph's nodes. A new node lacks what a pass has decided for the others."""

OPERATIONS = "Function::operations_"
"""A pass that empties this list builds the graph anew."""

DELETED = "Operation::isDeleted_"

OWNER = "Operation::function_"
LEAVES = "Function::programs_"
"""Outlining gives each operation a leaf function as its owner, and lists the leaves here. The
outlined function still lists the same operations."""

LINKS = ("LogicalTensor::producers_", "LogicalTensor::consumers_")
"""Erasing an operation takes it out of these, whichever function it was erased from."""

OPERANDS = tuple(f"Operation::{side}Operand{end}" for side in "io" for end in ("", "_"))

WIRING = frozenset((*LINKS, *OPERANDS, OPERATIONS, DELETED, OPCODE_FIELD))
"""The graph itself, which every pass walks."""

BOOKKEEPING = (
    "Function::opPosition_",
    "Function::sorted_",
    "Function::tensorMap_",
    "Operation::operationHash_",
    "TensorMap::inverseMap_",
    "TensorMap::tensorMap_",
)
"""Indices and caches that follow from the graph, and that the IR keeps up to date."""
