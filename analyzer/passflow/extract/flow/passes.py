"""The inferred facts of each pass, in the model's terms."""

from collections import Counter
from collections.abc import Iterator, Mapping, Set

from msgspec import structs

from passflow.extract.flow.program import Program
from passflow.extract.flow.reach import Reach, accesses, reach
from passflow.extract.flow.summary import AccessKey, Site, Summary
from passflow.extract.flow.symbols import Function, Named
from passflow.extract.flow.values import Literal
from passflow.knowledge import flow
from passflow.model import Access, Call, Pass, Place, StateKind, Unresolved

_Key = tuple[StateKind, str, str, str]
_WEAKER = {"test": ("use",), "copy": ("use", "originate")}


class Describer:
    """Turns what each pass reaches into facts, sharing the places and calls between them."""

    def __init__(self, program: Program, general: Set[Function], key_names: Mapping[str, str]):
        self._program, self._general, self._key_names = program, general, key_names
        self._calls: dict[tuple[Function, str, int], Call] = {}

    def describe(self, declared: Pass, cls: Named, whole: Reach) -> Pass:
        entries = cls.overloads(flow.ENTRY_POINT)
        checks = [f for name in flow.CHECKS for f in cls.overloads(name) if _is_own(f, cls)]
        found: dict[_Key, Access] = {}
        self._collect(found, reach(self._program, cls, entries, self._general), False, False)
        self._collect(found, whole, True, False)
        checked = reach(self._program, cls, checks, self._general)
        self._collect(found, checked, False, True)
        functions = dict.fromkeys(summary.function for summary in whole.callers)
        run = (*functions, *(x.function for x in checked.callers if x.function not in functions))
        unresolved = {
            Place(summary.function.file, line): f"call of {what}"
            for summary in whole.callers
            for line, what in summary.unresolved.items()
        }
        return structs.replace(
            declared,
            entry_point=definition(entries[0]),
            checks=tuple(Call(check.label, definition(check)) for check in checks),
            accesses=tuple(_strongest(found)),
            files=dict(sorted(Counter(f.file for f in run if f.in_passes).items())),
            calls=sum(summary.call_count for summary in whole.callers),
            unresolved=tuple(Unresolved(unresolved[at], at) for at in sorted(unresolved)),
        )

    def _collect(
        self,
        found: dict[_Key, Access],
        reached: Reach,
        incidental: bool,
        in_check: bool,
    ) -> None:
        """Add the accesses that are not in `found` yet, each at its most direct site."""
        sites: dict[AccessKey, list[tuple[Summary, Site]]] = {}
        for key, summary, site in accesses(reached):
            sites.setdefault(key, []).append((summary, site))
        chains: dict[Summary, tuple[Call, ...]] = {}
        for (kind, state, mode, effect), places in sites.items():
            if type(state) is Literal:
                state = self._key_names[state.text]
            elif kind == "field":
                kind = self._program.ir.kind_of_field(state)
            # Hundreds of opcodes are tested in the IR's own assertions. That is no news.
            if (kind, state, mode, effect) in found or (incidental and effect == "test"):
                continue
            if not incidental and kind in ("field", "config"):
                general = self._general
                places = [p for p in places if not any(c[0] in general for c in p[1].trail)]
            if not places:
                continue
            summary, site = min(places, key=_directness) if len(places) > 1 else places[0]
            chain = self._chain(summary, reached, chains)
            source = Place(*site.where) if site.where else _innermost(summary, reached)
            found[kind, state, mode, effect] = Access(
                state,
                kind,
                mode,
                effect,
                source,
                chain + tuple(self.call(*step) for step in site.trail),
                len(places),
                incidental,
                in_check,
            )

    def _chain(
        self, summary: Summary, reached: Reach, known: dict[Summary, tuple[Call, ...]]
    ) -> tuple[Call, ...]:
        if summary not in known:
            known[summary] = ()
            if (edge := reached.callers[summary]) is not None:
                caller, line = edge
                call = self.call(summary.function, caller.function.file, line)
                known[summary] = (*self._chain(caller, reached, known), call)
        return known[summary]

    def call(self, function: Function, file: str, line: int) -> Call:
        found = self._calls.get((function, file, line))
        if found is None:
            found = self._calls[function, file, line] = Call(function.label, Place(file, line))
        return found


def definition(function: Function) -> Place:
    return Place(function.file, function.facts.line)


def _is_own(check: Function, cls: Named) -> bool:
    """Whether a check is not the root class's, which does nothing."""
    return bool(check.facts.body) and check.owner is not None and bool(check.owner.bases)


def _directness(place: tuple[Summary, Site]) -> tuple[bool, bool]:
    return place[1].where is None, len(place[1].trail) > 2


def _innermost(summary: Summary, reached: Reach) -> Place:
    """The last call under the passes folder on the way to a function outside it."""
    while (edge := reached.callers[summary]) is not None:
        summary, line = edge
        if summary.function.in_passes:
            return Place(summary.function.file, line)
    return definition(summary.function)


def _strongest(found: Mapping[_Key, Access]) -> Iterator[Access]:
    """Leave an access out if the pass does something stronger to its state, no less directly."""
    for key, access in sorted(found.items()):
        stronger = (found.get((*key[:3], effect)) for effect in _WEAKER.get(access.effect, ()))
        if not any(other and _as_direct(other, access) for other in stronger):
            uses_attribute = access.kind == "attribute" and access.effect == "use"
            test = found.get((*key[:3], "test")) if uses_attribute else None
            guarded = test is not None and _as_direct(test, access)
            yield structs.replace(access, guarded=True) if guarded else access


def _as_direct(one: Access, other: Access) -> bool:
    return one.incidental <= other.incidental and one.in_check <= other.in_check
