"""What a lint rule or the dependency check reports."""

from typing import Literal

from passflow.model.basics import Fact, Message, Place

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")
EvidenceKind = Literal["declared", "inferred"]


class Excerpt(Fact, frozen=True):
    """A line of source, and the characters of it that are meant."""

    text: str
    start: int
    end: int


class Edit(Fact, frozen=True):
    """One change to the declared pipeline.

    before, after: put the pass `name` next to `passes[0]`, adding it if `strategy` lacks it.
    remove: delete the entry at `index`. enable: switch the entry with the identifier `name` on.
    requires, sequence: make `passes` that rule of `name`.
    """

    action: Literal["before", "after", "remove", "enable", "requires", "sequence"]
    name: str
    passes: tuple[str, ...] = ()
    strategy: str = ""
    index: int = 0


class Repair(Fact, frozen=True):
    """What to do. With `edits`, it was tried on the model: the finding went and no error came."""

    message: Message
    edits: tuple[Edit, ...] = ()
    code: str = ""
    """A line to write."""


class Related(Fact, frozen=True):
    """A second place that explains a finding, such as the rule that is broken."""

    file: str
    line: int
    label: Message
    excerpt: Excerpt | None = None

    @classmethod
    def at(cls, place: Place, label: Message) -> "Related":
        return cls(place.file, place.line, label)

    @property
    def place(self) -> Place:
        return Place(self.file, self.line)


class Finding(Fact, frozen=True):
    """One problem. `passes` names the subject first."""

    rule: str
    severity: Severity
    message: Message
    passes: tuple[str, ...]
    source: Place
    related: tuple[Related, ...] = ()
    evidence: EvidenceKind = "declared"
    strategy: str = ""
    faults: tuple[str, ...] = ()
    """Each thing that is wrong, in words that hold no line number. Two trees compare by these."""
    repairs: tuple[Repair, ...] = ()
    """Alternatives, the smallest first."""
    excerpt: Excerpt | None = None
