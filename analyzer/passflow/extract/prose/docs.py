"""What one document says about passes: the passages on them, and claims that can be checked."""

import re
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from passflow.extract.markdown import Block, Section, plain, read_sections
from passflow.extract.prose.claims import dump_claims, labelled, note_claims, source_files
from passflow.knowledge import prose
from passflow.model.prose import Claim, DocFacts, DocProse
from passflow.model.words import as_lines, sentences, words

_NAME = re.compile(r"[A-Z][A-Za-z0-9]{2,}+")
_NOTE_TITLE = re.compile(r"(?:[\d.]+ )?([A-Z][A-Za-z0-9]+)(?: [Pp]ass)?")
_GOAL = re.compile(rf"(?:[\d.]+ ?)?(?:{prose.GOAL_LABEL})", re.IGNORECASE)
_LOGGED = re.compile(r"\b(?:ERROR|WARN|failed)\b")
_MOST_SUBJECTS = 2
"""A passage that names more passes than this is a list of them, and about none."""
_NAME_IN_TITLE = 0.75
"""A name that makes up less of a title is only a part of some other class's."""


class _Subject(NamedTuple):
    tie: Literal["goal", "entry", "mention", "nearby"]
    passes: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()


_Passage = tuple[_Subject, int, str]


def read_doc(file: str, text: str, passes: Collection[str], options: Collection[str]) -> DocFacts:
    """The facts of one page. Most pages name no pass and no option, and are not parsed."""
    named = set(_NAME.findall(text)).intersection(passes)
    keys = [key for key in options if key in text]
    if not named and not keys:
        return DocFacts()

    found: list[_Passage] = []
    claims: list[Claim] = list(dump_claims(file, text, passes))
    for title, sections in _notes(read_sections(text), passes):
        if not title:
            found += _mentions(sections[0], named, keys)
            continue
        rows = labelled(block for section in sections for block in section.blocks)
        sources = tuple(name.rpartition("/")[2] for name, _ in source_files(rows))
        subject = _described_pass(title, passes)
        about = ((subject,), ()) if subject else ((), sources)
        goal = _goal(sections)
        for block in (b for s in sections for b in s.blocks if b.kind != "code"):
            if goal and block.line == goal.line:
                found.append((_Subject("goal", about[0], (), about[1]), block.line, goal.text))
            elif len(named.intersection(_NAME.findall(block.text)) - {subject}) <= 1:
                found.append((_Subject("entry", about[0], (), about[1]), block.line, block.text))
        # A title such as `Scheduler` for the pass `Schedule` may be a helper's: its file tells.
        if subject and (title == subject or (sources and words(sources[0])[:-1] == words(subject))):
            claims += note_claims(file, subject, rows, passes)

    groups: dict[_Subject, list[tuple[int, str]]] = {}
    for about_what, line, said in found:
        groups.setdefault(about_what, []).append((line, plain(said)))
    passages = (DocProse(file, *key, as_lines(lines)) for key, lines in groups.items())
    return DocFacts(tuple(passages), tuple(claims))


def stated_goals(text: str, passes: Collection[str]) -> Iterator[tuple[str, int, str]]:
    """(pass, line, text) for each note that says what its pass is for."""
    for title, sections in _notes(read_sections(text), passes):
        if (subject := _described_pass(title, passes)) and (goal := _goal(sections)):
            yield subject, goal.line, plain(goal.text)
        elif not title:
            yield from _goal_column(sections[0], passes)


def _notes(sections: list[Section], passes: Collection[str]) -> Iterator[tuple[str, list[Section]]]:
    """Each note on a class with its subsections, and each other section without a title."""
    at = 0
    while at < len(sections):
        title, end = _NOTE_TITLE.fullmatch(plain(sections[at].title)), at + 1
        if title and not title[1][1:].islower():
            while end < len(sections) and sections[end].level > sections[at].level:
                end += 1
            blocks = (block for section in sections[at:end] for block in section.blocks)
            if title[1] in passes or source_files(labelled(blocks)):
                yield title[1], sections[at:end]
                at = end
                continue
        elif title and title[1] in passes:
            yield title[1], [sections[at]]
            at += 1
            continue
        yield "", [sections[at]]
        at += 1


def _described_pass(title: str, passes: Collection[str]) -> str:
    """The pass that a note is on: its title is the name, or the name with a short affix."""
    if title in passes:
        return title
    close = [name for name in passes if name in title and len(name) >= _NAME_IN_TITLE * len(title)]
    return close[0] if len(close) == 1 else ""


def _goal(sections: list[Section]) -> Block | None:
    for section in sections:
        for block in section.blocks:
            if block.kind == "paragraph" and _GOAL.fullmatch(plain(section.title)):
                return block
            cells = block.cells if block.kind == "row" else []
            if len(cells) == 2 and cells[1] and _GOAL.fullmatch(plain(cells[0])):
                return block._replace(text=cells[1])
    return next((block for block in sections[0].blocks[:1] if block.kind == "paragraph"), None)


def _goal_column(section: Section, passes: Collection[str]) -> Iterator[tuple[str, int, str]]:
    """The rows of a table that has a column of passes and one of purposes."""
    column = None
    for block in section.blocks:
        cells = [plain(cell) for cell in block.cells] if block.kind == "row" else []
        if heads := [i for i, cell in enumerate(cells) if _GOAL.fullmatch(cell)]:
            column = heads[0]
        elif not cells:
            column = None
        elif column is not None and column < len(cells):
            yield from ((c, block.line, cells[column]) for c in cells[:column] if c in passes)


def _one_subject_each(blocks: list[Block], passes: set[str]) -> Iterator[Block]:
    """A paragraph that names several passes is taken sentence by sentence."""
    for block in blocks:
        if block.kind == "paragraph" and len(passes.intersection(_NAME.findall(block.text))) > 1:
            yield from (block._replace(text=sentence) for sentence in sentences(block.text))
        else:
            yield block


def _mentions(section: Section, passes: set[str], options: list[str]) -> Iterator[_Passage]:
    """The passages that name a pass or an option, and the prose around them."""

    def subjects(text: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        names = passes.intersection(_NAME.findall(text)) if passes else ()
        keys = [
            k
            for k in options
            if k in text and re.search(rf"(?<!\w){re.escape(k)}(?!\w)", text, re.ASCII)
        ]
        return tuple(sorted(names)), tuple(keys)

    names, keys = subjects("\n".join([section.title, *(block.text for block in section.blocks)]))
    if not names and not keys:
        return
    focused = len(names) <= 1 and len(keys) <= _MOST_SUBJECTS
    for block in _one_subject_each(section.blocks, passes):
        own_names, own_keys = subjects(block.text)
        if own_names or own_keys:
            is_example = block.kind == "code" and not _LOGGED.search(block.text)
            if len(own_names) <= _MOST_SUBJECTS and not is_example:
                yield _Subject("mention", own_names, own_keys), block.line, block.text
        elif focused and block.kind == "paragraph":
            yield _Subject("nearby", names, keys), block.line, block.text
