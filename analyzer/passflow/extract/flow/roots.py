"""Where the code of each pass starts, and that of the front end and the back end."""

import re
from collections.abc import Iterator, Mapping, Set
from typing import NamedTuple

from passflow.cpp import ast
from passflow.cpp.effects import symbolic
from passflow.cpp.effects.conventions import Conventions
from passflow.cpp.effects.program import Program, body_of
from passflow.cpp.effects.propagation import EntryPoint
from passflow.cpp.effects.variables import switch_name
from passflow.cpp.effects.worlds import Default, as_json
from passflow.cpp.nesting import on_a_deep_stack
from passflow.cpp.symbols import Function, Named
from passflow.knowledge import declared, flow, layout
from passflow.model import Model, Option

CONVENTIONS = Conventions(
    client_folder=f"{layout.PASSES}/",
    config_folder=flow.CONFIG_FOLDER,
    getter=flow.OPTION_GETTER,
    key_parameter=flow.KEY_PARAMETER,
    fallback_word=flow.FALLBACK_WORD,
    casts=flow.CASTS,
    opcode_enum=flow.OPCODE_ENUM,
    arch_enum=declared.ARCH_ENUM,
    deleted_flag=flow.DELETED_FLAG,
    bypass=flow.BYPASS,
    attribute_word=flow.ATTRIBUTE_WORD,
    options_class=flow.OPTIONS_CLASS,
    switches_class=flow.SWITCHES_CLASS,
    success=flow.SUCCESS,
    failure=flow.FAILURE,
    opcode_registrar=flow.OPCODE_REGISTRAR,
    name_prefixes=flow.OPCODE_PREFIXES,
)
_LOADER, _PRINTER = re.compile(flow.LOADER), re.compile(flow.PRINTER)


class PassRoot(NamedTuple):
    name: str
    cls: Named
    entry: Function
    checks: tuple[Function, ...]
    constructors: tuple[Function, ...]
    arches: tuple[str, ...]
    """Those that it supports. A pass that supports none is read as if it ran on all."""

    def entries(self) -> list[EntryPoint]:
        checks = [EntryPoint(check.id, _switch(flow.CHECKS[check.name])) for check in self.checks]
        return [
            *(EntryPoint(each.id) for each in self.constructors),
            EntryPoint(self.entry.id),
            *checks,
        ]


def _switch(key: str | None) -> symbolic.Expr | None:
    return None if key is None else symbolic.option(symbolic.Const("text", key), symbolic.FALSE)


def pass_roots(model: Model, program: Program) -> Iterator[PassRoot]:
    """The registered passes whose entry point has a body."""
    for name, found in model.passes.items():
        cls = program.symbols.class_at(found.class_name, found.source.file)
        entries = cls.overloads(flow.ENTRY_POINT) if cls and found.registered else []
        if cls and entries and entries[0].facts.body:
            checks = tuple(f for check in flow.CHECKS for f in cls.overloads(check) if _is_own(f))
            built = [f for f in cls.methods.get(cls.name, ()) if f.facts.body]
            arches = tuple(arch for arch in model.arches if arch in found.arches) or model.arches
            yield PassRoot(name, cls, entries[0], checks, tuple(built), arches)


def _is_own(check: Function) -> bool:
    """Whether a check is not the root class's, which does nothing."""
    return bool(check.facts.body) and check.owner is not None and bool(check.owner.bases)


def front_end_functions(program: Program) -> list[int]:
    """What a user's program may call to build a graph, unless it turns out to serve a pass."""
    return [
        id
        for id, function in program.functions.items()
        if function.file.startswith(flow.FRONT_END_FOLDERS)
        and function.is_routine
        and not (function.owner and function.owner.role)
        and not is_loader(function)
        and not is_printer(function)
    ]


def in_back_end(file: str) -> bool:
    return file.startswith((*flow.BACK_END_FOLDERS, *flow.BACK_END_FILES))


def back_end_functions(program: Program) -> list[int]:
    return [id for id, function in program.functions.items() if in_back_end(function.file)]


def is_loader(function: Function) -> bool:
    return bool(_LOADER.search(function.name))


def is_printer(function: Function) -> bool:
    return bool(_PRINTER.match(function.name)) and not in_back_end(function.file)


@on_a_deep_stack
def overruled_switches(program: Program) -> set[str]:
    """The switches that the pass manager sets itself, as it does in a debug mode."""
    manager = (f for f in program.functions.values() if f.file == layout.PASS_MANAGER)
    targets = (each.target for f in manager for each in ast.outermost(ast.Assign, body_of(f)))
    return {switch_name(target.name) for target in targets if type(target) is ast.Member}


def option_values(
    model: Model,
    options: Mapping[str, Option],
    overrides: Mapping[str, str],
    overruled: Set[str],
    name: str = "",
) -> dict[str, Default]:
    """For each name under which code reads an option, its key and its value for the pass `name`."""
    own = {
        switch: as_json(value)
        for override in model.overrides
        if (override.strategy, override.identifier) == (model.default_strategy, name)
        for switch, value in override.settings.items()
    }
    values: dict[str, Default] = {}
    for key, option in options.items():
        short = key.rpartition(".")[2]
        usual = own.get(short, option.default) if short in model.pass_defaults else option.default
        member = [f"{flow.OPTIONS_CLASS}::{option.member}"] if option.member else []
        is_overruled = short in model.pass_defaults and short in overruled
        for state in (*member, short):
            values.setdefault(state, Default(key, overrides.get(key, usual), is_overruled))
    return values
