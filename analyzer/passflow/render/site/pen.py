"""The phrases that only the site needs."""

import re
from collections.abc import Sequence

from markupsafe import Markup

from passflow.graph.order import Slot
from passflow.history import Event, Origin
from passflow.model import Finding, Lang, Place
from passflow.render import diff_words, escape
from passflow.render.findings.common import repair_line
from passflow.render.phrases import Phrases
from passflow.render.site.addresses import Addresses, relative
from passflow.report.facts import Touch
from passflow.source.forge import Forge
from passflow.source.log import Commit

BOOKS = ("report", "diff", "site")

_LONGEST_SUBJECT = 140
_MOST_CITED = 8


class SitePen(Phrases):
    """Writes the page at `page`."""

    def __init__(
        self, lang: Lang, about: object, page: str, addresses: Addresses, forge: Forge | None
    ) -> None:
        super().__init__(lang, about, addresses.links(page), books=BOOKS)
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
            self.code(commit[:9]), self._forge.commit(commit) if self._forge else None
        )

    def commit(self, commit: Commit) -> Markup:
        subject = escape.clip(commit.subject, _LONGEST_SUBJECT)
        return self.t(
            "history.commit", id=self.revision(commit.id), date=commit.date, subject=subject
        )

    def since(self, origin: Origin) -> Markup:
        if origin.commit is None:
            return self.t("history.uncommitted")
        key = "history.or_earlier" if origin.or_earlier else "history.since"
        return self.t(key, commit=self.commit(origin.commit))

    def event(self, event: Event) -> list[Markup]:
        """What a commit changed, with places as they were then."""
        old, new = self._at(event.previous, event), self._at(event.commit.id, event)
        lines = []
        for section in diff_words.sections(event.diff, old, new):
            is_violation = section.key in ("gained", "mended")
            lines += [
                self.t(f"history.{section.key}", finding=line) if is_violation else line
                for line in section.lines
                if section.key != "unresolved"
            ]
        return lines

    def _at(self, commit: str, event: Event) -> Phrases:
        def place(place: Place) -> str | None:
            return self._forge.line(commit, place) if self._forge else None

        return Phrases(self.lang, event.diff, self.links._replace(place=place), books=BOOKS)

    def slot(self, slot: Slot, notes: list[Markup]) -> Markup:
        """A pass on the home page."""
        parts = [self.code(f"{slot.index:02d}"), self.name(slot.name)]
        return self.markup(" ").join([*parts, *filter(None, notes)])

    def everyone(self, touches: Sequence[Touch]) -> Markup:
        """Every pass, but only the first with their places: forty citations are a wall of text."""
        rest = (self.name(touch.name) for touch in touches[_MOST_CITED:])
        return self.join([*map(self.touch, touches[:_MOST_CITED]), *rest])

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
