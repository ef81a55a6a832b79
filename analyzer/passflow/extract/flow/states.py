"""The states that passes touch: where each is declared, first set and last read."""

from collections.abc import Iterable, Mapping

from passflow.cpp.effects.ir import PART
from passflow.cpp.symbols import Variable
from passflow.extract.flow.survey import Survey
from passflow.model import Access, Place, State


def describe_states(
    survey: Survey,
    accesses: Iterable[Access],
    front_end: Mapping[str, Place],
    back_end: Mapping[str, Place],
) -> dict[str, State]:
    ir = survey.program.ir
    kinds = {access.state: access.kind for access in accesses}
    keys = {names[0]: text for text, names in survey.constants.items()}
    enum = ir.opcode_enum
    opcodes = (
        {ir.opcodes[name]: Place(enum.file, line) for name, line in enum.facts.members}
        if enum
        else {}
    )
    states = {}
    for name, kind in sorted(kinds.items()):
        field = ir.fields.get(name)
        declared = field or (_constant(survey, name) if name in keys else None)
        key = "" if field or kind == "opcode" else keys.get(name, name)
        states[name] = State(
            name,
            kind,
            Place(declared.file, declared.facts.line) if declared else opcodes.get(name),
            key=key,
            initial=field.facts.initial if field else "",
            front_end=front_end.get(name),
            nested=bool(field and field.owner and field.owner.role == PART),
            back_end=back_end.get(name),
            aliases=tuple(survey.constants.get(key, ())[1:]) if kind == "attribute" else (),
            holders=ir.holders(name) if field else (),
        )
    return states


def _constant(survey: Survey, label: str) -> Variable | None:
    namesakes = survey.program.symbols.variables.get(label.rpartition("::")[2], ())
    return next((variable for variable in namesakes if variable.label == label), None)
