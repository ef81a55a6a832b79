"""A report's first screen and its table of passes."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from passflow.render import description
from passflow.render.phrases import Phrases
from passflow.report.contents import Report
from passflow.report.description import Description
from passflow.report.facts import Member, ModelCheck, Profile
from passflow.report.vocabulary import chips_of

SECTIONS = (
    "overview",
    "passes",
    "flow",
    "dependencies",
    "data",
    "states",
    "each",
    "value",
    "uses",
    "caveats",
    "verification",
    "files",
)


def heading(key: str, fmt: Phrases) -> Markup:
    return fmt.markup(f"{SECTIONS.index(key) + 1}. ") + fmt.say(f"report.title.{key}")


def section(key: str, fmt: Phrases) -> Markup:
    """A link to a section, by the anchor that forges give its heading."""
    anchor = str(heading(key, fmt)).lower().replace(".", "").replace(" ", "-")
    return fmt.say("report.title.link", n=SECTIONS.index(key) + 1, anchor=anchor)


def answer(report: Report, fmt: Phrases) -> Markup:
    core = [fmt.bold(fmt.name(member.name)) for member in report.core]
    said = fmt.say("report.overview.answer", n=len(core), passes=fmt.join(core, "arrow"))
    if idle := [name for name, found in report.descriptions.items() if found.idle]:
        off = fmt.say("report.overview.turned_off", passes=fmt.names(idle))
        return fmt.join([said, fmt.bold(off)], "sentence")
    if any(node.core for node in report.flow):
        return said
    arches = fmt.join(arch for group in report.arch_groups for arch in group)
    return fmt.join([said, fmt.bold(fmt.say("report.overview.idle", arches=arches))], "sentence")


def notes(report: Report, fmt: Phrases) -> Iterator[Markup]:
    yield from map(fmt.text, report.notes)
    if report.settings:
        settings = fmt.join(map(fmt.default, report.settings))
        yield fmt.say("report.overview.settings", settings=settings)


def purposes(report: Report, fmt: Phrases) -> Markup:
    lines = (
        fmt.say("report.join.label", label=fmt.bold(fmt.name(m.name)), text=fmt.headline(m.profile))
        for m in report.core
        if m.profile.purposes
    )
    return fmt.bullets(lines)


def schedule(report: Report, fmt: Phrases) -> Markup:
    """Which strategy runs the core passes, and on which architectures."""
    profiles = [member.profile for member in report.core]
    entries = {p.strategy: p.source for each in profiles[::-1] for p in each.positions[:1]}

    def strategy(name: str) -> Markup:
        own = fmt.names(p.name for p in profiles if _strategy(p) == name)
        said = fmt.cited(fmt.code(name), entries[name])
        several = len(entries) > 1
        return (
            fmt.say("report.overview.strategy_of", strategy=said, passes=own) if several else said
        )

    strategies = fmt.join(
        map(strategy, dict.fromkeys(filter(None, map(_strategy, profiles)))), "and"
    )
    arches = [arch for group in report.arch_groups for arch in group]
    by_arches: dict[tuple[str, ...], list[Markup]] = {}
    for each in profiles:
        running = tuple(arch for arch in arches if arch not in each.absent_on)
        named = fmt.cited(fmt.name(each.name), each.arches_source if each.absent_on else None)
        by_arches.setdefault(running, []).append(named)
    said = [strategies and fmt.say("report.overview.strategies", strategies=strategies)]
    for running, names in by_arches.items():
        everywhere = arches[1:] and len(running) == len(arches)
        key = "nowhere" if not running else "everywhere" if everywhere else "some"
        key = "only" if key == "some" and len(running) < len(arches) else key
        chips = fmt.join(fmt.aside(arch, fmt.join(chips_of(arch))) for arch in running or arches)
        said.append(fmt.say(f"report.overview.{key}", passes=fmt.join(names), arches=chips))
    if off := [each.name for each in profiles if any(p.disabled for p in each.positions[:1])]:
        said.append(fmt.say("report.overview.disabled", passes=fmt.names(off)))
    return fmt.say("report.overview.trigger", text=fmt.join(said, "clause"))


def _strategy(profile: Profile) -> str:
    return next((position.strategy for position in profile.positions), "")


def terms(report: Report, fmt: Phrases) -> Markup:
    said = [
        fmt.say("report.overview.term", term=term, meaning=meaning)
        for term, meaning in report.terms.items()
    ]
    return (
        fmt.say("report.overview.terms", terms=fmt.join(said, "sentence")) if said else fmt.markup()
    )


def triggers(report: Report, fmt: Phrases) -> Markup:
    """The paths of all core passes in one table, with those of other options folded."""
    found: Sequence[Description] = list(report.descriptions.values())
    unconditional = [d.name for d in found if d.unconditional]
    none = unconditional and fmt.say("report.overview.no_paths", passes=fmt.names(unconditional))
    return fmt.paragraphs([description.triggers(found, fmt), none])


def pointers(report: Report, fmt: Phrases) -> Iterator[Markup]:
    """What else a reader should not miss, and where it stands."""
    caveats = report.caveats
    if caveats.violations:
        owners = fmt.names(dict.fromkeys(found.passes[0] for found in caveats.violations))
        yield fmt.say("report.overview.broken", owners=owners, section=section("caveats", fmt))
    if gaps := caveats.unresolved_entries:
        yield fmt.say("report.overview.unresolved", n=len(gaps), section=section("caveats", fmt))
    if telling := report.pressing_hazards:
        pairs = (
            fmt.say("report.hazard.pair", first=fmt.name(h.first), second=fmt.name(h.second))
            for h in telling
        )
        said, where = fmt.join(pairs, "clause"), section("dependencies", fmt)
        yield fmt.say("report.overview.hazards", pairs=said, section=where)
    if (trial := report.verification) and trial.outcome != "ok":
        yield _trouble(trial, fmt)
    if report.run:
        yield fmt.say("report.overview.run", summary=report.run.summary)


def _trouble(trial: ModelCheck, fmt: Phrases) -> Markup:
    outcome, run = fmt.outcome(trial.outcome), trial.trouble
    said = fmt.aside(outcome, fmt.kernel(run.kernel, run.arches)) if run else outcome
    where = section("verification", fmt)
    return fmt.say("report.overview.model_trouble", outcome=said, section=where)


def pass_table(report: Report, fmt: Phrases) -> Markup:
    """A core pass has its purpose in the overview, so here it has the reason for choosing it."""
    groups = report.arch_groups
    several = len({_strategy(member.profile) for member in report.passes} - {""}) > 1

    def row(member: Member) -> list[Markup]:
        name, core = fmt.name(member.name), member.role == "core"
        if core or not member.profile.purposes:
            about = fmt.cited(member.why, member.why_source)
        else:
            about = fmt.headline(member.profile)
        indices = (fmt.index(member.profile, group[0]) for group in groups)
        strategy = fmt.text(_strategy(member.profile) if several else "")  # an empty column goes
        stage = fmt.stage(member.profile.stage)
        return [strategy, *indices, fmt.bold(name) if core else name, stage, about]

    arches = (fmt.arch_column(group, groups) for group in groups)
    columns = [fmt.say("report.pass.head_strategy"), *arches, fmt.say("report.pass.head")]
    table = fmt.table(fmt.markup("|").join(columns), map(row, report.passes))
    roles = report.context and fmt.say("report.pass.roles")
    return fmt.paragraphs([table, fmt.join([roles, _legend(groups, several, fmt)], "sentence")])


def _legend(groups: Sequence[Sequence[str]], several_strategies: bool, fmt: Phrases) -> Markup:
    said = [fmt.say("report.pass.indices")]
    said += [fmt.say("report.pass.strategies")] * several_strategies
    for group in groups:
        if groups[1:] and (column := fmt.arch_column(group, groups)) != fmt.join(group):
            said.append(fmt.say("report.pass.group", column=column, arches=fmt.join(group)))
    return fmt.join(said, "sentence")
