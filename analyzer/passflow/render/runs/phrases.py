"""What the outputs about real compiles share: their phrases, and their form in JSON."""

from collections.abc import Iterator, Sequence
from posixpath import basename
from typing import Any

import msgspec

from passflow.model import Lang, Message
from passflow.render.terminal import padding, wrap
from passflow.runs.diff_facts import DumpNode, FieldChange, NodeEdit
from passflow.runs.facts import DumpChange, NamedId
from passflow.wording import phrase, word

_LABEL_COLUMNS = 11
_MOST_LINES = 12


def say(key: str, lang: Lang, **values: object) -> str:
    """A phrase of the `runs` catalogue."""
    return phrase(f"runs.{key}", lang, one=values.get("n") == 1).format_map(values)


def in_both_languages(value: Any) -> Any:
    """Facts as JSON values, each message as an object with `en` and `zh`."""
    if isinstance(value, Message):
        return {"en": word(value, "en"), "zh": word(value, "zh")}
    if isinstance(value, msgspec.Struct):
        value = msgspec.structs.asdict(value)
    if isinstance(value, dict):
        return {key: in_both_languages(item) for key, item in value.items()}
    return [in_both_languages(item) for item in value] if isinstance(value, list | tuple) else value


def cut(lines: list[str], most: int, lang: Lang, rest: str = "join.rest") -> list[str]:
    return lines[:most] + [say(rest, lang, n=len(lines) - most)] * (len(lines) > most)


def node_name(node: DumpNode | NamedId, lang: Lang) -> str:
    """As PyPTO's errors write an operation."""
    return (
        f"{node.label}[{node.id}]" if node.kind == "op" else say("trace.tensor", lang, id=node.id)
    )


def code_line(change: DumpChange | NodeEdit | FieldChange, lang: Lang) -> str:
    """Every line that can make it: the first alone is often not the one that did."""
    if not (change.source and change.others):
        return say(f"trace.line_{change.match}", lang, place=change.source)
    places = (change.source, *change.others)
    by_file: dict[str, list[str]] = {}
    for place in places[:_MOST_LINES]:
        by_file.setdefault(place.file, []).append(str(place.line))
    files = (
        f"{file if file == change.source.file else basename(file)}:{', '.join(lines)}"
        for file, lines in by_file.items()
    )
    more = [say("join.more", lang, n=len(places) - _MOST_LINES)] * (len(places) > _MOST_LINES)
    listed = say("join.clause", lang).join([*files, *more])
    return say(f"trace.lines_{change.match}", lang, places=listed)


def change_lines(
    changes: Sequence[DumpChange],
    lang: Lang,
    indent: str,
    marked: bool = False,
    places: bool = False,
) -> Iterator[str]:
    """By kind, and with `places` by line too. With `marked`, an unpredicted change gets a `?`."""
    groups: dict[tuple[str, str], list[str]] = {}
    for change in changes:
        count = f"({change.count})" if change.kind in ("added", "removed") else ""
        said = f"{change.subject}{count}{'?' * (marked and change.match == 'none')}"
        # A pass that can copy any operation has no line that makes this one.
        is_known = change.match == "exact" or (change.source and change.kind != "added")
        line = code_line(change, lang) if places and is_known else ""
        groups.setdefault((change.kind, line), []).append(said)
    for (kind, line), items in groups.items():
        label = say(f"change.{kind}", lang)
        start = f"{indent}{label}{padding(label, _LABEL_COLUMNS)}"
        yield from wrap(say("join.list", lang).join(items), start)
        if line:
            yield f"{indent}{' ' * _LABEL_COLUMNS}  {line}"
