"""The passes, options, states and functions that a name stands for, in any of its spellings."""

import re
from collections.abc import Sequence
from functools import cached_property

from passflow.knowledge import prose, runs
from passflow.model import Model
from passflow.model.code_map import Routine
from passflow.spelling import fold


def last_part(name: str) -> str:
    """Without its namespaces, object or section."""
    return re.split(r"::|\.|->", name)[-1]


class NameIndex:
    def __init__(self, model: Model) -> None:
        self._model = model

    @cached_property
    def passes(self) -> dict[str, str]:
        """Each pass under its folded name, class, enumerator and identifiers."""
        model = self._model
        pairs = [
            *((s, name) for name, p in model.passes.items() for s in (p.class_name, p.own_name)),
            *((key, each.name or "") for key, each in model.enumerators.items()),
            *((e.identifier, e.name) for s in model.strategies.values() for e in s.entries),
            *((name, name) for name in model.passes),
        ]
        return {
            fold(spelt.rpartition(":")[2]): name
            for spelt, name in pairs
            if spelt and name in model.passes
        }

    @cached_property
    def options(self) -> dict[str, list[str]]:
        """The keys under their folded last part and C++ member."""
        keys: dict[str, list[str]] = {}
        for key, option in self._model.options.items():
            for spelt in {fold(last_part(key)), fold(option.member)} - {""}:
                keys.setdefault(spelt, []).append(key)
        return keys

    def options_named(self, name: str) -> list[str]:
        """By the whole key, its last part, the constant that holds it, or its C++ member."""
        wanted = fold(name)
        whole = [key for key in self._model.options if fold(key) == wanted]
        return whole or self.options.get(fold(last_part(name).removeprefix("KEY_")), [])

    def states_named(self, name: str) -> list[str]:
        """By the C++ name, an accessor, or the word that a dump has for it."""
        states, last = self._model.states, last_part(name)
        if name in states:
            return [name]
        stems = [last.removeprefix(verb) for verb in prose.ACCESSOR_VERBS]
        opcode = prose.OPCODE_PREFIX + runs.OPCODE_SPELLINGS.get(last, last)
        plain, opcodes = [[last], stems], [[opcode]]
        for spellings in opcodes + plain if last.isupper() else plain + opcodes:
            wanted = set(map(fold, spellings)) - {""}
            found = [n for n, s in states.items() if wanted & {fold(last_part(n)), fold(s.key)}]
            if found:
                owner = name.removesuffix(last)
                return [n for n in found if owner and fold(owner).endswith(_owner(n))] or found
        dumped = (members for key, members in runs.FIELDS.items() if name in (key, last_part(key)))
        return [n for members in dumped for n in members if n in states]


def _owner(state: str) -> str:
    return fold(state.rpartition("::")[0] or state)


def functions_named(typed: str, routines: Sequence[Routine]) -> list[list[Routine]]:
    """Each function with its overloads. Namespaces and arguments may be given or not."""
    parts = re.split(r"::|\.|->", typed.partition("(")[0].strip())
    tails = ["::" + "::".join(parts[-2:])]
    if len(parts) > 1 and not parts[-2][:1].isupper():  # a namespace or a variable
        tails.append(f"::{parts[-1]}")
    for cased in (str, str.lower):
        for tail in map(cased, tails):
            found: dict[tuple[str, str], list[Routine]] = {}
            for routine in routines:
                if cased(f"::{routine.name}").endswith(tail):
                    found.setdefault((routine.name, routine.source.file), []).append(routine)
            if found:
                return list(found.values())
    return []


def pass_of(model: Model, identifier: str) -> str:
    """The pass that a log or a dump calls so."""
    entries = (entry for strategy in model.strategies.values() for entry in strategy.entries)
    return next((entry.name for entry in entries if entry.identifier == identifier), identifier)
