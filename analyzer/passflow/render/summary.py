"""The sentences of a report whose choice of words depends on what there is to say."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from passflow.knowledge import runs as known
from passflow.render.phrases import Phrases
from passflow.report.facts import Member, Observed, Profile, Report, Trial

SHOW_ALL = "passflow analyze … --all"


def answer(report: Report, pen: Phrases) -> Markup:
    core = [pen.t("join.bold", text=pen.name(member.name)) for member in report.core]
    said = pen.t("overview.answer", n=len(core), passes=pen.join(core, "arrow"))
    if any(step.core for step in report.flow):
        return said
    arches = pen.join(arch for group in report.arch_groups for arch in group)
    return pen.join([said, pen.t("overview.idle", arches=arches)], "sentence")


def overview(report: Report, pen: Phrases) -> Iterator[Markup]:
    lead = next(member.profile for member in report.passes if member.name == report.lead)
    yield from (pen.t("overview.note", text=note) for note in report.notes)
    if lead.purposes:
        yield pen.t(
            "overview.goal", name=pen.name(lead.name), purpose=pen.headline(lead, legend=False)
        )
    yield pen.t("overview.trigger", text=_triggers(report, pen))
    stages = dict.fromkeys(member.profile.stage for member in report.core)
    scope = pen.t(
        "overview.scope",
        n=sum(step.core for step in report.flow),
        total=report.scheduled,
        stages=pen.join(map(pen.stage, stages)),
    )
    context = pen.names(member.name for member in report.context)
    yield pen.join([scope, context and pen.t("overview.context", passes=context)], "sentence")
    for finding in report.caveats.violations:
        yield pen.t("overview.broken", finding=pen.finding(finding))
    if gaps := report.caveats.unresolved_entries:
        yield pen.t("overview.unresolved", n=len(gaps))
    if telling := [found for found in report.hazards.items if found.particular]:
        pairs = (
            pen.t("hazard.pair", first=pen.name(found.first), second=pen.name(found.second))
            for found in telling
        )
        yield pen.t("overview.hazards", pairs=pen.join(pairs, "clause"))
    if trial := report.verification:
        yield _host_model(trial, pen)
    if report.run:
        yield pen.t("overview.run", summary=report.run.summary)


def _host_model(trial: Trial, pen: Phrases) -> Markup:
    if trial.outcome != "ok":
        outcome, run = pen.outcome(trial.outcome), trial.trouble
        said = pen.aside(outcome, pen.kernel(run.kernel, run.arches)) if run else outcome
        return pen.t("overview.model_trouble", outcome=said)
    tried = sum(n for word, n in trial.counts.items() if word != "not-modelled")
    key = "overview.model" if tried else "overview.model_untried"
    return pen.t(key, n=tried, harmful=trial.confirmed)


def _triggers(report: Report, pen: Phrases) -> Markup:
    profiles = [member.profile for member in report.core]
    entries = {p.strategy: p.source for each in profiles[::-1] for p in each.positions[:1]}
    strategies = pen.join(
        pen.cited(pen.code(name), at) for name, at in sorted(entries.items(), key=lambda e: e[1])
    )
    arches = [arch for group in report.arch_groups for arch in group]
    by_arches: dict[tuple[str, ...], list[str]] = {}
    for each in profiles:
        running = tuple(arch for arch in arches if arch not in each.absent_on)
        by_arches.setdefault(running, []).append(each.name)
    said = [strategies and pen.t("overview.strategies", strategies=strategies)]
    for running, names in by_arches.items():
        everywhere = arches[1:] and len(running) == len(arches)
        key = "nowhere" if not running else "everywhere" if everywhere else "some"
        key = "only" if key == "some" and len(running) < len(arches) else key
        who = pen.names(names) if len(by_arches) > 1 or not running else ""
        if not (everywhere and who):
            where = pen.t(f"overview.{key}", arches=pen.join(running or arches))
            said.append(pen.t("overview.who", passes=who, where=where) if who else where)
    if off := [each.name for each in profiles if any(p.disabled for p in each.positions[:1])]:
        said.append(pen.t("overview.disabled", passes=pen.names(off)))
    if not (report.options or report.declared_only):
        said.append(pen.t("overview.no_options"))
    return pen.join(said, "clause")


def legend(members: Sequence[Member], groups: Sequence[Sequence[str]], pen: Phrases) -> Markup:
    """How to read the table of passes."""
    said = [pen.t("pass.indices")]
    said += [
        pen.t("pass.group", column=pen.arch_column(group), arches=pen.join(group))
        for group in groups
        if group[1:]
    ]
    by_strategy: dict[str, list[str]] = {}
    for member in members:
        for position in member.profile.positions[:1]:
            by_strategy.setdefault(position.strategy, []).append(member.name)
    usual = max(by_strategy, key=lambda name: len(by_strategy[name]), default=None)
    said += [
        pen.t("pass.strategy", passes=pen.names(names), strategy=pen.code(strategy))
        for strategy, names in by_strategy.items()
        if strategy != usual
    ]
    if any(purpose.source is None for member in members for purpose in member.profile.purposes):
        said.append(pen.t("pass.ours_legend"))
    return pen.join(said, "sentence")


def order(report: Report, pen: Phrases) -> Markup:
    said: list[object] = []
    for step in report.flow:
        name = pen.name(step.name)
        said += [step.gap and "…", pen.t("join.bold", text=name) if step.core else name]
    return pen.t("order.line", passes=pen.join(said, "arrow"))


def pass_facts(
    profile: Profile,
    pen: Phrases,
    inferred: bool = True,
    trial: Trial | None = None,
    run: Observed | None = None,
    member: Member | None = None,
) -> list[tuple[Markup, list[Markup]]]:
    """The labelled facts of a pass's section. Those with nothing to say are left out."""
    name = profile.name
    facts = {
        "purpose": [pen.purpose(purpose) for purpose in pen.worth_reading(profile)],
        "why": [pen.cited(member.why, member.why_source)] if member else [],
        "runs": pen.runs(profile),
        "options": [pen.defaults(profile.options)],
        "inputs": [pen.taken(item) for item in profile.inputs.items],
        "looks_for": [pen.accessed(profile.looks_for)],
        "outputs": [
            *(
                [pen.cited(pen.t("pass.deletes"), profile.deletes.source)]
                if profile.deletes
                else []
            ),
            *(pen.given(item) for item in profile.outputs.items),
            *(
                [pen.t("pass.rewrites", states=pen.accessed(profile.rewrites))]
                if profile.rewrites
                else []
            ),
        ],
        "steps": pen.steps(profile),
        "checks": [pen.join(map(pen.check, profile.checks))],
        "declared": pen.relations(profile),
        "embedded": [pen.embedding(each) for each in profile.embedded],
        "model": [pen.effect(trial.effects[name])] if trial and name in trial.effects else [],
        "real": [pen.sighting(run.passes[name])] if run and name in run.passes else [],
    }
    if inferred:
        facts["inputs"] = facts["inputs"] or [pen.t("pass.no_inputs")]
        facts["outputs"] = facts["outputs"] or [pen.t("pass.no_outputs")]
        facts["checks"] = facts["checks"] if profile.checks else [pen.t("check.none")]
    if trial and any(skipped.name == name for skipped in trial.not_modelled):
        facts["model"] = [pen.outcome("not-modelled")]
    for key, cut in (("inputs", profile.inputs), ("outputs", profile.outputs)):
        if cut.more:
            command = pen.code(f"passflow explain {name} --all")
            facts[key].append(pen.t("pass.rest", n=cut.more, command=command))
    return [(pen.t(f"label.{key}"), said) for key, said in facts.items() if any(said)]


