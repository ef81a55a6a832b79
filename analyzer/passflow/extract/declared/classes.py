"""Pass classes, and what their constructors say: the name and the architectures."""

from collections.abc import Iterator
from typing import NamedTuple

from passflow.cpp import syntax
from passflow.cpp.constants import calls, values
from passflow.cpp.constants.evaluator import new_machine
from passflow.cpp.constants.expressions import listed
from passflow.cpp.constants.machine import Frame, Machine, Slot
from passflow.cpp.constants.program import Program, base_names
from passflow.cpp.constants.values import Items, Member, String, Unknown, Value
from passflow.cpp.preprocess import all_of
from passflow.cpp.syntax import Node, field, parts
from passflow.cpp.units import Definition
from passflow.extract.declared.files import base_words, pass_files
from passflow.knowledge import declared, layout
from passflow.model import Place, Unresolved, message


class Constructed(NamedTuple):
    own_name: str
    arches: tuple[str, ...]
    arches_source: Place | None
    unresolved: list[Unresolved]


def pass_classes(program: Program) -> list[Definition]:
    """The classes that derive from the pass base class, directly or not."""
    sources = program.sources
    glances = {path: base_words(sources, path) for path in pass_files(sources.tree)}
    found: list[Definition] = []
    wanted = {declared.PASS_BASE}
    while wanted:
        units = [program.unit(path) for path, words in glances.items() if words & wanted]
        new = [
            candidate
            for unit in units
            for candidate in unit.definitions
            if candidate.kind == "class" and candidate not in found
            if any(_is_pass_base(program, candidate, b, found) for b in base_names(candidate.node))
        ]
        found += new
        wanted = {candidate.name for candidate in new}
    return found


def is_concrete(program: Program, found: Definition, classes: list[Definition]) -> bool:
    """Whether a class could be registered as it is."""
    if found.node.parent is not None and found.node.parent.type == "template_declaration":
        return False
    for member in found.unit.members(found, "="):
        is_pure = syntax.child(member.node, "pure_virtual_clause") or (
            member.kind == "prototype" and syntax.text(field(member.node, "default_value")) == "0"
        )
        if is_pure:
            return False
    return declared.PASS_ENTRY_POINT in syntax.text(found.node) or any(
        base in classes for base in program.bases(found)
    )


def real_arches(program: Program) -> tuple[str, ...]:
    manager = program.unit(layout.PASS_MANAGER)
    origin = program.unit(layout.PLATFORM) if program.sources.exists(layout.PLATFORM) else manager
    found = program.find((declared.ARCH_ENUM,), origin, (), "enum")
    nodes = parts(field(found[0].node, "body")) if found else []
    names = [syntax.text(field(node, "name")) for node in nodes if node.type == "enumerator"]
    return tuple(name for name in names if declared.NO_ARCH not in name)


def construct(program: Program, found: Definition) -> Constructed:
    """Follow the default constructor, through those of base classes."""
    return _Construction(program, found).result()


