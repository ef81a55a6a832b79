"""The pass enum, and the name that each enumerator stands for."""

import re
from collections.abc import Collection, Iterator

from passflow.cpp import syntax
from passflow.cpp.constants import values, variables
from passflow.cpp.constants.evaluator import call_function, new_machine
from passflow.cpp.constants.expressions import members
from passflow.cpp.constants.machine import Machine
from passflow.cpp.constants.program import Program
from passflow.cpp.constants.values import Items, Member, String, Value
from passflow.cpp.units import Definition
from passflow.knowledge import declared, layout
from passflow.model import Enumerator, Place, Unresolved, message


class Names:
    """Turns the values in strategies and rules into pass names, noting each name's first use."""

    def __init__(self, program: Program, registered: Collection[str]) -> None:
        self.enumerators: dict[str, Enumerator] = {}
        self.used: dict[str, Place] = {}
        self.unresolved: list[Unresolved] = []
        self.enum = declared.PASS_ENUM
        m, unit = new_machine(program), program.unit(layout.PASS_TYPE)
        enums = program.find((declared.PASS_ENUM,), unit, (), "enum") or [
            found for found in unit.definitions if found.kind == "enum"
        ]
        choices = [(enum, names) for enum in enums for names in (*_namings(m, enum), {})]
        if not choices:
            what = message("declared.gap.no_enum", enum=declared.PASS_ENUM)
            self.unresolved.append(Unresolved(what, Place(unit.path, 1)))
            return
        # Of several functions from the enum to text, the one that gives the registered names.
        enum, names = max(choices, key=lambda c: sum(n.text in registered for n in c[1].values()))
        self.enum = enum.name
        for key, member in members(m, enum).items():
            name = names.get(key)
            if key != declared.NO_PASS:
                self.enumerators[key] = Enumerator(
                    member.place, name.text if name else None, name.literal if name else None
                )
        for key in names.keys() - members(m, enum).keys():
            self.enumerators[key] = Enumerator(None, names[key].text, names[key].literal)
        if enum.node.has_error:
            self.unresolved.append(enum.unit.syntax_error(enum.node))
        if not names:
            what = message("declared.gap.no_names", enum=enum.name)
            self.unresolved.append(Unresolved(what, enum.place))
        self.unresolved += m.doubts

    def of(self, value: Value) -> str | None:
        """The pass that a value names. An enumerator without a name stands for itself."""
        if isinstance(value, String):
            name = value.text
        elif isinstance(value, Member) and value.enum == self.enum:
            name = value.name
            if name != declared.NO_PASS:
                name = self.enumerators.setdefault(name, Enumerator(None)).name or name
        else:
            return None
        self.used.setdefault(name, value.place)
        return name


def _namings(m: Machine, enum: Definition) -> Iterator[dict[str, String]]:
    """What each function from the enum to text, or else each table of such pairs, says."""
    known = dict(members(m, enum))
    for key in sorted(_mentioned(enum) - known.keys()):
        known[key] = Member(enum.name, key, None, place=enum.place)
    stranger = Member(enum.name, "", None, place=enum.place)
    found = False
    for function in _converters(m, enum):
        fallback = call_function(m, function, stranger)
        default = (fallback.text, fallback.literal) if isinstance(fallback, String) else None
        results = {key: call_function(m, function, member) for key, member in known.items()}
        names = {
            key: name
            for key, name in results.items()
            if isinstance(name, String) and (name.text, name.literal) != default
        }
        found |= bool(names)
        yield names
    for table in () if found else enum.unit.definitions:
        value = variables.global_slot(m, [table]).value if table.kind == "variable" else None
        rows = (
            [row.items for row in value.items if isinstance(row, Items)]
            if isinstance(value, Items)
            else []
        )
        m.doubts += [why.report for why in values.unknowns(value)] if value and rows else []
        yield {
            row[0].name: row[1]
            for row in reversed(rows)
            if len(row) == 2 and isinstance(row[0], Member) and isinstance(row[1], String)
        }


def _mentioned(enum: Definition) -> set[str]:
    return set(re.findall(rf"\b{re.escape(enum.name)}\s*::\s*(\w+)", enum.unit.code))


def _converters(m: Machine, enum: Definition) -> Iterator[Definition]:
    for found in enum.unit.everything():
        if found.kind not in ("function", "prototype"):
            continue
        types = [syntax.path(syntax.field(p, "type")) for p in syntax.parameters(found.declarator)]
        if len(types) == 1 and types[0][-1:] == (enum.name,):
            if found.kind == "function":
                yield found
            else:
                yield from m.program.find(found.full_name, found.unit, (), "function")[:1]
