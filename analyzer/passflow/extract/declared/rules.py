"""The dependency rules: the tables that the checker holds once it is constructed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from passflow.cpp import syntax
from passflow.cpp.constants import values, variables
from passflow.cpp.constants.evaluator import call_function, new_machine
from passflow.cpp.constants.machine import Frame, Machine
from passflow.cpp.constants.program import Program
from passflow.cpp.constants.values import Items, Member, String, Unknown, Value
from passflow.cpp.preprocess import all_of
from passflow.cpp.units import Definition, Unit
from passflow.extract.declared.names import Names
from passflow.extract.declared.strategy_table import plain_writes
from passflow.knowledge import declared, layout
from passflow.model import Message, Place, Unresolved, message


class RuleList(NamedTuple):
    passes: tuple[str, ...]
    source: Place


class Rules(NamedTuple):
    requires: dict[str, RuleList]
    sequence: dict[str, RuleList]
    unresolved: list[Unresolved]


def read_rules(program: Program, names: Names) -> Rules:
    m, unit = new_machine(program), program.unit(layout.PASS_DEPENDENCY)
    rules = Rules({}, {}, [])
    functions = [found for found in unit.everything() if found.kind == "function"]
    owners = {found.scope for found in functions}
    constructors = [
        found
        for owner in sorted(filter(None, owners))
        for found in unit.named(owner[-1])
        if found.is_constructor and not syntax.parameters(found.declarator)
    ]
    for constructor in constructors or _constructors_in_header(program, unit):
        call_function(m, constructor)
    tables = list(_tables(m, unit))
    for name, table in tables:
        _read_table(name, table, names, rules)
    rules.unresolved.extend(_not_run(m, functions, tables))
    rules.unresolved.extend(m.doubts)
    rules.unresolved.extend(unit.errors_outside_functions())
    names_passes = re.search(rf"\b{declared.PASS_ENUM}\s*::", unit.code)
    if not any(rules) and (names_passes or not m.entered):
        rules.unresolved.append(Unresolved(message("declared.gap.no_rules"), Place(unit.path, 1)))
    return rules


def _not_run(
    m: Machine, functions: list[Definition], tables: list[tuple[str, Items]]
) -> Iterator[Unresolved]:
    """Functions that give rules to named passes, though not while the checker is constructed."""
    writes = [
        plain_writes(name)
        for name, table in tables
        if any(map(_row, table.items))
        or any(re.search(k, name) for k in (declared.PREREQUISITE_TABLE, declared.SEQUENCE_TABLE))
    ]
    code = {found: syntax.text(syntax.field(found.node, "body")) for found in functions}
    writes += [
        rf"\b{re.escape(found.name)}\s*\("
        for found in functions
        if any(re.search(write, code[found]) for write in writes)
    ]
    for found in functions:
        is_rule = re.search(rf"\b{declared.PASS_ENUM}\s*::", code[found])
        if found not in m.entered and is_rule and any(re.search(w, code[found]) for w in writes):
            yield Unresolved(message("declared.gap.rules_not_run", name=found.name), found.place)


def _constructors_in_header(program: Program, unit: Unit) -> list[Definition]:
    header = unit.path.removesuffix(".cpp") + ".h"
    found = program.unit(header).everything()
    return [d for d in found if d.kind == "function" and d.is_constructor][:1]


def _tables(m: Machine, unit: Unit) -> Iterator[tuple[str, Items]]:
    """The tables that the constructor filled, and the constant ones that it did not need."""
    needed = set(m.globals)
    found: list[tuple[str, Value]] = []
    for key, slot in list(m.globals.items()):
        if isinstance(key, str) or (
            isinstance(key, Definition) and (not slot.constant or _is_field(key))
        ):
            found.append((key if isinstance(key, str) else key.name, slot.value))
    header = m.program.unit(unit.path.removesuffix(".cpp") + ".h")
    for definition in (*unit.everything(), *header.everything()):
        if definition.kind == "variable" and definition not in needed:
            found.append((definition.name, variables.global_slot(m, [definition]).value))
        elif definition.kind == "function" and definition not in m.entered:
            found += _static_tables(m, definition)
    return (
        (name, value)
        for name, value in found
        if isinstance(value, Items) and _is_table(name, value)
    )


def _is_field(found: Definition) -> bool:
    return found.in_class and not syntax.has_word(found.node, "static")


def _static_tables(m: Machine, function: Definition) -> Iterator[tuple[str, Value]]:
    for node in syntax.parts(syntax.field(function.node, "body")):
        declarator = syntax.field(node, "declarator")
        if declarator and syntax.has_word(node, "static") and syntax.field(declarator, "value"):
            with m.inside(Frame(function.unit, function.scope)):
                value = variables.declare(m, node, declarator).value
            yield f"{function.name} {''.join(syntax.declared_name(declarator))}", value


def _is_table(name: str, value: Items) -> bool:
    return value.keyed or name.endswith("_") or any(map(_row, value.items))


def _row(row: Value) -> tuple[Value, Value] | None:
    if isinstance(row, Items) and len(row.items) == 2:
        key, listed = row.items
        if isinstance(key, Member | String) and isinstance(listed, Items | Unknown):
            return key, listed
    return None


def _read_table(name: str, table: Items, names: Names, rules: Rules) -> None:
    read: dict[str, RuleList] = {}
    # Each gap, with the pass whose rule it is in and the passes that it makes conditional.
    gaps: list[tuple[Message, Place, tuple[str, ...]]] = []
    for row in table.items:
        key, listed = _row(row) or (row, row)
        subject = names.of(key)
        gaps += (
            (message("declared.gap.rule", gap=why.what), why.place, (subject,) if subject else ())
            for why in values.unknowns(row)
        )
        if subject is None or not isinstance(listed, Items):
            if not any(values.unknowns(row)) and any(map(_row, table.items)):
                gaps.append((message("declared.gap.not_a_rule"), row.place, ()))
            continue
        items = [(names.of(item), item) for item in listed.items if not isinstance(item, Unknown)]
        read.setdefault(subject, RuleList(tuple(found for found, _ in items if found), key.place))
        if when := values.joined(row.when, listed.when, *(item.when for item in listed.items)):
            what = message("declared.gap.rule_depends", name=subject, when=all_of(when[0]))
            unsure = (n for n, item in items if n and (row.when or listed.when or item.when))
            gaps.append((what, key.place, (subject, *unsure)))
        if not all(found for found, _ in items):
            gaps.append((message("declared.gap.rule_part", name=subject), key.place, (subject,)))
    is_sequence = _is_sequence(name, read)
    (rules.sequence if is_sequence else rules.requires).update(read)
    for what, place, passes in gaps:
        # An unknown prerequisite takes none of the known ones away.
        doubted = passes[:1] if is_sequence else passes if passes[1:] else ()
        rules.unresolved.append(Unresolved(what, place, rule=doubted))


def _is_sequence(name: str, table: dict[str, RuleList]) -> bool:
    if re.search(declared.SEQUENCE_TABLE, name):
        return True
    starts_with_itself = any(rule.passes[:1] == (subject,) for subject, rule in table.items())
    return starts_with_itself and not re.search(declared.PREREQUISITE_TABLE, name)
