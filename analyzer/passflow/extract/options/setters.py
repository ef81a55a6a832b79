"""The Python call that sets each option. The front end is parsed, never run."""

import ast
import re
import warnings
from collections.abc import Mapping

from passflow.knowledge import options as known
from passflow.model import Place
from passflow.model.option import Setter
from passflow.source.tree import Tree


class PythonSetters:
    def __init__(self, tree: Tree, constants: Mapping[str, str]) -> None:
        """`constants` gives the key that each C++ constant holds."""
        self._dedicated: dict[str, Setter] = {}
        self._of_section: dict[str, Setter] = {}
        self._global: Setter | None = None
        self._read_by_python = _global_keys_read(tree.text(known.GLOBAL_READER) or "")
        for file, module in known.PYTHON_MODULES.items():
            statements = _statements(tree.text(file) or "")
            for function in (node for node in statements if isinstance(node, ast.FunctionDef)):
                name = f"{module}.{function.name}"
                if function.name == known.GLOBAL_SETTER:
                    self._global = Setter(name, Place(file, function.lineno))
                elif function.name == known.PASS_DEFAULT_SETTER:
                    for constant, written, line in _enumerators(function, statements):
                        key = f"{known.PASS_DEFAULT_SECTION}.{constants.get(constant)}"
                        call = f"{name}({module}.{written}, ...)"
                        self._dedicated[key] = Setter(call, Place(file, line), dedicated=True)
                else:
                    self._read_parameters(function, name, file)

    def of(self, key: str, is_read_from_file: bool) -> Setter | None:
        """The option's own setter, or else a general one whose value gets to a reader."""
        if key in self._dedicated:
            return self._dedicated[key]
        section, _, name = key.partition(".")
        if general := self._of_section.get(section):
            return Setter(f'{general.call}={{"{name}": ...}})', general.source)
        has_reader = not is_read_from_file or name in self._read_by_python
        if self._global and section == known.GLOBAL_SECTION and has_reader:
            return Setter(f'{self._global.call}("{name}", ...)', self._global.source)
        return None

    def _read_parameters(self, function: ast.FunctionDef, name: str, file: str) -> None:
        own = re.fullmatch(known.SECTION_SETTER, function.name)
        for parameter in (*function.args.args, *function.args.kwonlyargs):
            place, start = Place(file, parameter.lineno), f"{name}({parameter.arg}"
            if own:
                key = f"{known.SETTER_SECTIONS.get(own[1], own[1])}.{parameter.arg}"
                self._dedicated.setdefault(key, Setter(f"{start}=...)", place, dedicated=True))
            elif function.name == known.SCOPE_SETTER and (
                section := re.fullmatch(known.SECTION_PARAMETER, parameter.arg)
            ):
                self._of_section[section[1]] = Setter(start, place)


def _enumerators(
    function: ast.FunctionDef, statements: list[ast.stmt]
) -> list[tuple[str, str, int]]:
    """The name, qualified name and line of each member of the first parameter's enum."""
    enum = next((parameter.annotation for parameter in function.args.args), None)
    return [
        (target.id, f"{owner.name}.{target.id}", member.lineno)
        for owner in statements
        if isinstance(owner, ast.ClassDef) and isinstance(enum, ast.Name) and owner.name == enum.id
        for member in owner.body
        if isinstance(member, ast.Assign) and isinstance(target := member.targets[0], ast.Name)
    ]


def _global_keys_read(text: str) -> set[str]:
    return {
        str(key.value)
        for statement in (_statements(text) if known.GLOBAL_GETTER in text else ())
        for call in ast.walk(statement)
        if isinstance(call, ast.Call) and getattr(call.func, "attr", "") == known.GLOBAL_GETTER
        for key in call.args[:1]
        if isinstance(key, ast.Constant)
    }


def _statements(text: str) -> list[ast.stmt]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
