"""The line of a pass that can make a change that its dumps show."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec import structs

from passflow.knowledge import runs as known
from passflow.model import Access, Model, Place
from passflow.model.flow import Rewrite
from passflow.runs.conditions import folded, holds, opcode_state
from passflow.runs.diff_facts import Edit
from passflow.runs.dumps.function import Function
from passflow.runs.facts import ChangeKind, Match
from passflow.runs.orders import pass_of

_ATTRIBUTE = f"{known.ATTRIBUTES}."
_ACTIONS = {"created": "creates", "deleted": "deletes", "converted": "converts"}


class Write(NamedTuple):
    match: Match = "none"
    state: str = ""
    source: Place | None = None


class CodeLines:
    """Those of one pass, best first for the architecture that the run was on."""

    def __init__(self, model: Model, identifier: str, arch: str | None = None) -> None:
        found = model.passes.get(pass_of(model, identifier))
        self._model, self._arch = model, arch
        self._writes = [a for a in found.accesses if a.mode == "write"] if found else []
        self._rewrites = [r for r in found.rewrites if r.when.is_possible(arch)] if found else []
        self._known: dict[tuple[ChangeKind, str, bool], Write] = {}

    def write(self, kind: ChangeKind, subject: str, was_present: bool = True) -> Write:
        """The write that foresees a change. `was_present` is about an opcode."""
        key = (kind, subject, was_present)
        if key not in self._known:
            self._known[key] = self._best_write(*key)
        return self._known[key]

    def annotated(self, edit: Edit, before: Function, after: Function) -> Edit:
        """The edit with its lines."""
        fields = tuple(
            structs.replace(change, source=write.source, match=write.match)
            for change in edit.fields
            for write in [self.write("changed", change.name)]
        )
        edit = structs.replace(edit, fields=fields)
        if edit.kind == "tensor" or edit.action == "changed":
            return edit
        if rule := self._rewrite(edit, (before, after)):
            return structs.replace(edit, source=rule.source, match="exact", rule=rule)
        write = self.write("removed" if edit.action == "deleted" else "added", edit.opcode)
        return structs.replace(edit, source=write.source, match=write.match)

    def _rewrite(self, edit: Edit, sides: tuple[Function, Function]) -> Rewrite | None:
        """Of those whose tests the operation passes, the one with the most that can be tried."""
        opcode, was = opcode_state(edit.opcode), opcode_state(edit.was)
        fitting = (
            rule
            for rule in self._rewrites
            if rule.action == _ACTIONS[edit.action] and folded(rule.opcode) == opcode
            if not (edit.was and rule.replaces) or was in map(folded, rule.replaces)
        )
        ranked = []
        for rule in fitting:
            # A new operation's line tests others, which the dump does not point out.
            terms = () if edit.action == "created" else rule.when.terms
            tried = [holds(term, edit.id, sides) for term in terms]
            if False not in tried:
                ranked.append(((not rule.when.is_default(self._arch), -tried.count(True)), rule))
        return min(ranked, key=lambda each: each[0])[1] if ranked else None

    def _best_write(self, kind: ChangeKind, subject: str, was_present: bool) -> Write:
        fitting = [
            (match == "general" or access.incidental, rank, len(access.chain), access)
            for rank, (match, fits) in enumerate(self._tests(kind, subject, was_present))
            for access in filter(fits, self._writes)
        ]
        if not fitting:
            return Write()
        general, _, _, access = min(fitting, key=lambda fit: fit[:3])
        site = access.site_on(self._arch) or access
        return Write("general" if general else "exact", access.state, site.source)

    def _tests(
        self, kind: ChangeKind, subject: str, was_present: bool
    ) -> Iterator[tuple[Match, Callable[[Access], bool]]]:
        """The kinds of write that would foresee a change."""
        if kind in ("added", "removed"):
            opcode, removed = opcode_state(subject), kind == "removed"
            yield (
                "exact",
                lambda a: (
                    a.kind == "opcode"
                    and folded(a.state) == opcode
                    and (a.effect == "remove") == removed
                ),
            )
            if removed:
                yield "general", lambda a: a.state == known.DELETED_FIELD
                yield "general", lambda a: a.state == known.OPERATION_LIST and a.effect == "remove"
                yield "general", lambda a: a.state == known.OPCODE_FIELD and not a.incidental
            elif was_present:  # it may be a copy of an operation that was there
                yield "general", lambda a: a.state == known.OPERATION_LIST and a.effect != "remove"
        elif subject.startswith(_ATTRIBUTE):
            key = subject.removeprefix(_ATTRIBUTE)
            yield "exact", lambda a: a.kind == "attribute" and key in self._spellings(a.state)
        else:
            members, classes = known.FIELDS.get(subject, ()), known.OBJECTS.get(subject, ())
            yield "exact", lambda a: a.state in members
            yield "exact", lambda a: a.state.rpartition("::")[0].endswith(classes)
            yield "general", lambda a: a.state == known.HOLDERS.get(subject)

    def _spellings(self, state: str) -> tuple[str, str]:
        declared = self._model.states.get(state)
        return (declared.key if declared else ""), state.strip('"')
