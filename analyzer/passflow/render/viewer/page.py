"""The viewer's file. site/viewer/ lays it out; here are its data, as plain text in one language.

Each pass's changes are packed as soon as they are read, and the page unpacks only those that it
shows or searches. So neither side holds more than a few dumps' worth.
"""

import base64
import json
import zlib
from collections.abc import Iterable
from posixpath import basename
from typing import Any

from passflow.model import Lang, Message, Model, Place, message
from passflow.render import escape
from passflow.render.conditions import condition
from passflow.render.formatter import Formatter
from passflow.render.site.assets import mermaid_script, skeleton_file, words_script
from passflow.render.site.page import offline_page
from passflow.render.viewer.graphs import graphs
from passflow.report.viewer import ChangeRow, Explainer, ShownPass, SourceLine, shown_passes
from passflow.runs.diff_facts import Hunk, PassDiff
from passflow.runs.facts import Failure, RealRun
from passflow.spelling import short_commit
from passflow.wording import word
from passflow.workspace import Workspace

_Json = dict[str, Any]

_STYLES = ("page.css", "assets/reading.css", "assets/diagrams.css", "viewer/viewer.css")
_SCRIPTS = (
    "assets/base.js",
    "assets/reading.js",
    "assets/diagrams.js",
    "viewer/changes.js",
    "viewer/viewer.js",
)
_LONGEST_CODE = 160


def viewer_html(
    workspace: Workspace, model: Model, run: RealRun, diffs: Iterable[PassDiff], lang: Lang
) -> str:
    writer = _Writer(workspace, lang)
    passes = [writer.entry(each) for each in shown_passes(model, run, diffs)]
    notes = (*(o.difference.text for o in run.orders if o.difference), *run.notes, *run.unreadable)
    data = {
        "summary": word(run.summary, lang),
        "tree": word(_tree(workspace), lang),
        "notes": [word(note, lang) for note in dict.fromkeys(notes)],
        "failures": [writer.failure(failure) for failure in run.failures[:1]],
        "passes": passes,
    }
    scripts = [
        words_script(lang, "site", "viewer"),
        f"window.passflowRun = {json.dumps(data)};",
        *([mermaid_script()] if any(entry["hunks"] for entry in passes) else []),
        *map(skeleton_file, _SCRIPTS),
    ]
    title = word(message("viewer.script.title"), lang)
    return offline_page(title, lang, "<aside></aside><main></main>", _STYLES, scripts)


def _tree(workspace: Workspace) -> Message:
    """Not by its path: the file is made to be passed on."""
    if workspace.tree.is_sample:
        return message("viewer.tree.sample")
    if head := workspace.head:
        id = "viewer.tree.revision" if workspace.tree.commit else "viewer.tree.checkout"
        return message(id, commit=short_commit(head))
    return message("viewer.tree.folder")


class _Writer:
    def __init__(self, workspace: Workspace, lang: Lang) -> None:
        self._fmt, self._explainer = Formatter(lang, plain=True), Explainer(workspace)
        self._link = workspace.linker()

    def entry(self, shown: ShownPass) -> _Json:
        diff = shown.diff
        causes: dict[SourceLine, int] = {}
        hunks = [self._hunk(hunk, causes) for hunk in diff.hunks]
        body = {"hunks": hunks, "causes": list(map(self._cause, causes))}
        return {
            "name": diff.name,
            "index": diff.index,
            "function": diff.function,
            "opens": shown.opens,
            "status": shown.status,
            "problem": diff.problem and word(diff.problem, self._fmt.lang),
            "microseconds": diff.microseconds,
            "operations": diff.operations,
            "reordered": diff.reordered,
            "counts": shown.counts,
            "source": self._place(shown.source),
            "failure": shown.failure and self.failure(shown.failure),
            "changes": [
                {
                    "kind": c.kind,
                    "subject": c.subject,
                    "n": c.count,
                    "lines": c.lines,
                    "source": self._place(c.source),
                }
                for c in diff.changes
            ],
            "hunks": len(hunks),
            "packed": base64.b64encode(zlib.compress(json.dumps(body).encode())).decode(),
        }

    def failure(self, failure: Failure) -> _Json:
        lang = self._fmt.lang
        return {
            "text": word(failure.text, lang),
            "record": str(failure.record),
            "errors": failure.errors,
            "source": self._place(failure.refusal.source if failure.refusal else None),
            "ids": [
                {"kind": each.kind, "id": each.id, "label": each.label} for each in failure.ids
            ],
            "causes": [
                {"text": word(cause.text, lang), "places": list(map(self._place, cause.places))}
                for cause in failure.causes
            ],
        }

    def _hunk(self, hunk: Hunk, causes: dict[SourceLine, int]) -> _Json:
        """`causes` numbers those of one pass, which most of its hunks share."""
        edited = (node for node in (*hunk.before, *hunk.after) if node.state != "same")
        scripts = sorted({node.script for node in edited if node.script})
        return {
            "function": hunk.function,
            "alike": hunk.alike,
            **graphs(hunk),
            "ids": [f"{edit.kind} {edit.id}" for edit in hunk.edits],
            "opcodes": sorted({op for edit in hunk.edits for op in (edit.opcode, edit.was) if op}),
            "scripts": [f"{basename(place.file)}:{place.line}" for place in scripts],
            "lines": [
                self._line(line) | {"cause": causes.setdefault(line.cause, len(causes))}
                for line in self._explainer.lines(hunk)
            ],
        }

    def _line(self, line: ChangeRow) -> _Json:
        said = {"action": line.action, "kind": line.kind, "ids": line.ids}
        if field := line.field:
            return said | {"name": field.name, "before": field.before, "after": field.after}
        return said | {"name": line.opcode, "before": line.was}

    def _cause(self, cause: SourceLine) -> _Json:
        return {
            "source": self._place(cause.source),
            "code": escape.clip(cause.code, _LONGEST_CODE),
            "match": cause.match,
            "others": list(map(self._place, cause.others)),
            "when": str(condition(cause.when, self._fmt)),
        }

    def _place(self, place: Place | None) -> _Json | None:
        if place is None:
            return None
        return {"file": place.file, "line": place.line, "address": self._link(place)}
