"""`impact` on one screen, for a terminal and as Markdown."""

import shlex
from collections.abc import Sequence
from posixpath import basename

from markupsafe import Markup
from msgspec import structs

from passflow.graph.test_choice import gtest_filter
from passflow.impact.facts import HelperChange, Impact, NewOpcode, RunningPass, Target
from passflow.model import Lang
from passflow.model.unit_test import ChosenTest
from passflow.render.behaviours import sentence
from passflow.render.conditions import alternatives, settings
from passflow.render.formatter import Formatter, Links
from passflow.report.impact import shown_impact
from passflow.report.ranked import Ranked
from passflow.report.vocabulary import member_of
from passflow.spelling import short_commit

_MOST_FUNCTIONS = 2
_MOST_NAMED = 4
_ANY_OPCODE = "OP_OLD"


def impact_text(impact: Impact, lang: Lang, files: Sequence[str], everything: bool = False) -> str:
    """`files` are the tree's, from which a cited one has to be told apart."""
    fmt = Formatter(lang, impact, plain=True, everything=everything, among=files)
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
        title = fmt.say("impact.title.change", base=fmt.code(short_commit(impact.base)))
    else:
        named = fmt.clipped((target.target for target in impact.targets), _MOST_NAMED - 1)
        title = fmt.say("impact.title.targets", targets=fmt.some(named, fmt.code))
    if impact.arch:
        title = fmt.say("impact.title.arch", title=title, arch=impact.arch)
    gone = fmt.clipped(map(basename, impact.deleted), _MOST_NAMED)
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
        f"passflow diff {short_commit(impact.base)} {short_commit(impact.revision)}".strip()
    )


def _sections(impact: Impact, old: Formatter, fmt: Formatter) -> list[tuple[Markup, Markup]]:
    shown = shown_impact(impact, fmt.everything)
    changes = fmt.listing(shown.changes, lambda group: sentence(group, old, fmt, impact.arches))
    if impact.base and _has_code(impact) and not changes:
        changes = fmt.say("impact.phrase.no_change")
    bodies = {
        "runs": fmt.listing(shown.targets, lambda alike: _runs(alike, impact.arches, fmt)),
        "changes" if impact.base else "does": changes,
        "helpers": fmt.listing(shown.helpers, lambda helper: _helper(helper, fmt)),
        "opcodes": fmt.listing(shown.opcodes, lambda new: _opcode(new, impact, fmt)),
        "tests": _tests(shown.tests, impact, fmt),
    }
    return [(fmt.say(f"impact.heading.{key}"), body) for key, body in bodies.items() if body]


def _runs(alike: Sequence[Target], arches: Sequence[str], fmt: Formatter) -> Markup:
    label = fmt.some(fmt.clipped(alike, _MOST_FUNCTIONS), lambda target: _target(target, fmt))
    return fmt.say("report.join.label", label=label, text=_runners(alike[0].passes, arches, fmt))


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
    needs = fmt.join(settings(when, fmt, arches), "clause")
    key = "default" if runner.by_default else "off"
    said = fmt.say(f"impact.runs.{key}{'_if' if needs else ''}", settings=needs)
    return fmt.say("impact.runs.check", when=said) if runner.in_check else said


def _helper(helper: HelperChange, fmt: Formatter) -> Markup:
    return fmt.say(
        f"impact.helper.{'gained' if helper.gained else 'lost'}",
        n=len(helper.passes),
        passes=fmt.names(helper.passes, most=_MOST_NAMED),
        file=fmt.file(helper.file),
    )


def _opcode(new: NewOpcode, impact: Impact, fmt: Formatter) -> Markup:
    key = "emitted" if new.emitted_by else "added"
    said = fmt.say(f"impact.opcode.{key}", opcode=fmt.state(new.opcode), name=new.emitted_by)
    words = ["passflow explain", member_of(new.opcode)]
    words += [f"--like {member_of(old)}" for old in new.like or [_ANY_OPCODE]]
    words += [f"--rev {short_commit(impact.revision)}"] if impact.revision else []
    offer = fmt.say(
        f"impact.opcode.{'gaps' if new.unhandled else 'handled' if new.like else 'offer'}",
        n=len(new.unhandled),
        like=alternatives(new.like, fmt),
        command=fmt.code(" ".join(words)),
    )
    return fmt.join([fmt.cited(said, new.source), offer], "clause")


def _tests(shown: Ranked[ChosenTest], impact: Impact, fmt: Formatter) -> Markup:
    if not shown:
        return fmt.say("impact.phrase.no_tests") if impact.targets else fmt.markup()

    def row(test: ChosenTest) -> Markup:
        return fmt.say("report.join.label", label=fmt.place(test.source), text=test.reason)

    flag = shlex.quote(gtest_filter(shown.items))
    return fmt.paragraphs([fmt.listing(shown, row), fmt.code(f"--gtest_filter={flag}")])
