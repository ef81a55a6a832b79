"""Claims in docs that the code can confirm. Only plain forms count: prose is never parsed."""

import re
from collections.abc import Collection, Iterable, Iterator

from passflow.extract.markdown import Block, plain
from passflow.knowledge import layout, prose
from passflow.model import STAGES, Place
from passflow.model.prose import Claim, ClaimKind

Rows = dict[str, tuple[int, str]]
"""The line and value of each labelled row of a note, under its kind of label."""

_LABEL = re.compile(
    "(?:{})".format("|".join(f"(?P<{k}>{v})" for k, v in prose.ROW_LABELS.items()))
    + r"\s*[|:：]\s*(?P<value>.*)",
    re.IGNORECASE,
)
_SUFFIX = "|".join(suffix[1:] for suffix in layout.CPP_SUFFIXES)
_FILE = re.compile(rf"(?<![\w/])([\w/]++)\.(?:({_SUFFIX})\b|\{{([\w, ]+)\}})", re.ASCII)
_REMARK = re.compile(r"（[^（）]*）|\([^()]*\)")
_FILLER = re.compile(rf"{prose.LIST_FILLER}|[\s、,，/。.]")
_DUMP = re.compile(r"Pass\\?_(\d{2,3})\\?_([A-Za-z0-9]+)")


def labelled(blocks: Iterable[Block]) -> Rows:
    rows: Rows = {}
    for block in blocks:
        if block.kind in ("row", "item") and (row := _LABEL.match(block.text.lstrip("|* "))):
            kind = next(kind for kind in prose.ROW_LABELS if row[kind])
            rows.setdefault(kind, (block.line, plain(row["value"].rstrip("| "))))
    return rows


def source_files(rows: Rows) -> list[tuple[str, int]]:
    """The source files that a note lists, with `name.{h,cpp}` spelt out."""
    line, value = rows.get("files", (0, ""))
    return [
        (f"{stem}.{suffix.strip()}", line)
        for stem, one, several in _FILE.findall(value)
        for suffix in (one or several).split(",")
    ]


def note_claims(file: str, subject: str, rows: Rows, passes: Collection[str]) -> Iterator[Claim]:
    def claim(kind: ClaimKind, value: str, line: int) -> Claim:
        return Claim(subject, kind, value, Place(file, line))

    yield from (claim("file", name, line) for name, line in source_files(rows))

    line, value = rows.get("folder", (0, ""))
    if re.fullmatch(r"[\w/]+", value, re.ASCII):
        yield claim("folder", value.strip("/"), line)

    directions: tuple[ClaimKind, ...] = ("after", "before")
    for direction in directions:
        line, value = rows.get(direction, (0, ""))
        for clause in re.split("[;；]", _REMARK.sub("", value)):
            listed = [item for item in _FILLER.split(clause) if item]
            # Anything but a list of names may turn the sense round.
            if all(item.isascii() and item[0].isupper() for item in listed):
                declared = direction == "after" and re.search(prose.DECLARED_RULE, clause)
                for name in (item for item in listed if item in passes and item != subject):
                    yield claim("requires" if declared else direction, name, line)

    line, value = rows.get("stage", (0, ""))
    said = re.findall("[a-z]+", value.lower())
    if "graph" in said and (stages := [s for s in STAGES if s.partition("_")[0] in said]):
        yield claim("stage", " ".join(stages), line)
    if re.search(prose.STOPS_AFTER, value):
        yield claim("stop", "", line)
    for direction in directions:
        for groups in re.findall(prose.NEIGHBOURS[direction], value, re.ASCII):
            if (name := "".join(groups)) in passes and name != subject:
                yield claim(direction, name, line)


def dump_claims(file: str, text: str, passes: Collection[str]) -> Iterator[Claim]:
    """The first use of each numbered dump folder."""
    seen = set()
    for found in _DUMP.finditer(text):
        if found[2] in passes and found.groups() not in seen:
            seen.add(found.groups())
            line = text.count("\n", 0, found.start()) + 1
            yield Claim(found[2], "index", found[1], Place(file, line))
