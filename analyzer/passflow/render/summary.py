"""A report's last sections: how to watch a compile, the caveats, and what was executed."""

from collections.abc import Iterator

from markupsafe import Markup

from passflow.knowledge import runs as known
from passflow.reference.results import Experiment
from passflow.render.phrases import Phrases
from passflow.report.contents import Report
from passflow.report.facts import ModelCheck, Observed


def watching(report: Report, fmt: Phrases) -> Iterator[Markup]:
    """How to see these passes at work in a real compile."""
    if any(o.key.rpartition(".")[2] in known.DUMP_OPTION for o in report.dump_options[:1]):
        said = fmt.say("report.watch.dump", call=fmt.code(known.DUMP_OPTION))
        yield fmt.cited(said, report.dump_options[0].source)
    elif report.dump_options:
        options = fmt.join(fmt.cited(fmt.default(o), o.source) for o in report.dump_options)
        yield fmt.say("report.watch.others", options=options)
    by_folders: dict[Markup, list[str]] = {}
    for group in report.arch_groups:
        found = (
            next((p for p in member.profile.positions if group[0] in p.arches), None)
            for member in report.core
        )
        folders = fmt.join(fmt.code(position.dump_folder) for position in found if position)
        by_folders.setdefault(folders, []).extend(group)
    for folders, arches in by_folders.items():
        key = "all_folders" if len(by_folders) == 1 and arches[1:] else "folders"
        if folders:
            yield fmt.say(f"report.watch.{key}", arches=fmt.join(arches), folders=folders)
    if each := report.last_stop:
        yield fmt.say(
            "report.watch.stop_before" if each.stop.before else "report.watch.stop_after",
            stage=each.stop.stage,
            name=fmt.cited(each.stop.identifier, each.stop.source),
            passes=fmt.names(each.unreached),
        )
    yield fmt.say("report.watch.log", level=fmt.code(known.LOG_LEVEL))


def caveats(report: Report, fmt: Phrases) -> Iterator[Markup]:
    found = report.caveats
    for finding in found.violations:
        yield fmt.say("report.caveat.broken", finding=fmt.finding(finding))
    for profile in (member.profile for member in report.core):
        if not profile.positions:
            yield fmt.say(
                "report.caveat.filter", name=fmt.name(profile.name), text=fmt.absence(profile)
            )
    for profile in (member.profile for member in report.passes):
        for position in profile.positions[:1]:
            if position.disabled or position.condition:
                text = fmt.cited(fmt.position(position), position.source)
                yield fmt.say("report.caveat.filter", name=fmt.name(profile.name), text=text)
    for guest in dict.fromkeys(each.guest for each in found.embedded):
        hosts = (
            fmt.cited(fmt.name(e.host), e.call.source) for e in found.embedded if e.guest == guest
        )
        yield fmt.say("report.caveat.hosts", guest=fmt.name(guest), hosts=fmt.join(hosts))
    if found.disagreements:
        wrong = fmt.some(
            found.disagreements, lambda d: fmt.cited(d.text, d.doc, d.code), "sentence"
        )
        yield fmt.say("report.caveat.docs", text=wrong)
    if report.outdated:
        yield fmt.say("report.caveat.outdated", passes=fmt.names(report.outdated))
    if found.unresolved_entries:
        gaps = fmt.join(map(fmt.unresolved, found.unresolved_entries), "clause")
        yield fmt.say("report.caveat.entries", n=len(found.unresolved_entries), gaps=gaps)
    if calls := found.unresolved_calls:
        gaps = fmt.some(calls, lambda call: fmt.place(call.source))
        yield fmt.say("report.caveat.calls", n=calls.total, calls=found.calls, gaps=gaps)


def experiment(tried: Experiment, fmt: Phrases) -> Markup:
    head = fmt.say(
        "report.model.declared" if tried.declared else "report.model.inferred",
        producer=fmt.name(tried.producer),
        consumer=fmt.name(tried.consumer),
        outcome=fmt.outcome(tried.outcome),
    )
    return fmt.join([head, fmt.experiment(tried)], "sentence")


def baseline(trial: ModelCheck, fmt: Phrases) -> Markup:
    """How the unchanged order fared on the model, and what was tried."""
    said = [fmt.say("report.model.ok", n=len(trial.kernels))] if trial.outcome == "ok" else []
    if run := trial.trouble:
        where = fmt.kernel(run.kernel, run.arches)
        outcome = fmt.outcome(run.outcome)
        said.append(
            fmt.say("report.model.trouble", outcome=outcome, where=where, why=run.why or "")
        )
    if trial.not_modelled:
        said.append(
            fmt.say("report.model.absent", passes=fmt.names(n.name for n in trial.not_modelled))
        )
    if tried := {word: n for word, n in trial.counts.items() if word != "not-modelled"}:
        said.append(fmt.say("report.model.tried", tally=fmt.tally(tried)))
    if untried := trial.counts.get("not-modelled"):
        said.append(fmt.say("report.model.untried", n=untried))
    return fmt.join(said, "sentence")


def real_run(run: Observed, fmt: Phrases) -> Iterator[Markup]:
    yield fmt.text(run.summary)
    if run.arches:
        yield fmt.say("report.run.arches", arches=fmt.join(run.arches))
    if run.difference:
        yield fmt.cited(run.difference.text, run.difference.source)
    for failure in run.failures:
        yield fmt.aside(failure.text, fmt.code(str(failure.record)))
        for cause in failure.causes:
            yield fmt.say(
                f"report.run.cause_{cause.evidence}", text=fmt.cited(cause.text, *cause.places)
            )
    yield from map(fmt.text, run.notes)
