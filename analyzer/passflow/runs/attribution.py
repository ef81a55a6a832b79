"""The line of a pass that can make a change that its dumps show."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple, TypeVar, get_args

from msgspec import structs

from passflow.knowledge import runs as known
from passflow.lookup.names import pass_of
from passflow.model import Access, Model, Place
from passflow.model.flow import Rewrite, Site
from passflow.runs.conditions import ChangedNode, folded, opcode_state
from passflow.runs.diff_facts import FieldChange, NodeEdit
from passflow.runs.dumps.counts import ChangeCounts
from passflow.runs.dumps.function import DumpedFunction
from passflow.runs.facts import ChangeKind, DumpChange, MatchKind

_ATTRIBUTE = f"{known.ATTRIBUTES}."
_ANY_OPCODE = ""
_KINDS = get_args(ChangeKind)
_ACTIONS = {"created": "creates", "deleted": "deletes", "converted": "converts"}
_Changed = TypeVar("_Changed", NodeEdit, FieldChange)


class _Write(NamedTuple):
    match: MatchKind = "none"
    state: str = ""
    source: Place | None = None
    lines: int = 0
    others: tuple[Place, ...] = ()


class Attribution:
    """The lines of one pass, best first for the architecture that the run was on."""

    def __init__(self, model: Model, identifier: str, arch: str | None = None) -> None:
        found = model.passes.get(pass_of(model, identifier))
        self._model, self._arch = model, arch
        self._writes = [a for a in found.accesses if a.mode == "write"] if found else []
        self._rewrites = [r for r in found.rewrites if r.when.is_possible(arch)] if found else []
        self._known: dict[tuple[ChangeKind, str, bool, bool], tuple[MatchKind, list[Access]]] = {}
        self._rules: dict[tuple[str, str, str], list[Rewrite]] = {}

    def changes(self, counts: ChangeCounts, present: Collection[str]) -> tuple[DumpChange, ...]:
        """Each with the write that foresaw it. `present` are the opcodes before the pass."""
        found = []
        for kind, subject in sorted(counts, key=lambda key: (_KINDS.index(key[0]), key[1])):
            write = self._likeliest(*self._accesses(kind, subject, subject in present))
            found.append(DumpChange(kind, subject, counts[kind, subject], *write))
        return tuple(found)

    def annotated(self, edit: NodeEdit, before: DumpedFunction, after: DumpedFunction) -> NodeEdit:
        """The edit with its lines."""
        subject = ChangedNode((edit.kind, edit.id), before, after)
        fields = tuple(_cited(each, self._field_write(each.name, subject)) for each in edit.fields)
        edit = structs.replace(edit, fields=fields)
        if edit.kind == "tensor" or edit.action == "changed":
            return edit
        if fitting := self._fitting_rules(edit, subject):
            rule = _shared(fitting)
            write = _among("exact", "", (rule.source, *(other.source for _, other in fitting)))
            return _cited(structs.replace(edit, rule=rule), write)
        if edit.action != "deleted":
            return edit
        return _cited(edit, self._likeliest(*self._accesses("removed", _ANY_OPCODE), subject))

    def _field_write(self, key: str, subject: ChangedNode) -> _Write:
        """It was there before the pass, so a line that only fills in new objects did not do it."""
        return self._likeliest(*self._accesses("changed", key, found_only=True), subject, key)

    def _fitting_rules(self, edit: NodeEdit, subject: ChangedNode) -> list[tuple[int, Rewrite]]:
        """Those whose tests the operation passes, with how many of them could be tried."""
        key = (edit.action, edit.opcode, edit.was)
        if key not in self._rules:
            opcode, was = opcode_state(edit.opcode), opcode_state(edit.was)
            # What a pass makes and then converts, the dumps show as made.
            actions = (_ACTIONS[edit.action], "converts" if edit.action == "created" else "")
            self._rules[key] = [
                rule
                for rule in self._rewrites
                if rule.action in actions and folded(rule.opcode) == opcode
                if not (edit.was and rule.replaces) or was in map(folded, rule.replaces)
            ]
        tried = ((subject.fit(r.when, edit.action == "created"), r) for r in self._rules[key])
        fitting = [(fit, rule) for fit, rule in tried if fit is not None]
        return [each for each in fitting if each[1].when.is_default(self._arch)] or fitting

    def _likeliest(
        self,
        match: MatchKind,
        accesses: list[Access],
        subject: ChangedNode | None = None,
        key: str = "",
    ) -> _Write:
        sites = [(access.state, site) for access in accesses for site in _sites(access)]
        sites = [each for each in sites if (each[0], each[1].value) != known.UNDELETES]
        if subject:
            sites = [each for each in sites if subject.may_get(key, each[1].value)]
            sites = [each for each in sites if not (key and each[1].created)]
        tried = ((subject.fit(site.when) if subject else 0, state, site) for state, site in sites)
        fitting = [(fit, state, site) for fit, state, site in tried if fit is not None]
        fitting = [each for each in fitting if each[2].when.is_default(self._arch)] or fitting
        fitting = [each for each in fitting if not each[2].created] or fitting
        if not fitting:
            return _Write()
        fitting.sort(key=lambda each: (-each[0], bool(subject and subject.is_far(each[2].when))))
        return _among(match, fitting[0][1], (site.source for _, _, site in fitting))

    def _accesses(
        self, kind: ChangeKind, subject: str, was_present: bool = True, found_only: bool = False
    ) -> tuple[MatchKind, list[Access]]:
        """Those of the closest kind that would foresee a change, the most direct first."""
        key = (kind, subject, was_present, found_only)
        if key not in self._known:
            ranks: dict[tuple[bool, int], list[Access]] = {}
            writes = [a for a in self._writes if not (found_only and a.created)]
            for rank, (match, fits) in enumerate(self._tests(kind, subject, was_present)):
                for access in filter(fits, writes):
                    ranks.setdefault((match == "general" or access.incidental, rank), []).append(
                        access
                    )
            best = min(ranks, default=(False, 0))
            found = sorted(ranks.get(best, ()), key=lambda access: len(access.chain))
            self._known[key] = ("general" if best[0] else "exact", found)
        return self._known[key]

    def _tests(
        self, kind: ChangeKind, subject: str, was_present: bool
    ) -> Iterator[tuple[MatchKind, Callable[[Access], bool]]]:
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


def _among(match: MatchKind, state: str, places: Iterable[Place]) -> _Write:
    """The likeliest place comes first."""
    first, *others = dict.fromkeys(places)
    return _Write(match, state, first, 1 + len(others), tuple(others))


def _cited(change: _Changed, write: _Write) -> _Changed:
    return structs.replace(
        change, source=write.source, match=write.match, lines=write.lines, others=write.others
    )


def _sites(access: Access) -> tuple[Site, ...]:
    return (Site(access.source, access.when, access.created, value=access.value), *access.others)


def _shared(fitting: list[tuple[int, Rewrite]]) -> Rewrite:
    """The first of those that fit best. A test that the others lack may not have been passed."""
    most = max(fit for fit, _ in fitting)
    first, *others = (rule for fit, rule in fitting if fit == most)
    terms = tuple(t for t in first.when.terms if all(t in other.when.terms for other in others))
    more = first.when.more + len(first.when.terms) - len(terms) if terms else 0
    return structs.replace(first, when=structs.replace(first.when, terms=terms, more=more))
