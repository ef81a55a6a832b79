"""The sentences of a report whose choice of words depends on what there is to say."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from passflow.knowledge import runs as known
from passflow.render.phrases import Phrases
from passflow.report.facts import Member, Observed, Profile, Report, Trial

SHOW_ALL = "passflow analyze … --all"


def answer(report: Report, fmt: Phrases) -> Markup:
    core = [fmt.say("report.join.bold", text=fmt.name(member.name)) for member in report.core]
    said = fmt.say("report.overview.answer", n=len(core), passes=fmt.join(core, "arrow"))
    if any(step.core for step in report.flow):
        return said
    arches = fmt.join(arch for group in report.arch_groups for arch in group)
    return fmt.join([said, fmt.say("report.overview.idle", arches=arches)], "sentence")


def overview(report: Report, fmt: Phrases) -> Iterator[Markup]:
    lead = next(member.profile for member in report.passes if member.name == report.lead)
    yield from (fmt.say("report.overview.note", text=note) for note in report.notes)
    if lead.purposes:
        yield fmt.say(
            "report.overview.goal",
            name=fmt.name(lead.name),
            purpose=fmt.headline(lead, legend=False),
        )
    yield fmt.say("report.overview.trigger", text=_triggers(report, fmt))
    stages = dict.fromkeys(member.profile.stage for member in report.core)
    scope = fmt.say(
        "report.overview.scope",
        n=sum(step.core for step in report.flow),
        total=report.scheduled,
        stages=fmt.join(map(fmt.stage, stages)),
    )
    context = fmt.names(member.name for member in report.context)
    yield fmt.join(
        [scope, context and fmt.say("report.overview.context", passes=context)], "sentence"
    )
    for finding in report.caveats.violations:
        yield fmt.say("report.overview.broken", finding=fmt.finding(finding))
    if gaps := report.caveats.unresolved_entries:
        yield fmt.say("report.overview.unresolved", n=len(gaps))
    if telling := [found for found in report.hazards.items if found.particular]:
        pairs = (
            fmt.say(
                "report.hazard.pair", first=fmt.name(found.first), second=fmt.name(found.second)
            )
            for found in telling
        )
        yield fmt.say("report.overview.hazards", pairs=fmt.join(pairs, "clause"))
    if trial := report.verification:
        yield _host_model(trial, fmt)
    if report.run:
        yield fmt.say("report.overview.run", summary=report.run.summary)


def _host_model(trial: Trial, fmt: Phrases) -> Markup:
    if trial.outcome != "ok":
        outcome, run = fmt.outcome(trial.outcome), trial.trouble
        said = fmt.aside(outcome, fmt.kernel(run.kernel, run.arches)) if run else outcome
        return fmt.say("report.overview.model_trouble", outcome=said)
    tried = sum(n for word, n in trial.counts.items() if word != "not-modelled")
    key = "report.overview.model" if tried else "report.overview.model_untried"
    return fmt.say(key, n=tried, harmful=trial.confirmed)


def _triggers(report: Report, fmt: Phrases) -> Markup:
    profiles = [member.profile for member in report.core]
    entries = {p.strategy: p.source for each in profiles[::-1] for p in each.positions[:1]}
    strategies = fmt.join(
        fmt.cited(fmt.code(name), at) for name, at in sorted(entries.items(), key=lambda e: e[1])
    )
    arches = [arch for group in report.arch_groups for arch in group]
    by_arches: dict[tuple[str, ...], list[str]] = {}
    for each in profiles:
        running = tuple(arch for arch in arches if arch not in each.absent_on)
        by_arches.setdefault(running, []).append(each.name)
    said = [strategies and fmt.say("report.overview.strategies", strategies=strategies)]
    for running, names in by_arches.items():
        everywhere = arches[1:] and len(running) == len(arches)
        key = "nowhere" if not running else "everywhere" if everywhere else "some"
        key = "only" if key == "some" and len(running) < len(arches) else key
        who = fmt.names(names) if len(by_arches) > 1 or not running else ""
        if not (everywhere and who):
            where = fmt.say(f"report.overview.{key}", arches=fmt.join(running or arches))
            said.append(fmt.say("report.overview.who", passes=who, where=where) if who else where)
    if off := [each.name for each in profiles if any(p.disabled for p in each.positions[:1])]:
        said.append(fmt.say("report.overview.disabled", passes=fmt.names(off)))
    if not (report.options or report.declared_only):
        said.append(fmt.say("report.overview.no_options"))
    return fmt.join(said, "clause")


def legend(members: Sequence[Member], groups: Sequence[Sequence[str]], fmt: Phrases) -> Markup:
    """How to read the table of passes."""
    said = [fmt.say("report.pass.indices")]
    said += [
        fmt.say("report.pass.group", column=fmt.arch_column(group), arches=fmt.join(group))
        for group in groups
        if group[1:]
    ]
    by_strategy: dict[str, list[str]] = {}
    for member in members:
        for position in member.profile.positions[:1]:
            by_strategy.setdefault(position.strategy, []).append(member.name)
    usual = max(by_strategy, key=lambda name: len(by_strategy[name]), default=None)
    said += [
        fmt.say("report.pass.strategy", passes=fmt.names(names), strategy=fmt.code(strategy))
        for strategy, names in by_strategy.items()
        if strategy != usual
    ]
    if any(purpose.source is None for member in members for purpose in member.profile.purposes):
        said.append(fmt.say("report.pass.ours_legend"))
    return fmt.join(said, "sentence")


def order(report: Report, fmt: Phrases) -> Markup:
    said: list[object] = []
    for step in report.flow:
        name = fmt.name(step.name)
        said += [step.gap and "…", fmt.say("report.join.bold", text=name) if step.core else name]
    return fmt.say("report.order.line", passes=fmt.join(said, "arrow"))


def pass_facts(
    profile: Profile,
    fmt: Phrases,
    inferred: bool = True,
    trial: Trial | None = None,
    run: Observed | None = None,
    member: Member | None = None,
) -> list[tuple[Markup, list[Markup]]]:
    """The labelled facts of a pass's section. Those with nothing to say are left out."""
    name = profile.name
    facts = {
        "purpose": [fmt.purpose(purpose) for purpose in fmt.worth_reading(profile)],
        "why": [fmt.cited(member.why, member.why_source)] if member else [],
        "runs": fmt.runs(profile),
        "options": [fmt.defaults(profile.options)],
        "inputs": [fmt.taken(item) for item in profile.inputs.items],
        "looks_for": [fmt.accessed(profile.looks_for)],
        "outputs": [
            *(
                [fmt.cited(fmt.say("report.pass.deletes"), profile.deletes.source)]
                if profile.deletes
                else []
            ),
            *(fmt.given(item) for item in profile.outputs.items),
            *(
                [fmt.say("report.pass.rewrites", states=fmt.accessed(profile.rewrites))]
                if profile.rewrites
                else []
            ),
        ],
        "steps": fmt.steps(profile),
        "checks": [fmt.join(map(fmt.check, profile.checks))],
        "declared": fmt.relations(profile),
        "embedded": [fmt.embedding(each) for each in profile.embedded],
        "model": [fmt.effect(trial.effects[name])] if trial and name in trial.effects else [],
        "real": [fmt.pass_run(run.passes[name])] if run and name in run.passes else [],
    }
    if inferred:
        facts["inputs"] = facts["inputs"] or [fmt.say("report.pass.no_inputs")]
        facts["outputs"] = facts["outputs"] or [fmt.say("report.pass.no_outputs")]
        facts["checks"] = facts["checks"] if profile.checks else [fmt.say("report.check.none")]
    if trial and any(skipped.name == name for skipped in trial.not_modelled):
        facts["model"] = [fmt.outcome("not-modelled")]
    for key, cut in (("inputs", profile.inputs), ("outputs", profile.outputs)):
        if cut.more:
            command = fmt.code(f"passflow explain {name} --all")
            facts[key].append(fmt.say("report.pass.rest", n=cut.more, command=command))
    return [(fmt.say(f"report.label.{key}"), said) for key, said in facts.items() if any(said)]