def watching(report: Report, pen: Phrases) -> Iterator[Markup]:
    """How to see these passes at work in a real compile."""
    if report.dump_options:
        options = pen.join(pen.cited(pen.default(o), o.source) for o in report.dump_options)
        handiest = report.dump_options[0]
        callable_ = handiest.python and handiest.key.rpartition(".")[2] in known.DUMP_OPTION
        call = callable_ and pen.t("watch.dump", call=pen.code(known.DUMP_OPTION))
        yield pen.join([call, pen.t("watch.others", options=options)], "sentence")
    by_folders: dict[Markup, list[str]] = {}
    for group in report.arch_groups:
        found = (
            next((p for p in member.profile.positions if group[0] in p.arches), None)
            for member in report.core
        )
        folders = pen.join(pen.code(position.dump_folder) for position in found if position)
        by_folders.setdefault(folders, []).extend(group)
    for folders, arches in by_folders.items():
        key = "all_folders" if len(by_folders) == 1 and arches[1:] else "folders"
        if folders:
            yield pen.t(f"watch.{key}", arches=pen.join(arches), folders=folders)
    for each in report.stops[-1:]:
        yield pen.t(
            "watch.stop_before" if each.stop.before else "watch.stop_after",
            stage=each.stop.stage,
            name=each.stop.identifier,
            place=pen.place(each.stop.source),
            passes=pen.names(each.unreached),
        )
    yield pen.t("watch.log", level=pen.code(known.LOG_LEVEL))


