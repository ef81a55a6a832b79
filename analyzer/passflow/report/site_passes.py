"""What the site says of one pass, beyond its profile."""

from msgspec import structs

from passflow.graph.edges import Edge
from passflow.graph.states import is_direct
from passflow.history import Event
from passflow.model import Access, Fact, Finding, Place
from passflow.report import executed
from passflow.report.build import files_of
from passflow.report.facts import Link, Profile, Ranked, Steering, Trial
from passflow.report.profile import options_of, profile
from passflow.report.site import Site, concerning


class PassPage(Fact, frozen=True):
    profile: Profile
    previous: str | None
    following: str | None
    """Its neighbours in a compile."""
    options: tuple[Steering, ...]
    edges: tuple[Edge, ...]
    broken_edges: tuple[Edge, ...]
    links: Ranked[Link]
    writes: tuple[Access, ...]
    findings: tuple[Finding, ...]
    trial: Trial | None
    events: tuple[Event, ...]
    """Cut down to the changes that are about this pass."""
    scenarios: tuple[tuple[str, str], ...]
    """The slug and title of each scenario in which it is a core pass."""
    files: Ranked[Place]


def pass_page(site: Site, name: str) -> PassPage:
    atlas, own = site.atlas, profile(site.atlas, name)
    padded = [None, *atlas.order, None]
    at = padded.index(name) if name in padded else None
    tried = concerning(site.verification, (name,)) if site.verification and own.positions else None
    writes = (a for a in atlas.model.passes[name].accesses if a.mode == "write" and is_direct(a))
    edges = tuple(edge for edge in atlas.edges if name in (edge.before, edge.after))
    return PassPage(
        profile=own,
        previous=padded[at - 1] if at else None,
        following=padded[at + 1] if at else None,
        options=tuple(options_of(atlas, [name])),
        edges=edges,
        broken_edges=tuple(filter(atlas.is_broken, edges)),
        links=Ranked(own.after.items + own.before.items, own.after.more + own.before.more),
        writes=tuple(sorted(writes, key=lambda a: (a.effect != "originate", a.state))),
        findings=tuple(found for found in site.lint.findings if name in found.passes),
        trial=executed.trial(atlas, tried, [name], [name]) if tried else None,
        events=_events(site, name),
        scenarios=tuple(
            (each.slug, each.title)
            for each in site.scenarios
            if each.report and any(member.name == name for member in each.report.core)
        ),
        files=files_of(atlas, name),
    )


def _events(site: Site, name: str) -> tuple[Event, ...]:
    found = []
    for event in site.history.events if site.history else ():
        if changes := tuple(change for change in event.diff.changes if change.subject == name):
            diff = structs.replace(
                event.diff, changes=changes, violations_gained=(), violations_mended=()
            )
            found.append(structs.replace(event, diff=diff))
            name = next((c.before[0] for c in changes if c.kind == "renamed"), name)
    return tuple(found)
