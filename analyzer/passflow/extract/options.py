"""Options: their defaults and descriptions, and the roads by which they reach passes."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from typing import Any

from passflow.extract.json_places import PlacedJson, parse_json
from passflow.extract.option_roads import Roads
from passflow.knowledge import layout, prose
from passflow.model import Option, Place, Text
from passflow.source.tree import Tree

_Path = tuple[str, ...]
_SETTER = re.compile(r"set_(\w+)_options")


def option_files(tree: Tree) -> list[str]:
    """Every file that `read_options` looks at, whether or not the tree has it."""
    return [
        *prose.OPTION_FILES,
        layout.CONFIG_SCHEMA,
        *prose.KEY_HEADERS,
        prose.OPTION_LOADER,
        *prose.OPTION_STAMPERS,
        *prose.STAMPED_HEADERS,
        *prose.PYTHON_SETTERS,
    ]


def read_options(tree: Tree) -> dict[str, Option]:
    """Each option of the configuration file under its dotted key, in the file's order."""
    schema = _json(tree, layout.CONFIG_SCHEMA)
    roads, setters = Roads(tree), _python_setters(tree)
    options: dict[str, Option] = {}
    for file in prose.OPTION_FILES:
        config = _json(tree, file)
        for path, default in _leaves(config.value, (), schema):
            member, member_source = roads.member(path)
            description, description_source = _description(schema, path)
            received = (f"{prose.OPTION_STRUCT}::{member}",) if member else ()
            options[".".join(path)] = Option(
                key=".".join(path),
                default=json.dumps(default, ensure_ascii=False),
                source=config.place(*path),
                member=member,
                member_source=member_source,
                description=description,
                description_source=description_source,
                python=setters.get(path) or (setters.get(path[:1]) if len(path) == 2 else None),
                states=(*received, path[-1], *roads.stamped_fields(path)),
            )
    return options


def pass_option_names(tree: Tree) -> list[str]:
    """The last part of each key that is meant for passes: how docs name these options."""
    nothing = PlacedJson("", {}, {})
    paths = (
        path
        for file in prose.OPTION_FILES
        for path, _ in _leaves(_json(tree, file).value, (), nothing)
    )
    return sorted({p[-1] for p in paths if len(p) > 1 and p[-2] in prose.PASS_SECTIONS})


def _json(tree: Tree, file: str) -> PlacedJson:
    text = tree.text(file)
    return PlacedJson(file, {}, {}) if text is None else parse_json(text, file)


def _leaves(section: Any, above: _Path, schema: PlacedJson) -> Iterator[tuple[_Path, Any]]:
    for key, value in section.items() if isinstance(section, dict) else ():
        path = (*above, key)
        if key in prose.OVERRIDE_SECTIONS:
            continue
        # An object is a section, unless it is a map among the options of passes.
        is_map = (
            bool(above)
            and above[-1] in prose.PASS_SECTIONS
            and (not value or "typeHints" in _schema_node(schema, path))
        )
        if isinstance(value, dict) and not is_map:
            yield from _leaves(value, path, schema)
        else:
            yield path, value


def _schema_node(schema: PlacedJson, path: _Path) -> dict[str, Any]:
    node = schema.value
    for key in _schema_path(path):
        node = node.get(key) if isinstance(node, dict) else None
    return node if isinstance(node, dict) else {}


def _schema_path(path: _Path) -> _Path:
    return tuple(part for key in path for part in ("properties", key))


def _description(schema: PlacedJson, path: _Path) -> tuple[Text | None, Place | None]:
    node = _schema_node(schema, path)
    for field in ("label", "description"):
        said = node.get(field)
        both = said if isinstance(said, dict) else {"en": said}
        en, zh = (
            s.strip() if isinstance(s := both.get(lang), str) else "" for lang in ("en", "zh")
        )
        if en or zh:
            return Text(en, zh), schema.place(*_schema_path(path), field)
    return None, None


def _python_setters(tree: Tree) -> dict[_Path, Place]:
    """(section, key) for each parameter of a `set_<section>_options`.

    A section that has no such function is set as a whole, through `set_options`: (section,).
    """
    named: dict[_Path, Place] = {}
    whole: dict[_Path, Place] = {}
    for file in prose.PYTHON_SETTERS:
        for function in _functions(tree.text(file) or ""):
            setter = _SETTER.fullmatch(function.name)
            for parameter in (*function.args.args, *function.args.kwonlyargs):
                place = Place(file, parameter.lineno)
                if setter:
                    named.setdefault((setter[1], parameter.arg), place)
                elif function.name == "set_options" and parameter.arg.endswith("_options"):
                    whole[(parameter.arg.removesuffix("_options"),)] = place
    with_setter = {path[:1] for path in named}
    return named | {path: place for path, place in whole.items() if path not in with_setter}


def _functions(text: str) -> list[ast.FunctionDef]:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    return [node for node in module.body if isinstance(node, ast.FunctionDef)]
