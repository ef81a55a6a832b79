"""What the IR's conventions mean for the order of passes."""

import re

UNSET = re.compile(r"nullptr|-1|(\w+::)*\w*(UNKNOWN|INVALID|UNSPECIFIED|UNDEFINED|NOT_)\w*")
"""The initial values that say "nobody has decided this yet", rather than giving a default."""

OPCODE_FIELD = "Operation::opcode_"
"""Its values are states of their own, so the field itself says nothing more."""
