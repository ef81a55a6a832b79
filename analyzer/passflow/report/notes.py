"""passflow's own notes, as far as this tree has the very code that they were checked against."""

from collections.abc import Iterator, Mapping
from hashlib import sha256
from posixpath import normpath
from typing import Any, Literal

from msgspec import structs

from passflow.knowledge import layout, prose
from passflow.model import Place, Text
from passflow.report.facts import Note, OptionUse
from passflow.report.view import PipelineView

NoteKind = Literal["when", "how", "order", "option", "picture"]
Written = Mapping[str, Any]
"""A note as `notes.toml` has it."""

_DIGITS = 10


def notes(view: PipelineView, name: str, kind: NoteKind) -> tuple[Note, ...]:
    return tuple(note for _, note in checked(view, name, kind))


def checked(view: PipelineView, name: str, kind: NoteKind) -> Iterator[tuple[Written, Note]]:
    for written in _applicable(view, name):
        if written["kind"] == kind and (code := code_behind(view, name, written)):
            source, digest = code
            if digest == written["digest"]:
                options = tuple(view.model.options[key] for key in written.get("options", ()))
                files = _files(view, name, written)
                cited = (view.excerpts.definition(each, files) for each in written.get("cites", ()))
                related = tuple(place for place, _ in filter(None, cited))
                yield written, Note(Text(written["en"], written["zh"]), source, options, related)


def describer(option: str) -> str | None:
    """The pass among whose notes is one on this option."""
    table = prose.table("notes")
    return next((n for n in table if any(w.get("describes") == option for w in table[n])), None)


def explained(view: PipelineView, use: OptionUse) -> OptionUse:
    """With our words for an option whose schema misleads."""
    found = checked(view, describer(use.option.key) or "", "option")
    ours = (note for written, note in found if written["describes"] == use.option.key)
    return structs.replace(use, note=next(ours, None))


def is_outdated(view: PipelineView, name: str) -> bool:
    """Whether some note is left out although this tree has code of the names that it lists."""
    found = ((code_behind(view, name, each), each["digest"]) for each in _applicable(view, name))
    return any(code and code[1] != digest for code, digest in found)


def code_behind(view: PipelineView, name: str, written: Written) -> tuple[Place, str] | None:
    """The place of its first definition, and a digest of them all. None if one is missing."""
    files = _files(view, name, written)
    found = []
    for symbol in written["code"]:
        if (definition := view.excerpts.definition(symbol, files)) is None:
            return None
        found.append(definition)
    code = "".join("".join(text for _, text in found).split())
    return found[0][0], sha256(code.encode()).hexdigest()[:_DIGITS]


def _files(view: PipelineView, name: str, written: Written) -> list[str]:
    files = [normpath(f"{layout.SOURCES}/{file}") for file in written.get("files", ())]
    for each in (name, *written.get("follows", ()), *written.get("precedes", ())):
        own = (file for file in view.model.passes[each].files if file.startswith(layout.PASSES))
        files += sorted(own, key=lambda file: (view.distance(each, file), file))
    return files


def _applicable(view: PipelineView, name: str) -> Iterator[Written]:
    """Those whose passes stand in the order that they speak of, and whose options exist.

    A note on one path through its pass needs the chosen chips and options to take that path.
    """
    for written in prose.table("notes").get(name, ()) if name in view.model.passes else ():
        if (
            all(view.precedes(other, name) for other in written.get("follows", ()))
            and all(view.precedes(name, other) for other in written.get("precedes", ()))
            and all(key in view.model.options for key in written.get("options", ()))
            and ("path" not in written or _calls(view, name, written["path"]))
        ):
            yield written


def _calls(view: PipelineView, name: str, function: str) -> bool:
    steps = (s for s in view.model.passes[name].steps if s.function.rpartition(":")[2] == function)
    return any(view.runs_by_default(name, step.when) for step in steps)