def watching(report: Report, fmt: Phrases) -> Iterator[Markup]:
    """How to see these passes at work in a real compile."""
    if report.dump_options:
        options = fmt.join(fmt.cited(fmt.default(o), o.source) for o in report.dump_options)
        handiest = report.dump_options[0]
        callable_ = handiest.python and handiest.key.rpartition(".")[2] in known.DUMP_OPTION
        call = callable_ and fmt.say("report.watch.dump", call=fmt.code(known.DUMP_OPTION))
        yield fmt.join([call, fmt.say("report.watch.others", options=options)], "sentence")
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
    for each in report.stops[-1:]:
        yield fmt.say(
            "report.watch.stop_before" if each.stop.before else "report.watch.stop_after",
            stage=each.stop.stage,
            name=each.stop.identifier,
            place=fmt.place(each.stop.source),
            passes=fmt.names(each.unreached),
        )
    yield fmt.say("report.watch.log", level=fmt.code(known.LOG_LEVEL))


def caveats(report: Report, fmt: Phrases) -> Iterator[Markup]:
    found = report.caveats
    for finding in found.violations:
        yield fmt.say("report.caveat.broken", finding=fmt.finding(finding))
    if not found.violations:
        yield fmt.say("report.caveat.kept")
    if found.other_violations:
        yield fmt.say("report.caveat.elsewhere", n=found.other_violations)
    filtered: dict[tuple[str, ...], list[Markup]] = {}
    for profile in (member.profile for member in report.passes):
        if profile.positions and profile.arches and profile.absent_on:
            named = fmt.cited(fmt.name(profile.name), profile.arches_source)
            filtered.setdefault(profile.absent_on, []).append(named)
        elif absent := fmt.absence(profile):
            yield fmt.say("report.caveat.filter", name=fmt.name(profile.name), text=absent)
        for position in profile.positions[:1]:
            if position.disabled or position.condition:
                text = fmt.cited(fmt.position(position), position.source)
                yield fmt.say("report.caveat.filter", name=fmt.name(profile.name), text=text)
    for arches, passes in filtered.items():
        yield fmt.say("report.caveat.arches", passes=fmt.join(passes), arches=fmt.join(arches))
    for wrong in found.disagreements.items:
        yield fmt.say(
            "report.caveat.docs",
            text=wrong.text,
            doc=fmt.place(wrong.doc),
            code=fmt.place(wrong.code),
        )
    if found.disagreements.more:
        yield fmt.say(
            "report.caveat.more_docs", n=found.disagreements.more, command=fmt.code(SHOW_ALL)
        )
    for guest in dict.fromkeys(each.guest for each in found.embedded):
        hosts = (
            fmt.cited(fmt.name(e.host), e.call.source) for e in found.embedded if e.guest == guest
        )
        yield fmt.say("report.caveat.hosts", guest=fmt.name(guest), hosts=fmt.join(hosts))
    if found.unread:
        states = (
            fmt.cited(fmt.states(i.states), i.producer.access.source) for i in found.unread.items
        )
        yield fmt.say("report.caveat.unread", states=fmt.join(states, more=found.unread.more))
    if found.unresolved_entries:
        gaps = fmt.join(map(fmt.unresolved, found.unresolved_entries), "clause")
        yield fmt.say("report.caveat.entries", n=len(found.unresolved_entries), gaps=gaps)
    if calls := found.unresolved_calls:
        gaps = fmt.join((fmt.place(call.source) for call in calls.items), more=calls.more)
        yield fmt.say("report.caveat.calls", n=calls.total, calls=found.calls, gaps=gaps)
    elif not report.declared_only:
        yield fmt.say("report.caveat.resolved", calls=found.calls)


def baseline(trial: Trial, fmt: Phrases) -> Markup:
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
        for cause in failure.causes[:2]:
            yield fmt.say(
                f"report.run.cause_{cause.evidence}", text=fmt.cited(cause.text, *cause.places)
            )
    yield from map(fmt.text, run.notes)