class _Construction:
    def __init__(self, program: Program, found: Definition) -> None:
        self._class = found
        self._name: Value | None = None
        self._arches: Value | None = None
        self._arches_source: Place | None = None
        self._m = m = new_machine(program)
        m.hooks = {declared.SET_ARCHES: self._set_arches, "field_initializer": self._initialize}
        with m.inside(Frame(found.unit, found.scope)):
            self._construct(found, [], found.node)

    def result(self) -> Constructed:
        found, name = self._class, self._name
        unresolved = list(self._doubts())
        if not isinstance(name, String):
            what = message("declared.gap.own_name", name=found.name)
            unresolved.append(Unresolved(what, name.place if name else found.place))
        items = self._arches.items if isinstance(self._arches, Items) else []
        return Constructed(
            name.text if isinstance(name, String) else "",
            tuple(dict.fromkeys(item.name for item in items if isinstance(item, Member))),
            self._arches_source,
            unresolved,
        )

    def _doubts(self) -> Iterator[Unresolved]:
        found, arches = self._class, self._arches
        for doubt in self._m.doubts:
            yield Unresolved(
                message("declared.gap.constructor", name=found.name, gap=doubt.what), doubt.source
            )
        if arches is None:
            if declared.SET_ARCHES in syntax.text(found.node):
                yield Unresolved(message("declared.gap.arches_unset", name=found.name), found.place)
            return
        for item in arches.items if isinstance(arches, Items) else [arches]:
            if not isinstance(item, Member) or not isinstance(arches, Items):
                what = (
                    item.what
                    if isinstance(item, Unknown)
                    else message("declared.gap.not_enumerators")
                )
                yield Unresolved(
                    message("declared.gap.arches", name=found.name, gap=what), item.place
                )
            elif item.number is None:
                yield Unresolved(
                    message(
                        "declared.gap.arches_member",
                        name=found.name,
                        enum=item.enum,
                        member=item.name,
                    ),
                    item.place,
                )
            elif when := values.joined(arches.when, item.when):
                yield Unresolved(
                    message("declared.gap.arches_depend", name=found.name, when=all_of(*when)),
                    item.place,
                )

    def _construct(self, owner: Definition, given: list[Value], at: Node) -> None:
        m = self._m
        own = [
            d
            for d in owner.unit.members(owner, owner.name)
            if d.is_constructor and d.name == owner.name
        ]
        bodies = [d for d in own if d.kind == "function" and field(d.node, "body")]
        if any(d.kind == "prototype" for d in own):
            bodies += _out_of_line(m.program, owner)
        if bodies:
            calls.invoke(m, bodies, [Slot([value]) for value in given], at)
        elif len(m.frames) < calls.DEEPEST_CALL:  # it has its base's constructors
            for base in m.program.bases(owner):
                if _leads_to_pass_base(m.program, base):
                    with m.inside(Frame(base.unit, base.scope)):
                        self._initialize_base(base, given, base.node)
                    break

    def _initialize(self, m: Machine, node: Node) -> Value:
        name, *_, initial = parts(node) * 2
        path = syntax.path(name)
        owner = m.program.type_named(m.frame.scope, m.frame.unit, ())
        bases = base_names(owner.node) if owner else []
        if path[-1:] == (declared.PASS_BASE,):
            self._name = next(iter(listed(m, parts(initial))), None)
        elif any(path[-1:] == other[-1:] for other in (*bases, m.frame.scope)):
            base = m.type_named(path)
            if base and base.kind == "class" and _leads_to_pass_base(m.program, base):
                self._initialize_base(base, listed(m, parts(initial)), node)
        return m.unknown(node)

    def _initialize_base(self, base: Definition, given: list[Value], at: Node) -> None:
        if base.name == declared.PASS_BASE:
            self._name = next(iter(given), None)
        else:
            self._construct(base, given, at)

    def _set_arches(self, m: Machine, node: Node) -> Value:
        given = listed(m, parts(field(node, "arguments")))
        value = values.under(values.copied(given[0]) if given else m.unknown(node), m.when)
        if m.when and self._arches:
            value = values.merged(values.under(self._arches, values.opposite(m.when)), value)
        self._arches, self._arches_source = value, m.place(node)
        return value


def _leads_to_pass_base(program: Program, start: Definition) -> bool:
    lineage = [start]
    for found in lineage:
        names = [found.full_name, *base_names(found.node)]
        if any(name[-1:] == (declared.PASS_BASE,) for name in names):
            return True
        lineage += [base for base in program.bases(found) if base not in lineage]
    return False


def _out_of_line(program: Program, owner: Definition) -> list[Definition]:
    paths = program.sources.mentioning(owner.name, owner.unit.path)
    for path in paths:
        named = program.unit(path).named(owner.name)
        found = [d for d in named if d.kind == "function" and not d.in_class and d.is_constructor]
        if found := [d for d in found if owner.full_name[-len(d.scope) :] == d.scope]:
            return found
    return []


def _is_pass_base(
    program: Program, owner: Definition, base: tuple[str, ...], passes: list[Definition]
) -> bool:
    if base[-1:] != (declared.PASS_BASE,):
        is_known = any(base[-1:] == (found.name,) for found in passes)
        return is_known and program.type_named(base, owner.unit, owner.scope) in passes
    # Other parts of PyPTO have a class of that name too.
    home = program.unit(layout.PASS_BASE)
    root = next((d for d in home.named(declared.PASS_BASE) if d.kind == "class"), None)
    if root is None:
        return True
    if len(base) > 1:
        return root.full_name[-len(base) :] == base
    nearest = [d for d in owner.unit.named(declared.PASS_BASE) if d.kind == "class"]
    if any(owner.scope[: len(d.scope)] == d.scope and d is not root for d in nearest):
        return False
    return owner.scope[: len(root.scope)] == root.scope or "using" in owner.unit.code
