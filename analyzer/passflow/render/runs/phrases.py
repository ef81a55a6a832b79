"""What the outputs about real compiles share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from posixpath import basename
from typing import Any, TypeVar

from passflow.model import Lang, joined, message
from passflow.render.terminal import padding, wrap
from passflow.report.ranked import Ranked
from passflow.runs.diff_facts import DumpNode, FieldChange, NodeEdit
from passflow.runs.facts import DumpChange, NamedId
from passflow.wording import word

T = TypeVar("T")

_LABEL_COLUMNS = 11
_MOST_LINES = 12


def say(key: str, lang: Lang, **values: Any) -> str:
    """A message of the `runs` catalogue, worded."""
    return word(message(f"runs.{key}", **values), lang)


def in_a_row(items: Iterable[str], lang: Lang, by: str = "comma") -> str:
    return word(joined(items, by), lang)


def counted(shown: Ranked[T], each: Callable[[T], str], lang: Lang) -> list[str]:
    """A line for each, and one that counts the rest."""
    return [*map(each, shown.items), *[say("join.rest", lang, n=shown.more)] * bool(shown.more)]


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
    listed = in_a_row([*files, *more], lang, "clause")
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
        yield from wrap(in_a_row(items, lang), start)
        if line:
            yield f"{indent}{' ' * _LABEL_COLUMNS}  {line}"
