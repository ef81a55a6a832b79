"""The answers to pasted log lines and to an error code."""

import re
from collections import Counter
from collections.abc import Sequence
from posixpath import basename
from typing import NamedTuple

from msgspec import structs

from passflow.errors import PassflowError
from passflow.knowledge import diagnostics as known
from passflow.knowledge import layout, prose
from passflow.model import Model, listed, message
from passflow.model.code_map import CodeMap
from passflow.model.diagnostics import Diagnostics, ErrorCode, LogStatement
from passflow.report.explain.diagnosis import RECORD, diagnose, step
from passflow.report.explain.failure_answers import CodeAnswer, Diagnosis, LogAnswer, NextStep
from passflow.report.explain.names import ambiguous
from passflow.report.ranked import Ranked
from passflow.report.refusals import refusals
from passflow.report.view import PipelineView
from passflow.report.vocabulary import member_of
from passflow.runs.orders import pass_of
from passflow.topics.log_lines import Match, Record, is_at, matches, read_record
from passflow.workspace import Workspace

_MOST_TRIED = 25
"""How many lines of a paste are looked up, from its first error on and from its end back."""
_MOST_OTHERS = 3
_MOST_REFUSALS = 4
_MOST_RAISED = 4
_MOST_PASSES = 6
_TOO_MANY = 40
"""A default code with more places than this points at none of them."""
_PASTE = step("paste", "explain 'THE WHOLE LOG LINE'")
FAILING = ("error", "assertion")
_PLUMBING = tuple(f"{layout.PASSES}/{folder}/" for folder in prose.PLUMBING_FOLDERS)


class Paste(NamedTuple):
    """Pasted text, and the line of it that says most."""

    text: str
    record: Record
    found: list[Match]


def code_of(view: PipelineView, workspace: Workspace) -> CodeMap | None:
    return None if view.model.declared_only else workspace.code_map()


def read_paste(text: str, diagnostics: Diagnostics) -> Paste | None:
    """The first error causes the rest. Without any, the last line says where it stopped."""
    lines = [line for line in text.splitlines() if line.strip()]
    start = next((at for at, line in enumerate(lines) if re.search(known.FAILURE, line)), None)
    errors = [] if start is None else lines[start : start + _MOST_TRIED]
    tried = (
        Paste(text, record, matches(record, diagnostics.statements))
        for record in map(read_record, (*errors, *reversed(lines[-_MOST_TRIED:])))
        if not (lines[1:] and re.match(known.TRACEBACK, record.whole))
    )
    return next((paste for paste in tried if paste.found), None)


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


def codes_named(typed: str, codes: Sequence[ErrorCode]) -> list[ErrorCode]:
    """By number, in any spelling, or by enumerator."""
    number = re.fullmatch(known.BARE_CODE, typed)
    if number:
        spelt = known.CODE_PREFIX + number[1].upper()
        return [code for code in codes if spelt in (code.code, code.printed)]
    tail = "::" + "::".join(typed.split("::")[-2:])
    named = [code for code in codes if f"::{code.name}".endswith(tail)]
    if named[1:]:
        raise ambiguous(typed, (f"{code.code} ({code.name})" for code in named))
    return named


def unknown_code(typed: str, codes: Sequence[ErrorCode]) -> PassflowError:
    if not codes:
        return PassflowError(message("failures.error.no_codes", code=typed))
    value = int(typed[-known.CODE_DIGITS :], 16)
    near = sorted(codes, key=lambda code: abs(int(code.code[1:], 16) - value))[:2]
    names = listed(f"{code.code} ({code.name})" for code in near)
    return PassflowError(message("failures.error.code", code=typed, near=names))


def about_codes(
    view: PipelineView, workspace: Workspace, codes: Sequence[ErrorCode]
) -> list[CodeAnswer]:
    """Of enumerators that share a value, those that something raises."""
    raised: dict[str, list[LogStatement]] = {code.name: [] for code in codes}
    for statement in workspace.diagnostics.statements:
        if statement.level != "text" or not re.search(known.ERROR_HEADER, statement.source.file):
            raised.get(statement.code, []).append(statement)
    used = [code for code in codes if raised[code.name]] or codes[:1]
    most = 1 if used[1:] else _MOST_RAISED
    answers = [_about_code(view, workspace, code, raised[code.name], most) for code in used]
    aliases = tuple(other.name for other in codes if other not in used)
    return [
        *(structs.replace(answer, next=()) for answer in answers[:-1]),
        structs.replace(answers[-1], aliases=aliases),
    ]


def _about_code(
    view: PipelineView,
    workspace: Workspace,
    code: ErrorCode,
    raised: list[LogStatement],
    most: int,
) -> CodeAnswer:
    if code.default_of and len(raised) > _TOO_MANY and not view.everything:
        return CodeAnswer(code, (), Ranked(more=len(raised)), Ranked(), (_PASTE,))
    every = diagnose(view, code_of(view, workspace) if raised else None, raised)
    every.sort(key=lambda found: _rank(view, found))
    owners = Counter(
        found.passes.items[0].name
        if found.passes.total == 1
        else basename(found.statement.source.file)
        for found in every
    )
    in_passes = any(found.passes for found in every)
    return CodeAnswer(
        code,
        (),
        view.cut(every, most),
        view.cut(owners.most_common(), _MOST_PASSES),
        (*([_PASTE] if len(every) != 1 else []), *([RECORD] if in_passes else [])),
    )


def _rank(view: PipelineView, found: Diagnosis) -> tuple[object, ...]:
    """What an ordinary compile can print comes first."""
    first = found.passes.items[0] if found.passes else None
    return (
        found.statement.level == "text",
        not found.statement.source.file.startswith(layout.PASSES),
        found.passes.total != 1,
        first is not None and not (first.when.by_default and view.runs_on(first.name)),
        bool(found.passes_on),
    )
