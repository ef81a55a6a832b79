"""What a lint rule or the dependency check reports."""

from typing import Literal

from passflow.model.basics import Fact, Lang, Place

Severity = Literal["error", "warning", "note"]


class Related(Fact, frozen=True):
    """A second place that explains a finding, such as the rule that is broken."""

    file: str
    line: int
    label: str

    @classmethod
    def at(cls, place: Place, label: str) -> "Related":
        return cls(place.file, place.line, label)

    @property
    def place(self) -> Place:
        return Place(self.file, self.line)


class Finding(Fact, frozen=True):
    """One problem. `passes` names the subject first."""

    rule: str
    severity: Severity
    message: str
    passes: tuple[str, ...]
    source: Place
    related: tuple[Related, ...] = ()
    message_zh: str = ""

    def say(self, lang: Lang) -> str:
        return self.message_zh if lang == "zh" and self.message_zh else self.message
