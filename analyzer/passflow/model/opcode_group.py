"""Opcodes that one piece of code names together."""

from typing import Literal

from passflow.model.basics import Fact, Place

GroupKind = Literal["set", "table", "registry", "switch", "condition"]
"""A set lists opcodes, a table has rows, and a registry is one file's calls that register some."""


class OpcodeGroup(Fact, frozen=True):
    kind: GroupKind
    source: Place
    name: str
    """The variable that holds it, or the call that registers; empty if there is none."""
    lines: dict[str, int]
    """Where it first names each opcode."""
    uses: tuple[Place, ...] = ()
    """The other lines that name the variable."""
