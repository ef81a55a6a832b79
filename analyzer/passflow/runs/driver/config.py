"""The configuration of the PyPTO that a command uses, and a changed copy of it."""

import copy
import json
import os
import shutil
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from passflow.errors import PassflowError
from passflow.knowledge import layout
from passflow.knowledge import recording as known
from passflow.lookup.assignments import key_named, split_assignment, value_like
from passflow.model import Message, Model, message
from passflow.source.text import decode, read_user_file
from passflow.source.tree import Tree

_Json = dict[str, Any]

_SHEBANG_BYTES = 256


class PyptoConfig(NamedTuple):
    content: _Json
    origin: str
    """The file that it was read from."""
    doubts: tuple[Message, ...] = ()


def find_config(
    command: Sequence[str], tree: Tree, named: Path | None, environment: Mapping[str, str]
) -> PyptoConfig:
    """The file that the user names, else the installed one, else the tree's. Nothing is run."""
    home = next(
        (p for p in _python_path(command, environment) if (p / known.INSTALLED_CONFIG).is_file()),
        None,
    )
    doubts = list(_other_version(home, tree)) if home else []
    path = (
        named or environment.get(known.CONFIG_VARIABLE) or (home and home / known.INSTALLED_CONFIG)
    )
    if path:
        return PyptoConfig(_parsed(read_user_file(Path(path)), str(path)), str(path), tuple(doubts))
    if (text := tree.text(layout.CONFIG)) is None:
        raise PassflowError(message("runs.record.no_config", file=known.INSTALLED_CONFIG))
    doubt = message("runs.record.trees_config", tree=tree.name, file=known.INSTALLED_CONFIG)
    return PyptoConfig(_parsed(text, layout.CONFIG), layout.CONFIG, (doubt,))


def with_settings(config: PyptoConfig, settings: Sequence[str]) -> PyptoConfig:
    """Each setting is `KEY=VALUE`, with a dotted key or the end of just one."""
    content = copy.deepcopy(config.content)
    keys = [".".join(key) for key in _keys(content)]
    for setting in settings:
        name, text = split_assignment(setting)
        key = name if _is_override(name, keys) else key_named(name, keys)
        *path, last = key.split(".")
        section = _section(content, path)
        section[last] = value_like(section.get(last, False), text, key)
    return config._replace(content=content)


def for_recording(config: PyptoConfig, model: Model, disabled: Sequence[str], dumps: bool) -> _Json:
    """`disabled` are identifiers; each is switched off in every strategy that lists it."""
    content = copy.deepcopy(config.content)
    switches = {known.TIMES: True, known.DUMP: dumps}
    _section(content, known.PASS_DEFAULTS).update(switches)
    overrides = _section(content, known.PASS_OVERRIDES)
    for key in _keys(overrides):
        if key[-1] in switches:
            _section(overrides, key[:-1])[key[-1]] = switches[key[-1]]
    for name, strategy in model.strategies.items():
        for entry in strategy.entries:
            if entry.identifier in disabled:
                _section(overrides, (name, entry.identifier))[known.DISABLE] = True
    return content


def _python_path(command: Sequence[str], environment: Mapping[str, str]) -> Iterator[Path]:
    """Where the command's Python is likely to look for packages."""
    yield from map(Path, filter(None, environment.get("PYTHONPATH", "").split(os.pathsep)))
    search = environment.get("PATH")
    program = shutil.which(command[0], path=search)
    words = (*command, *(_shebang(Path(program)) if program else ()))
    pythons = [word for word in words if Path(word).name.startswith("python")]
    found = [shutil.which(python, path=search) for python in pythons]
    for python in filter(None, found if any(found) else [shutil.which("python3", path=search)]):
        # Not resolved: a virtual environment's Python is a link out of it.
        prefix = Path(python).absolute().parent.parent
        own = [prefix] if (prefix / "pyvenv.cfg").exists() else _system(prefix, environment)
        for folder in own:
            yield from sorted(folder.glob("lib*/python3*/*-packages"), reverse=True)


def _system(prefix: Path, environment: Mapping[str, str]) -> list[Path]:
    return [Path(environment.get("HOME", os.sep), ".local"), prefix / "local", prefix]


def _shebang(program: Path) -> list[str]:
    try:
        with program.open("rb") as file:
            first = file.readline(_SHEBANG_BYTES)
    except OSError:
        return []
    return decode(first[2:]).split() if first.startswith(b"#!") else []


def _other_version(home: Path, tree: Tree) -> Iterator[Message]:
    metadata = next(home.glob(known.INSTALLED_METADATA), None)
    try:
        own = tomllib.loads(tree.text(known.PROJECT_FILE) or "")["project"]["version"]
    except (tomllib.TOMLDecodeError, KeyError, TypeError):
        return
    if metadata and (installed := metadata.stem.partition("-")[2]) != own:
        yield message(
            "runs.record.other_version", installed=installed, own=str(own), tree=tree.name
        )


def _parsed(text: str, origin: str) -> _Json:
    try:
        content = section = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise PassflowError(message("runs.record.not_json", file=origin, why=str(error))) from None
    for key in known.PASS_DEFAULTS:
        if not isinstance(section, dict) or not isinstance(section := section.get(key), dict):
            wanted = ".".join(known.PASS_DEFAULTS)
            raise PassflowError(message("runs.record.foreign_config", file=origin, key=wanted))
    return dict(content)


def _keys(section: _Json, path: tuple[str, ...] = ()) -> list[tuple[str, ...]]:
    return [
        key
        for name, value in section.items()
        for key in (_keys(value, (*path, name)) if isinstance(value, dict) else [(*path, name)])
    ]


def _section(content: _Json, path: Sequence[str]) -> _Json:
    for key in path:
        if not isinstance(content.get(key), dict):
            content[key] = {}
        content = content[key]
    return content


def _is_override(key: str, keys: list[str]) -> bool:
    """A switch of one pass in one strategy need not be in the file yet."""
    parts = tuple(key.split("."))
    return (
        parts[:-3] == known.PASS_OVERRIDES and ".".join((*known.PASS_DEFAULTS, parts[-1])) in keys
    )
