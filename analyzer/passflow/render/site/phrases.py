"""The phrases that only the site needs."""

import re
from collections.abc import Sequence

from markupsafe import Markup

from passflow.graph.evidence import Evidence
from passflow.graph.what_if import Range
from passflow.history import Event, OpenSince
from passflow.model import Finding, Lang, Place
from passflow.reference.results import Experiment
from passflow.render import escape
from passflow.render.diff.words import sections
from passflow.render.findings.common import repair_line
from passflow.render.phrases import Phrases
from passflow.render.site.addresses import Addresses, relative
from passflow.report.facts import PassDependency
from passflow.report.ranked import Ranked
from passflow.report.site_order import NearestMove, OutcomeGroup
from passflow.report.site_passes import Neighbour
from passflow.report.site_pipeline import SlotRow
from passflow.source.forge import Forge
from passflow.source.log import Commit
from passflow.spelling import short_commit

_LONGEST_SUBJECT = 140


class SitePhrases(Phrases):
    """Writes the page at `page`."""

    def __init__(
        self, lang: Lang, about: object, page: str, addresses: Addresses, forge: Forge | None
    ) -> None:
        super().__init__(lang, about, addresses.links(page), unfolds=True)
        self._page, self._addresses, self._forge = page, addresses, forge

    def to(self, label: object, target: str) -> Markup:
        return self._linked(self.text(label), relative(target, self._page))

    def strategy(self, name: str) -> Markup:
        return self.to(name, self._addresses.strategies[name])

    def anchor(self, kind: str, name: str) -> Markup:
        """What follows the heading of a state or an option, so that links find it."""
        target = (self._addresses.states if kind == "state" else self._addresses.options)[name]
        return self.markup(f"{{ #{target.partition('#')[2]} }}")

    def revision(self, commit: str) -> Markup:
        return self._linked(
            self.code(short_commit(commit)), self._forge.commit(commit) if self._forge else None
        )

    def commit(self, commit: Commit) -> Markup:
        subject = escape.clip(commit.subject, _LONGEST_SUBJECT)
        return self.say(
            "site.history.commit", id=self.revision(commit.id), date=commit.date, subject=subject
        )

    def since(self, origin: OpenSince) -> Markup:
        if origin.commit is None:
            return self.say("site.history.uncommitted")
        key = "site.history.or_earlier" if origin.or_earlier else "site.history.since"
        return self.say(key, commit=self.commit(origin.commit))

    def event(self, event: Event) -> list[Markup]:
        """What a commit changed, with places as they were then."""
        old, new = self._at(event.previous, event), self._at(event.commit.id, event)
        lines = []
        for section in sections(event.diff, old, new, everything=True):
            is_violation = section.key in ("gained", "mended")
            lines += [
                self.say(f"site.history.{section.key}", finding=line) if is_violation else line
                for line in section.lines
                if section.key != "unresolved"
            ]
        return lines

    def _at(self, commit: str, event: Event) -> Phrases:
        def place(place: Place) -> str | None:
            return self._forge.line(commit, place) if self._forge else None

        return Phrases(self.lang, event.diff, self.links._replace(place=place), everything=True)

    def row(self, row: SlotRow) -> Markup:
        """A pass on the home page."""
        notes = [
            row.arches and self.say("site.home.only", arches=self.join(row.arches)),
            row.slot.disabled and self.say("site.home.disabled"),
            row.has_error and self.say("site.home.error"),
        ]
        parts = [self.code(f"{row.slot.index:02d}"), self.name(row.slot.name), *notes]
        return self.markup(" ").join(part for part in parts if part)

    def neighbours(self, neighbours: Sequence[Neighbour]) -> Markup:
        return self.join((self.on(self.name(each.name), each.arches) for each in neighbours), "or")

    def on(self, claim: Markup, arches: Sequence[str]) -> Markup:
        """A claim that holds on these architectures; on all, if there are none."""
        return self.aside(claim, arches and self.say("site.site.on", arches=self.join(arches)))

    def range(self, span: Range) -> Markup:
        if span.places == 1:
            return self.say("site.order.here")
        start = self.name(span.after) if span.after else self.say("site.order.start")
        end = self.name(span.before) if span.before else self.say("site.order.end")
        return self.say("site.order.between", start=start, end=end, n=span.places)

    def order_change(self, change: NearestMove) -> Markup:
        action = self.say(f"site.order.{change.action}", name=self.name(change.anchor))
        said = self.say(f"site.verdict.{change.verdict}", action=action)
        reasons = self.some(change.evidence, self._reason, "clause")
        return self.say("site.verdict.why", verdict=said, reasons=reasons) if reasons else said

    def _reason(self, item: Evidence) -> Markup:
        places = self.join(map(self.place, item.places))
        only = item.arches and self.say("site.site.on", arches=self.join(item.arches))
        kind = self.say(f"site.findings.{item.kind}")
        return self.aside(item.message, kind, only, places)

    def tallied(self, each: OutcomeGroup) -> Markup:
        return self.aside(self.heading(self.outcome(each.outcome)), each.experiments.total)

    def heading(self, said: object) -> Markup:
        text = str(self.text(said)).rstrip(".。")
        return self.markup(text[:1].upper() + text[1:])

    def dependency_experiment(self, tried: Experiment) -> Markup:
        kind = self.say("site.findings.declared" if tried.declared else "site.findings.inferred")
        pair = self.aside(self.names((tried.producer, tried.consumer), "arrow"), kind)
        result = self.experiment(tried) if tried.change else tried.why
        return self.say("report.join.label", label=pair, text=result)

    def data_dependency(self, link: PassDependency) -> Markup:
        return self.say(
            f"site.passes.{link.strength}",
            consumer=self.cited(self.name(link.consumer), link.read),
            producer=self.cited(self.name(link.producer), link.write),
            states=self.some(Ranked.of(link.states, 1, keep=True), self.state),
            rule="" if link.declared else self.say("site.passes.no_rule"),
        )

    def repairs(self, finding: Finding) -> list[Markup]:
        return [
            self.markup(" ").join([repair_line(repair, at == 0, self.lang), self.code(repair.code)])
            for at, repair in enumerate(finding.repairs)
        ]

    def fenced(self, line: str) -> Markup:
        """A line of source, as a block that nothing in it can end."""
        line = escape.line(line)
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", line))])
        return self.markup(f"{fence}text\n{line}\n{fence}")
