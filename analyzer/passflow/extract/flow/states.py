"""The states that passes touch: their names, and where each is declared."""

from collections.abc import Iterable, Mapping

from passflow.extract.flow.ir import PART
from passflow.extract.flow.program import Program
from passflow.extract.flow.values import Literal
from passflow.model import Pass, Place, State


class KeyNames(dict[str, str]):
    """The state name of each attribute key. Constants that hold the same string are one state."""

    def __init__(self, program: Program) -> None:
        used = {
            key[1]
            for summary in program.summaries.values()
            for key in summary.accesses
            if type(key[1]) is Literal and key[1].constant
        }
        # A class's constant is the better known name, so it comes last and wins.
        ranked = sorted(used, key=lambda key: ("::" in key.constant, key.constant))
        super().__init__({key.text: key.constant for key in ranked})

    def __missing__(self, text: str) -> str:
        self[text] = text
        return text


def describe_states(
    program: Program, passes: Iterable[Pass], names: KeyNames, front_end: Mapping[str, Place]
) -> dict[str, State]:
    kinds = {access.state: access.kind for found in passes for access in found.accesses}
    keys = {name: text for text, name in names.items()}
    enum = program.ir.opcode_enum
    opcodes = (
        {program.ir.opcodes[name]: Place(enum.file, line) for name, line in enum.facts.members}
        if enum
        else {}
    )
    states = {}
    for name, kind in sorted(kinds.items()):
        declared = program.ir.fields.get(name) or program.constants.get(name)
        source = Place(declared.file, declared.facts.line) if declared else opcodes.get(name)
        is_field = name in program.ir.fields
        states[name] = State(
            name,
            kind,
            source,
            key="" if is_field or kind == "opcode" else keys.get(name, name),
            initial=declared.facts.initial if declared and is_field else "",
            front_end=front_end.get(name),
            nested=bool(is_field and declared and declared.owner and declared.owner.role == PART),
        )
    return states
