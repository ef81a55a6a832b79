"""Where `compile_stage` makes the pass manager stop.

The loop that runs the passes is searched for an `if` that leaves it and depends on that option.
Its condition is then evaluated for each stage and each pass that it mentions.
"""

import re
from collections.abc import Iterator

from passflow.cpp import syntax
from passflow.cpp.constants import variables
from passflow.cpp.constants.evaluator import new_machine
from passflow.cpp.constants.expressions import truth
from passflow.cpp.constants.machine import Frame, Machine, Slot
from passflow.cpp.constants.program import Program
from passflow.cpp.constants.values import Items, Member, Number, String
from passflow.cpp.syntax import Node, field, parts
from passflow.cpp.units import Definition, Unit
from passflow.extract.declared.names import Names
from passflow.knowledge import declared, layout
from passflow.model import Place, StageStop, Strategy, Unresolved, message

_LOOPS = ("for_statement", "for_range_loop", "while_statement")
_OPTION = re.compile(rf"\b{declared.STAGE_OPTION}\b", re.IGNORECASE)
_LEAVES = re.compile(r"\b(?:return|break)\b")
_WORD = re.compile(r"\w+")


def read_stops(
    program: Program, strategies: dict[str, Strategy], names: Names
) -> tuple[list[StageStop], list[Unresolved]]:
    unit = program.unit(layout.PASS_MANAGER)
    if not (mention := _OPTION.search(unit.code)):
        return [], []
    m = new_machine(program)
    enumerators = {found.name: key for key, found in names.enumerators.items()}
    entries = {
        e.identifier: enumerators.get(e.name, "") for s in strategies.values() for e in s.entries
    }
    stops: dict[int, StageStop] = {}
    for function, loop, branch, before in _exits(unit):
        needed = _needed(unit, function, branch, _walked(loop))
        if not any(_OPTION.search(syntax.text(node)) for node in needed):
            continue
        for identifier, place in _candidates(unit, needed, entries).items():
            member = Member(names.enum, entries[identifier], None, place=place)
            entry = Items([String(identifier, place, place=place), member], place=place)
            for stage in range(1, layout.LAST_COMPILE_STAGE + 1):
                m.options[declared.STAGE_OPTION] = Number(stage, place=place)
                with m.inside(Frame(unit, function.scope)):
                    if _leaves(m, function, loop, branch, needed, entry):
                        stops.setdefault(stage, StageStop(stage, identifier, place, before))
    if stops:
        return [stops[stage] for stage in sorted(stops)], []
    place = Place(unit.path, unit.code.count("\n", 0, mention.start()) + 1)
    return [], [Unresolved(message("declared.gap.stops", option=declared.STAGE_OPTION), place)]


def _exits(unit: Unit) -> Iterator[tuple[Definition, Node, Node, bool]]:
    """Each `if` that leaves the loop over the passes, and whether it comes before the pass runs."""
    runs = re.compile(rf"\b{declared.RUN_PASS}\s*\(")
    for function in unit.definitions:
        if function.kind != "function" or not runs.search(syntax.text(function.node)):
            continue
        for run in syntax.descendants(function.node, "call_expression"):
            if syntax.callee(run) != declared.RUN_PASS:
                continue
            loop = next((node for node in syntax.ancestors(run) if node.type in _LOOPS), None)
            for branch in syntax.descendants(loop, "if_statement"):
                if loop and _LEAVES.search(syntax.text(field(branch, "consequence"))):
                    yield function, loop, branch, branch.start_byte < run.start_byte


def _needed(unit: Unit, function: Definition, branch: Node, given: list[str]) -> list[Node]:
    """A branch's condition, and the declarations and functions of this file that it rests on."""
    earlier = [
        node
        for block in syntax.ancestors(branch)
        if block.type == "compound_statement"
        for node in parts(block)
        if node.type == "declaration" and node.end_byte <= branch.start_byte
    ]
    local = {"".join(syntax.declared_name(field(node, "declarator"))): node for node in earlier}
    needed = [field(branch, "condition") or branch]
    for node in needed:
        for word in dict.fromkeys(_WORD.findall(syntax.text(node))):
            if word in given:
                continue
            found = [local[word]] if word in local else [d.node for d in unit.named(word)]
            needed += [new for new in found if new not in needed and new != function.node]
    return needed


def _candidates(unit: Unit, needed: list[Node], entries: dict[str, str]) -> dict[str, Place]:
    """The entries that this code names, by identifier or by enumerator."""
    by_word = {
        word: key for key, enumerator in entries.items() for word in (enumerator, f'"{key}"')
    }
    found: dict[str, Place] = {}
    for node in needed:
        for mention in syntax.descendants(node, "string_literal", "identifier"):
            if identifier := by_word.get(syntax.text(mention)):
                found.setdefault(identifier, unit.place(mention))
    return found


def _walked(loop: Node) -> list[str]:
    """The list that an index loop walks."""
    return re.findall(r"(\w+)\s*\.\s*size\b", syntax.text(field(loop, "condition")))


def _leaves(
    m: Machine, function: Definition, loop: Node, branch: Node, needed: list[Node], entry: Items
) -> bool:
    """Whether the branch is taken in a round of the loop whose entry is `entry`."""
    variables.bind(m, field(loop, "declarator"), Slot([entry]))
    counter = field(field(loop, "initializer"), "declarator")
    variables.bind(m, counter, Slot([Number(0, place=entry.place)]))
    for name in _walked(loop):
        m.frame.variables[name] = Slot([Items([entry], place=entry.place)])
    for node in sorted(needed[1:], key=lambda found: found.start_byte):
        if function.node.start_byte < node.start_byte < function.node.end_byte:
            m.run(node)
    clause = field(branch, "condition")
    for node in parts(field(clause, "initializer")):
        m.run(node)
    return truth(m.value(field(clause, "value"))) is True
