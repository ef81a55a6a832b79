"""`impact` on one screen, for a terminal and as Markdown."""

import shlex
from collections.abc import Callable, Sequence
from posixpath import basename
from typing import TypeVar

from markupsafe import Markup
from msgspec import structs

from passflow.graph.test_choice import gtest_filter
from passflow.impact.facts import FIRST_TESTS, Impact, NewOpcode, RunningPass, Target
from passflow.model import Lang
from passflow.model.unit_test import ChosenTest
from passflow.render.behaviours import grouped, sentence
from passflow.render.conditions import alternatives, settings
from passflow.render.formatter import Formatter, Links
from passflow.report.ranked import Ranked

T = TypeVar("T")

_MOST_TARGETS = 6
_MOST_CHANGES = 7
_MOST_OPCODES = 3
_MOST_NAMED = 4
_ANY_OPCODE = "OP_OLD"


def impact_text(impact: Impact, lang: Lang, everything: bool = False) -> str:
    fmt = Formatter(lang, impact, plain=True, everything=everything)
    parts = (fmt.labelled(label, body) for label, body in _sections(impact, fmt, fmt))
    return "\n\n".join(map(str, (_lead(impact, fmt), *parts)))


def impact_markdown(
    impact: Impact, lang: Lang, old: Links, new: Links, everything: bool = False
) -> str:
    old_fmt, fmt = (Formatter(lang, impact, links, everything=everything) for links in (old, new))
    parts = (f"### {label}\n\n{body}" for label, body in _sections(impact, old_fmt, fmt))
    return "\n\n".join((f"## {_lead(impact, fmt)}", *parts))


def _lead(impact: Impact, fmt: Formatter) -> Markup:
    if impact.base:
        title = fmt.say("impact.title.change", base=fmt.code(impact.base[:9]))
    else:
        named = Ranked.of((target.target for target in impact.targets), _MOST_NAMED - 1)
        title = fmt.say("impact.title.targets", targets=fmt.some(named, fmt.code))
    if impact.arch:
        title = fmt.say("impact.title.arch", title=title, arch=impact.arch)
    gone = Ranked.of(map(basename, impact.deleted), None if fmt.everything else _MOST_NAMED)
    return fmt.paragraphs(
        [
            title,
            impact.deleted and fmt.say("impact.phrase.deleted", files=fmt.some(gone, fmt.code)),
            impact.base and not _has_code(impact) and fmt.say("impact.phrase.no_code"),
            impact.pipeline_changed
            and fmt.say("impact.phrase.pipeline", command=_diff(impact, fmt)),
        ]
    )


def _has_code(impact: Impact) -> bool:
    return bool(impact.targets or impact.deleted)


def _diff(impact: Impact, fmt: Formatter) -> Markup:
    return fmt.code(
        f"passflow diff {(impact.base or '')[:9]} {(impact.revision or '')[:9]}".strip()
    )


def _sections(impact: Impact, old: Formatter, fmt: Formatter) -> list[tuple[Markup, Markup]]:
    changes = _list(
        grouped(impact.changes),
        _MOST_CHANGES,
        lambda group: sentence(group, old, fmt, impact.arches),
        fmt,
    )
    if impact.base and _has_code(impact) and not changes:
        changes = fmt.say("impact.phrase.no_change")
    bodies = {
        "runs": _runs(impact, fmt),
        "changes" if impact.base else "does": changes,
        "opcodes": _list(impact.opcodes, _MOST_OPCODES, lambda new: _opcode(new, impact, fmt), fmt),
        "tests": _tests(impact, fmt),
    }
    return [(fmt.say(f"impact.heading.{key}"), body) for key, body in bodies.items() if body]


def _list(items: Sequence[T], most: int, each: Callable[[T], object], fmt: Formatter) -> Markup:
    is_whole = fmt.everything or len(items) == most + 1
    return fmt.listing(Ranked.of(items, None if is_whole else most), each)


def _runs(impact: Impact, fmt: Formatter) -> Markup:
    """Of a change, the functions that the same passes run alike share a line."""
    rows: dict[object, tuple[Markup, list[Target]]] = {}
    for target in impact.targets:
        said = _runners(target.passes, impact.arches, fmt)
        key = (said, *(r.name for r in target.passes)) if impact.base else target.target
        rows.setdefault(key, (said, []))[1].append(target)

    def row(each: tuple[Markup, list[Target]]) -> Markup:
        said, targets = each
        named = Ranked.of(dict.fromkeys(targets), None if fmt.everything else 2)
        label = fmt.some(named, lambda target: _target(target, fmt))
        return fmt.say("report.join.label", label=label, text=said)

    if not impact.base:  # what was asked for by name is never left out
        return fmt.bullets(map(row, rows.values()))
    return _list(list(rows.values()), _MOST_TARGETS, row, fmt)


def _target(target: Target, fmt: Formatter) -> Markup:
    if target.function:
        return fmt.cited(fmt.code(target.function), target.source)
    return fmt.file(target.source.file)


def _runners(runners: Sequence[RunningPass], arches: Sequence[str], fmt: Formatter) -> Markup:
    by_when: dict[Markup, list[str]] = {}
    for runner in runners:
        by_when.setdefault(_when(runner, arches, fmt), []).append(runner.name)
    said = (
        fmt.say("impact.runs.when", passes=fmt.names(names, most=_MOST_NAMED), when=when)
        for when, names in by_when.items()
    )
    return fmt.join(said, "clause") or fmt.say("impact.runs.none")


def _when(runner: RunningPass, arches: Sequence[str], fmt: Formatter) -> Markup:
    if not runner.scheduled:
        return fmt.say("impact.runs.unscheduled")
    never = tuple(arch for arch in arches if arch not in runner.arches)
    when = structs.replace(runner.when, never_on=never)
    needs = fmt.join(settings(when, fmt, arches))
    key = "default" if runner.by_default else "off"
    said = fmt.say(f"impact.runs.{key}{'_if' if needs else ''}", settings=needs)
    return fmt.say("impact.runs.check", when=said) if runner.in_check else said


def _opcode(new: NewOpcode, impact: Impact, fmt: Formatter) -> Markup:
    key = "emitted" if new.emitted_by else "added"
    said = fmt.say(f"impact.opcode.{key}", opcode=fmt.state(new.opcode), name=new.emitted_by)
    words = ["passflow explain", _bare(new.opcode)]
    words += [f"--like {_bare(old)}" for old in new.like or [_ANY_OPCODE]]
    words += [f"--rev {impact.revision[:9]}"] if impact.revision else []
    offer = fmt.say(
        f"impact.opcode.{'gaps' if new.unhandled else 'handled' if new.like else 'offer'}",
        n=len(new.unhandled),
        like=alternatives(new.like, fmt),
        command=fmt.code(" ".join(words)),
    )
    return fmt.join([fmt.cited(said, new.source), offer], "clause")


def _bare(opcode: str) -> str:
    return opcode.rpartition("::")[2]


def _tests(impact: Impact, fmt: Formatter) -> Markup:
    if not impact.tests:
        return fmt.say("impact.phrase.no_tests") if impact.targets else fmt.markup()

    def row(test: ChosenTest) -> Markup:
        return fmt.say("report.join.label", label=fmt.place(test.source), text=test.reason)

    shown = Ranked.of(impact.tests, None if fmt.everything else FIRST_TESTS)
    flag = shlex.quote(gtest_filter(shown.items))
    return fmt.paragraphs([fmt.listing(shown, row), fmt.code(f"--gtest_filter={flag}")])
