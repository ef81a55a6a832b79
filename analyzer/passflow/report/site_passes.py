"""What the site says of one pass, beyond its profile."""

from msgspec import structs

from passflow.graph.accesses import is_direct
from passflow.graph.edges import DeclaredDependency
from passflow.graph.order import compile_order
from passflow.history import Event
from passflow.model import Access, Fact, Finding, Place
from passflow.report import pictures
from passflow.report.build import files_of
from passflow.report.description import Description, describe
from passflow.report.facts import OptionUse, PassDependency, Profile
from passflow.report.notes import explained
from passflow.report.profile import options_of
from passflow.report.ranked import Ranked
from passflow.report.site import SiteContents, concerning
from passflow.report.site_order import Limits, OutcomeGroup, limits, outcomes
from passflow.report.view import PipelineView

_MOST_OPTIONS = 6
_MOST_FINDINGS = 5
_MOST_EXPERIMENTS = 2


class Neighbour(Fact, frozen=True):
    name: str
    arches: tuple[str, ...]
    """Where it is the neighbour; empty if that is wherever the pass runs."""


class PassPage(Fact, frozen=True):
    profile: Profile
    previous: tuple[Neighbour, ...]
    following: tuple[Neighbour, ...]
    description: Description | None
    """None where nothing is inferred: with declared facts only, or if no compile runs the pass."""
    picture: pictures.GraphPicture | None
    limits: Limits | None
    outcomes: tuple[OutcomeGroup, ...]
    options: Ranked[OptionUse]
    edges: tuple[DeclaredDependency, ...]
    broken_edges: tuple[DeclaredDependency, ...]
    links: Ranked[PassDependency]
    writes: tuple[Access, ...]
    findings: Ranked[Finding]
    events: tuple[Event, ...]
    """Cut down to the changes that are about this pass."""
    scenarios: tuple[tuple[str, str], ...]
    """The slug and title of each scenario in which it is a core pass."""
    files: Ranked[Place]


def pass_page(site: SiteContents, own: Profile) -> PassPage:
    view, name = site.view, own.name
    tried = concerning(site.verification, (name,)) if site.verification and own.positions else None
    writes = (a for a in view.model.passes[name].accesses if a.mode == "write" and is_direct(a))
    edges = tuple(edge for edge in view.edges if name in (edge.before, edge.after))
    is_inferred = name in view.order and not view.model.declared_only
    told = describe(view, name) if is_inferred else None
    effect = next(iter(tried.effects), None) if tried else None
    return PassPage(
        profile=own,
        previous=_neighbours(view, name, -1),
        following=_neighbours(view, name, 1),
        description=told,
        picture=pictures.best(view, name, told.rules.items, None, effect) if told else None,
        limits=limits(view.model, site.judge, name),
        outcomes=tuple(outcomes(tried.experiments if tried else (), _MOST_EXPERIMENTS)),
        options=view.cut(options_of(view, [name]), _MOST_OPTIONS).map(
            lambda use: explained(view, use)
        ),
        edges=edges,
        broken_edges=tuple(filter(view.is_broken, edges)),
        links=Ranked.chained((own.after, own.before)),
        writes=tuple(sorted(writes, key=lambda a: (a.effect != "originate", a.state))),
        findings=view.cut((f for f in site.lint.findings if name in f.passes), _MOST_FINDINGS),
        events=_events(site, name),
        scenarios=tuple(
            (each.slug, each.title)
            for each in site.scenarios
            if each.report and any(member.name == name for member in each.report.core)
        ),
        files=files_of(view, name),
    )


def _neighbours(view: PipelineView, name: str, step: int) -> tuple[Neighbour, ...]:
    """Architectures leave out different passes, so each group of them has its own neighbour."""
    arches: dict[str, tuple[str, ...]] = {}
    for group in view.arch_groups:
        order = ["", *(slot.name for slot in compile_order(view.model, group[0])), ""]
        if name in order:
            other = order[order.index(name) + step]
            arches[other] = arches.get(other, ()) + group
    return tuple(Neighbour(n, on if len(arches) > 1 else ()) for n, on in arches.items() if n)


def _events(site: SiteContents, name: str) -> tuple[Event, ...]:
    found = []
    for event in site.history.events if site.history else ():
        if changes := tuple(change for change in event.diff.changes if change.subject == name):
            diff = structs.replace(
                event.diff, changes=changes, violations_gained=(), violations_mended=()
            )
            found.append(structs.replace(event, diff=diff))
            name = next((c.before[0] for c in changes if c.kind == "renamed"), name)
    return tuple(found)
