"""What the pass manager registers when it starts: passes and strategies."""

import re
from typing import NamedTuple

from passflow.cpp import syntax
from passflow.cpp.constants import values, variables
from passflow.cpp.constants.evaluator import call_function, new_machine
from passflow.cpp.constants.machine import Frame, Machine, mark
from passflow.cpp.constants.program import Program
from passflow.cpp.constants.values import Items, String, Unknown, Value
from passflow.cpp.preprocess import all_of
from passflow.cpp.syntax import Node, field, parts
from passflow.cpp.units import Definition, Scope, Unit
from passflow.extract.declared.files import may_register, pass_files
from passflow.extract.declared.strategy_table import StrategyTable
from passflow.knowledge import declared, layout
from passflow.model import Place, Unresolved, message

_SINKS = (declared.REGISTER_PASS, declared.REGISTER_STRATEGY)


class Registration(NamedTuple):
    source: Place
    name: Scope
    """The class as written, after the aliases of the function around it."""
    unit: Unit
    scope: Scope


class Registrations:
    def __init__(self, program: Program) -> None:
        self.passes: dict[str, Registration] = {}
        self._conditions: dict[str, Value] = {}
        self._m = m = new_machine(program)
        m.hooks = {declared.REGISTER_PASS: self._pass, declared.REGISTER_STRATEGY: self._strategy}
        self._table = StrategyTable(m, program.unit(layout.PASS_MANAGER))
        self.strategies = self._table.strategies(self._start())
        """Each list has the place of the call that registers it."""
        self.unresolved = m.doubts
        self.conditional = [
            Unresolved(
                message("declared.gap.registered_if", name=name, when=all_of(*found.when)),
                found.place,
            )
            for name, found in self._conditions.items()
            if found.when
        ]

    def _start(self) -> list[Definition]:
        """Run what C++ would: constructors and the initializers outside functions.

        Returns all the code that was considered.
        """
        m, sources = self._m, self._m.program.sources
        others = [p for p in pass_files(sources.tree) if may_register(sources, p)]
        units = [m.program.unit(path) for path in dict.fromkeys((layout.PASS_MANAGER, *others))]
        code = {
            found: set(re.findall(r"\w+", syntax.text(body)))
            for unit in units
            for found in (unit.everything() if _has_sink(unit.code) or unit is units[0] else ())
            if (body := _code(found)) and found.name not in _SINKS
        }
        leading, names = _leading_to_sinks(code)
        m.watched = names
        for unit in units:
            self._run_loose(unit, names)
        for found in leading:
            if found.kind == "variable":
                variables.global_slot(m, [found])
        constructors = [found for found in code if found.is_constructor]
        for found in constructors:
            is_manager = found.unit is units[0] and not found.in_class
            is_default = not syntax.parameters(found.declarator)
            if (found in leading or is_manager) and is_default and found not in m.entered:
                call_function(m, found)
        has_start = bool(m.entered)
        for found in leading:
            is_called = any(found.name in code[other] for other in leading if other is not found)
            if found.kind == "function" and found not in m.entered and not is_called:
                self._run_unreached(found, has_start)
        for unit in units:
            if unit.root.has_error and (unit is units[0] or _has_sink(unit.code)):
                self._report_errors(unit)
        return list(code)

    def _run_loose(self, unit: Unit, names: set[str]) -> None:
        for scope, node in unit.loose:
            words = set(re.findall(r"\w+", syntax.text(node)))
            hidden = any(_has_sink(unit.macros.get(word, "")) for word in words)
            if hidden or names & words:
                with self._m.inside(Frame(unit, scope)):
                    self._m.run(node)

    def _run_unreached(self, function: Definition, has_start: bool) -> None:
        m = self._m
        paths = m.program.sources.mentioning(function.name, function.unit.path)
        uses = sum(
            len(re.findall(rf"\b{re.escape(function.name)}\b", m.program.unit(path).code))
            for path in paths
            if path == function.unit.path or not path.endswith(layout.CPP_HEADERS)
        )
        if has_start and uses <= 1:
            what = message("declared.gap.uncalled", name=function.name)
            m.doubts.append(Unresolved(what, function.place))
            return
        given = [
            Unknown(
                message("declared.gap.parameter", code=syntax.quoted(parameter)),
                place=function.place,
            )
            for parameter in syntax.parameters(function.declarator)
        ]
        call_function(m, function, *given, when=(f"{function.name} is called",) * has_start)

    def _report_errors(self, unit: Unit) -> None:
        """An error outside the functions that ran may have swallowed a registration."""
        bodies = [body for found in unit.definitions if (body := field(found.node, "body"))]
        broken = [body for body in bodies if body.has_error and _has_sink(syntax.text(body))]
        self._m.doubts += [*map(unit.syntax_error, broken), *unit.errors_outside_functions()]

    def _pass(self, m: Machine, node: Node) -> Value:
        arguments = parts(field(node, "arguments"))
        if len(arguments) != 1 or not arguments[0].type.endswith("identifier"):
            m.doubts.append(m.unknown(node).report)
            return m.unknown(node)
        name = syntax.path(arguments[0])
        meant = Registration(m.place(node), m.unaliased(name), m.frame.unit, m.frame.scope)
        self.passes.setdefault(name[-1], meant)
        values.check_length(len(self.passes), m.place(node))
        seen: Value = values.Number(1, place=m.place(node), when=m.when)
        earlier = self._conditions.get(name[-1])
        self._conditions[name[-1]] = values.merged(earlier, seen) if earlier else seen
        return seen

    def _strategy(self, m: Machine, node: Node) -> Value:
        given = [m.value(argument) for argument in parts(field(node, "arguments"))]
        if len(given) != 2 or not isinstance(given[0], String):
            why = next(
                (value for value in given[:1] if isinstance(value, Unknown)), m.unknown(node)
            )
            m.doubts.append(
                Unresolved(message("declared.gap.strategy_name", gap=why.what), why.place)
            )
            return why
        value = values.copied(given[1])
        if not isinstance(value, Items):
            value = Items(
                [value if isinstance(value, Unknown) else m.unknown(node)], place=value.place
            )
        listed = Items(value.items, place=m.place(node), when=values.joined(value.when, m.when))
        for doubt in (doubt for frame in m.frames for doubt in frame.doubts):
            mark(listed, Unknown(doubt.what, place=doubt.source))
        self._table.register(given[0], listed)
        return listed


def _has_sink(code: str) -> bool:
    return any(sink in code for sink in _SINKS)


def _code(found: Definition) -> Node | None:
    if found.kind == "variable":
        return field(found.declarator, "value")
    return field(found.node, "body") if found.kind == "function" else None


def _leading_to_sinks(code: dict[Definition, set[str]]) -> tuple[list[Definition], set[str]]:
    """The definitions from which a registration can be reached, and their names."""
    names, reached = set(_SINKS), set()
    while new := [found for found, words in code.items() if found not in reached and words & names]:
        reached.update(new)
        names.update(found.name for found in new if not found.is_constructor)
    return [found for found in code if found in reached], names
