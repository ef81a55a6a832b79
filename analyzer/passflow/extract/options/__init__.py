"""Options: their defaults and descriptions, where C++ takes them and how Python sets them."""

import json
from collections.abc import Iterator
from typing import Any

from passflow.extract.json_places import PlacedJson, parse_json
from passflow.knowledge import layout
from passflow.knowledge import options as known
from passflow.model import Option, Place, Text
from passflow.source.tree import Tree

_Path = tuple[str, ...]


OPTION_FILES = (
    *known.FILES,
    layout.CONFIG_SCHEMA,
    *known.KEY_HEADERS,
    known.LOADER,
    *known.OPERATION_BUILDERS,
    known.OPERATION_HEADER,
    *known.PYTHON_MODULES,
    known.GLOBAL_READER,
)
"""Every file that `read_options` looks at, whether or not the tree has it."""


def read_options(tree: Tree) -> dict[str, Option]:
    """Each option of the configuration file under its dotted key, in the file's order."""
    from passflow.extract.options.reads import read_option_reads
    from passflow.extract.options.setters import PythonSetters

    schema = _json(tree, layout.CONFIG_SCHEMA)
    reads = read_option_reads(tree)
    setters = PythonSetters(tree, reads.constants)
    options: dict[str, Option] = {}
    for file in known.FILES:
        config = _json(tree, file)
        for path, default in _leaves(config.value, (), schema):
            key = ".".join(path)
            member, member_source = reads.members.get(key, ("", None))
            description, description_source = _description(schema, path)
            read_from_file = reads.from_file(key)
            setter = setters.of(key, bool(read_from_file))
            received = (f"{known.STRUCT}::{member}",) if member else ()
            options[key] = Option(
                key=key,
                default=json.dumps(default, ensure_ascii=False),
                source=config.place(*path),
                member=member,
                member_source=member_source,
                description=description,
                description_source=description_source,
                python=setter.source if setter else None,
                states=(*received, path[-1], *reads.fields.get(key, ())),
                setter=setter,
                read_from_file=read_from_file,
            )
    return options


def pass_option_names(tree: Tree) -> list[str]:
    """The last part of each key that is meant for passes: how docs name these options."""
    nothing = PlacedJson("", {}, {})
    paths = (
        path for file in known.FILES for path, _ in _leaves(_json(tree, file).value, (), nothing)
    )
    return sorted({p[-1] for p in paths if len(p) > 1 and p[-2] in known.PASS_SECTIONS})


def _json(tree: Tree, file: str) -> PlacedJson:
    text = tree.text(file)
    return PlacedJson(file, {}, {}) if text is None else parse_json(text, file)


def _leaves(section: Any, above: _Path, schema: PlacedJson) -> Iterator[tuple[_Path, Any]]:
    for key, value in section.items() if isinstance(section, dict) else ():
        path = (*above, key)
        if key in known.OVERRIDE_SECTIONS:
            continue
        # An object is a section, unless it is a map among the options of passes.
        is_map = (
            bool(above)
            and above[-1] in known.PASS_SECTIONS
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
