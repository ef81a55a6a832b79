"""The short answer, for a terminal or as JSON for a coding agent."""

from collections.abc import Iterable, Iterator

from markupsafe import Markup

from passflow.model import Place
from passflow.render import description, overview, sections
from passflow.render.phrases import Phrases
from passflow.report.brief import Brief, BriefPass

_SPACIOUS = 5
"""So many passes leave room for a blank line between them."""


def brief_text(found: Brief, files: Iterable[str]) -> str:
    """A citation has the shortest name that is unique among `files`, so that it can be found."""
    report = found.report
    fmt = Phrases(report.lang, (found, [Place(file, 1) for file in files]), plain=True)
    lines: list[str] = [*_head(found, fmt)]
    for each in found.passes:
        name = fmt.aside(each.member.name, *_folders(each, fmt))
        gap = [""] if len(found.passes) <= _SPACIOUS or each is found.passes[0] else []
        lines += [*gap, name, *(f"  {line}" for line in _lines(each, fmt))]
    if order := _order(found, fmt):
        lines += ["", fmt.labelled(fmt.say("report.brief.order"), fmt.bullets(order))]
    return "\n".join([*lines, "", *_caveats(found, fmt), fmt.say("report.brief.more")])


def brief_document(found: Brief) -> dict[str, object]:
    """The same statements, each with the full path of what it cites."""
    report = found.report
    fmt = Phrases(report.lang, plain=True)

    def said(lines: Iterable[Markup]) -> list[str]:
        return list(map(str, lines))

    core = [
        {
            "name": each.member.name,
            "role": "core",
            "why": str(fmt.cited(each.member.why, each.member.why_source)),
            "runs": said(fmt.runs(each.member.profile)),
            "purpose": str(fmt.headline(each.member.profile, legend=False)),
            **{key: said(lines) for key, lines in _details(each, fmt).items()},
            "more_rules": each.rules.more,
        }
        for each in found.passes
    ]
    context = [
        {"name": m.name, "role": "context", "why": str(fmt.cited(m.why, m.why_source))}
        for m in report.context
    ]
    return {
        "question": report.question,
        "lang": report.lang,
        "arches": [arch for group in report.arch_groups for arch in group],
        "summary": said(_head(found, fmt)),
        "passes": core + context,
        "order": said(_order(found, fmt)),
        "caveats": said(_caveats(found, fmt)),
    }


def _head(found: Brief, fmt: Phrases) -> Iterator[Markup]:
    report = found.report
    if report.origin.sample:
        yield fmt.say("report.brief.sample")
    yield overview.answer(report, fmt)
    yield from overview.notes(report, fmt)
    yield overview.schedule(report, fmt)


def _folders(each: BriefPass, fmt: Phrases) -> list[Markup]:
    profile = each.member.profile
    everywhere = len(profile.positions) == 1 and not profile.absent_on
    said = [fmt.position(p, everywhere and len(p.arches) > 1) for p in profile.positions]
    return said or [fmt.absence(profile)]


def _details(each: BriefPass, fmt: Phrases) -> dict[str, list[Markup]]:
    if (found := each.description) is None:
        return {"when": [], "notes": [], "rules": [], "refuses": []}
    return {
        "when": [description.path_line(path, found, fmt) for path in each.paths],
        "notes": [fmt.note(note) for note in each.notes],
        "rules": [description.rule_line(rule, found, fmt) for rule in each.rules.items],
        "refuses": [description.refusal_line(refusal, found, fmt) for refusal in each.refusals],
    }


def _lines(each: BriefPass, fmt: Phrases) -> Iterator[Markup]:
    if each.member.profile.purposes:
        yield fmt.headline(each.member.profile, legend=False)
    details = _details(each, fmt)
    if each.rules.items and each.rules.more:
        last = details["rules"].pop()
        details["rules"].append(fmt.say("report.brief.more_rules", text=last, n=each.rules.more))
    for key, lines in details.items():
        yield from (fmt.say(f"report.brief.{key}", text=line) for line in lines)


def _order(found: Brief, fmt: Phrases) -> list[Markup]:
    more = found.declared.more + found.order_notes.more + found.reasons.more + found.hazards.more
    lines = [
        *(fmt.say("report.brief.declared", text=fmt.rule(rule)) for rule in found.declared.items),
        *map(fmt.note, found.order_notes.items),
        *(sections.reason(reason, fmt) for reason in found.reasons.items),
        *map(fmt.hazard, found.hazards.items),
    ]
    if lines and more:
        lines[-1] = fmt.join([lines[-1], fmt.say("report.cut.aside", n=more)], "sentence")
    return lines


def _caveats(found: Brief, fmt: Phrases) -> Iterator[Markup]:
    report, caveats = found.report, found.report.caveats
    if found.violations:
        broken = fmt.some(found.violations, fmt.finding, "clause")
        yield fmt.say("report.brief.broken", finding=broken)
    if report.run:
        yield fmt.say("report.brief.run", summary=report.run.summary)
    if caveats.unresolved_entries:
        yield fmt.say("report.brief.entries", n=len(caveats.unresolved_entries))
    if found.order_notes or any(each.notes for each in found.passes):
        yield fmt.say("report.pass.ours_legend")
    key = "report.brief.declared_only" if report.declared_only else "report.brief.inferred"
    yield fmt.say(key, n=caveats.unresolved_calls.total)