def caveats(report: Report, pen: Phrases) -> Iterator[Markup]:
    found = report.caveats
    for finding in found.violations:
        yield pen.t("caveat.broken", finding=pen.finding(finding))
    if not found.violations:
        yield pen.t("caveat.kept")
    if found.other_violations:
        yield pen.t("caveat.elsewhere", n=found.other_violations)
    filtered: dict[tuple[str, ...], list[Markup]] = {}
    for profile in (member.profile for member in report.passes):
        if profile.positions and profile.arches and profile.absent_on:
            named = pen.cited(pen.name(profile.name), profile.arches_source)
            filtered.setdefault(profile.absent_on, []).append(named)
        elif absent := pen.absence(profile):
            yield pen.t("caveat.filter", name=pen.name(profile.name), text=absent)
        for position in profile.positions[:1]:
            if position.disabled or position.condition:
                text = pen.cited(pen.position(position), position.source)
                yield pen.t("caveat.filter", name=pen.name(profile.name), text=text)
    for arches, passes in filtered.items():
        yield pen.t("caveat.arches", passes=pen.join(passes), arches=pen.join(arches))
    for wrong in found.disagreements.items:
        yield pen.t(
            "caveat.docs", text=wrong.text, doc=pen.place(wrong.doc), code=pen.place(wrong.code)
        )
    if found.disagreements.more:
        yield pen.t("caveat.more_docs", n=found.disagreements.more, command=pen.code(SHOW_ALL))
    for guest in dict.fromkeys(each.guest for each in found.embedded):
        hosts = (
            pen.cited(pen.name(e.host), e.call.source) for e in found.embedded if e.guest == guest
        )
        yield pen.t("caveat.hosts", guest=pen.name(guest), hosts=pen.join(hosts))
    if found.unread:
        states = (
            pen.cited(pen.states(i.states), i.producer.access.source) for i in found.unread.items
        )
        yield pen.t("caveat.unread", states=pen.join(states, more=found.unread.more))
    if found.unresolved_entries:
        gaps = pen.join(map(pen.unresolved, found.unresolved_entries), "clause")
        yield pen.t("caveat.entries", n=len(found.unresolved_entries), gaps=gaps)
    if calls := found.unresolved_calls:
        gaps = pen.join((pen.place(call.source) for call in calls.items), more=calls.more)
        yield pen.t("caveat.calls", n=calls.total, calls=found.calls, gaps=gaps)
    elif not report.declared_only:
        yield pen.t("caveat.resolved", calls=found.calls)


def baseline(trial: Trial, pen: Phrases) -> Markup:
    """How the unchanged order fared on the model, and what was tried."""
    said = [pen.t("model.ok", n=len(trial.kernels))] if trial.outcome == "ok" else []
    if run := trial.trouble:
        where = pen.kernel(run.kernel, run.arches)
        outcome = pen.outcome(run.outcome)
        said.append(pen.t("model.trouble", outcome=outcome, where=where, why=run.why or ""))
    if trial.not_modelled:
        said.append(pen.t("model.absent", passes=pen.names(n.name for n in trial.not_modelled)))
    if tried := {word: n for word, n in trial.counts.items() if word != "not-modelled"}:
        said.append(pen.t("model.tried", tally=pen.tally(tried)))
    if untried := trial.counts.get("not-modelled"):
        said.append(pen.t("model.untried", n=untried))
    return pen.join(said, "sentence")


def real_run(run: Observed, pen: Phrases) -> Iterator[Markup]:
    yield pen.text(run.summary)
    if run.arches:
        yield pen.t("run.arches", arches=pen.join(run.arches))
    if run.difference:
        yield pen.cited(run.difference.text, run.difference.source)
    for failure in run.failures:
        yield pen.aside(failure.text, pen.code(str(failure.record)))
        for cause in failure.causes[:2]:
            yield pen.t(f"run.cause_{cause.evidence}", text=pen.cited(cause.text, *cause.places))
    yield from map(pen.text, run.notes)
