"""The answer to pasted log lines."""

import re

from passflow.knowledge import diagnostics as known
from passflow.knowledge import layout, prose
from passflow.lookup.log_lines import (
    Fit,
    Paste,
    is_at,
)
from passflow.lookup.names import pass_of
from passflow.model import (
    Model,
    Place,
    Refusal,
)
from passflow.model.diagnostics import ErrorCode, LogStatement
from passflow.report.explain.answers import RECORD, Answer, NextStep, step
from passflow.report.explain.diagnosis import Diagnosis, code_of, diagnose
from passflow.report.facts import Position
from passflow.report.ranked import Ranked
from passflow.report.refusals import refusals
from passflow.report.view import PipelineView
from passflow.report.vocabulary import member_of
from passflow.workspace import Workspace

_MOST_OTHERS = 3
_MOST_REFUSALS = 4
FAILING = ("error", "assertion")
_PLUMBING = tuple(f"{layout.PASSES}/{folder}/" for folder in prose.PLUMBING_FOLDERS)


class LogAnswer(Answer, frozen=True, tag="log"):
    found: Diagnosis
    fit: Fit
    logged_at: Place | None
    """The place that the log gives, if the statement is elsewhere in this tree."""
    named: str
    """The pass that the log names."""
    positions: tuple[Position, ...]
    code: ErrorCode | None
    others: Ranked[LogStatement]
    """Those that fit as well."""
    lines: int
    """How many lines were given. The answer is for the first error, or else for the last line."""
    refusals: Ranked[Refusal]
    """Where the line only says that a pass failed: what that pass refuses."""
    next: tuple[NextStep, ...]


def about_log(view: PipelineView, workspace: Workspace, paste: Paste) -> LogAnswer:
    record, fit = paste.record, paste.found[0].fit
    code, named = code_of(view, workspace), _named_pass(view.model, paste)
    every = diagnose(view, code, [match.statement for match in paste.found], named)
    found = next((d for d in every if any(r.name == named for r in d.passes.items)), every[0])
    statement = found.statement
    names = [each.name for each in found.passes.items]
    is_general = statement.source.file.startswith(_PLUMBING)
    if is_general:  # every pass runs it
        found, names = Diagnosis(statement, found.function, Ranked()), []
    name = "" if names[1:] else next(iter(names), named)
    only_failed = bool(name and is_general and statement.level in FAILING)
    codes = (c for c in workspace.diagnostics.codes if c.name == statement.code)
    return LogAnswer(
        found,
        fit,
        record.place if record.place and not is_at(statement, record.place) else None,
        name,
        view.positions.get(name, ()),
        next((c for c in codes if c.advice or not c.default_of), None),
        view.cut((d.statement for d in every if d.statement != statement), _MOST_OTHERS),
        sum(bool(line.strip()) for line in paste.text.splitlines()),
        view.cut(refusals(view, name) if only_failed else (), _MOST_REFUSALS),
        _after_log(found, name),
    )


def _named_pass(model: Model, paste: Paste) -> str:
    """The pass that is said to have failed, or else the first that the line names."""
    failed = re.findall(known.PASS_FAILED, paste.text)
    names = (pass_of(model, word) for word in (*failed, *re.findall(r"\w+", paste.record.whole)))
    return next((name for name in names if name in model.passes), "")


def _after_log(found: Diagnosis, name: str) -> tuple[NextStep, ...]:
    steps = []
    if found.passes_on and found.function:
        steps.append(step("callee", "explain", found.passes_on))
    for setters in found.setters[:1]:
        steps.append(step("state", "explain", setters.before, member_of(setters.state)))
    if found.statement.level not in FAILING and name:
        return (step("pass", "explain", name),)
    if name or found.passes:
        return (RECORD, *steps)
    if re.search(known.SOME_PASS_FAILED, found.statement.text):
        return step("first_error", "explain 'THE FIRST [ERROR] LINE'"), step(
            "which", "record -- CMD"
        )
    return tuple(steps) or (step("run", "verify --run LOG"),)
