"""Adding accepted findings to the configuration, and changing nothing else in it."""

import codecs
import os
from collections.abc import Iterable, Iterator
from typing import Any

import tomlkit
from msgspec import structs
from tomlkit.exceptions import TOMLKitError

from passflow.errors import PassflowError, system_reason
from passflow.lint.accepted import code_of
from passflow.lint.rules import broken_invariant, unresolved, unused_accept
from passflow.model import Finding, message
from passflow.settings import (
    SHARED_FILE,
    Accepted,
    Config,
    own_config,
    parse_settings,
)
from passflow.source.text import decode, wide_or_marked_encoding
from passflow.source.tree import Tree
from passflow.source.writing import replace_file


def record_accepted(
    tree: Tree, findings: Iterable[Finding], reason: str, named: Config | None = None
) -> tuple[str, int]:
    """Returns the file and the number of new entries. It is written whole or not at all."""
    if not reason.strip():
        raise PassflowError(message("settings.accept.empty_reason"))
    config = named or own_config(tree)
    file, old = config.file, config.settings()
    entries = tuple(
        dict.fromkeys(_entry(f, reason) for f in findings if f.rule != unused_accept.RULE.name)
    )
    if not entries:
        return file, 0
    path, wanted = tree.root / file, structs.replace(old, accept=(*old.accept, *entries))
    if os.path.lexists(path) and not os.access(path, os.W_OK):
        raise PassflowError(message("settings.accept.read_only", path=str(path)))
    for data in _drafts(path.read_bytes() if named else tree.read(file) or b"", file, entries):
        try:
            if parse_settings(decode(data), file) != wanted:
                continue
        except PassflowError:
            continue
        try:
            replace_file(path, data)
        except OSError as error:
            said = message("settings.accept.unwritable", path=str(path), why=system_reason(error))
            raise PassflowError(said) from error
        return file, len(entries)
    raise PassflowError(message("settings.accept.undisturbed", file=file))


def _entry(found: Finding, reason: str) -> Accepted:
    is_gap = found.rule == unresolved.RULE.name and not found.passes
    if is_gap or found.rule == broken_invariant.RULE.name:
        return Accepted(found.rule, reason, (), found.source.file, code_of(found))
    return Accepted(found.rule, reason, found.passes, found.source.file)


def _drafts(data: bytes, file: str, entries: tuple[Accepted, ...]) -> Iterator[bytes]:
    """Tables at the end leave every byte alone. An inline array has to be edited in place."""
    encoding = _encoding(data)
    try:
        marked = data.decode(encoding, "surrogateescape")
        text = marked.removeprefix("\ufeff")
        newline = next((end for end in ("\r\n", "\n", "\r") if end in text), "\n")
        keys = ("tool", "passflow", "accept") if file.endswith(SHARED_FILE) else ("accept",)
        tables = "\n".join(f"[[{'.'.join(keys)}]]\n{tomlkit.dumps(_fields(e))}" for e in entries)
        gap = "" if not text else "\n" if text.endswith(("\n", "\r")) else "\n\n"
        yield data + (gap + tables).replace("\n", newline).encode(encoding)

        document = tomlkit.parse(text.replace(newline, "\n"))
        array: Any = document
        for key in keys:
            array = array[key]
        for entry in entries:
            item = tomlkit.inline_table()
            item.update(_fields(entry))
            array.append(item)
        edited = marked.removesuffix(text) + document.as_string().replace("\n", newline)
        yield edited.encode(encoding, "surrogateescape")
    except (UnicodeError, KeyError, TOMLKitError):
        return


def _fields(entry: Accepted) -> dict[str, object]:
    fields = {"rule": entry.rule, "passes": list(entry.passes), "file": entry.file}
    fields |= {"code": entry.code, "reason": entry.reason}
    return {key: value for key, value in fields.items() if value}


def _encoding(data: bytes) -> str:
    """A codec that neither drops nor adds a byte order mark."""
    found = wide_or_marked_encoding(data)
    if found in ("utf-16", "utf-32"):
        return f"{found}-le" if data.startswith(codecs.BOM_UTF16_LE) else f"{found}-be"
    if found:
        return found.removesuffix("-sig")
    try:
        data.decode()
    except UnicodeDecodeError:
        return "gb18030"
    return "utf-8"
