"""The answer to an error code."""

import re
from collections import Counter
from collections.abc import Sequence
from posixpath import basename

from msgspec import structs

from passflow.errors import PassflowError
from passflow.knowledge import diagnostics as known
from passflow.knowledge import layout
from passflow.model import (
    listed,
    message,
)
from passflow.model.diagnostics import ErrorCode, LogStatement
from passflow.report.explain.answers import RECORD, Answer, NextStep, step
from passflow.report.explain.diagnosis import Diagnosis, code_of, diagnose
from passflow.report.explain.subjects import ambiguous
from passflow.report.ranked import Ranked
from passflow.report.view import PipelineView
from passflow.workspace import Workspace

_MOST_RAISED = 4
_MOST_PASSES = 6
_TOO_MANY = 40
"""A default code with more places than this points at none of them."""
_PASTE = step("paste", "explain 'THE WHOLE LOG LINE'")


class CodeAnswer(Answer, frozen=True, tag="error-code"):
    code: ErrorCode
    aliases: tuple[str, ...]
    """The other enumerators with this value, which nothing raises."""
    raised: Ranked[Diagnosis]
    by_pass: Ranked[tuple[str, int]]
    """How many of the places lie in each pass's code."""
    next: tuple[NextStep, ...]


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
