"""What one pass does and demands on one architecture, with every option at its default."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from msgspec import structs

from passflow.knowledge import ordering
from passflow.model import Access, Model, Pass, State
from passflow.model.condition import Term
from passflow.model.flow import Refusal, Rewrite, Site


class Requirement(NamedTuple):
    """Something that a refusal, or a read that would crash, demands of the graph.

    set: `state` has been decided. value: it has one of `values`.
    accepts: an operation has one of the opcodes in `values`. rejects: it has none of them.
    expects: there are such operations, since the others are refused where a partner is missing.
    """

    kind: Literal["set", "value", "accepts", "rejects", "expects"]
    site: Refusal | Access
    state: str = ""
    values: frozenset[str] = frozenset()
    under: tuple[frozenset[str], ...] = ()
    """It is reached only for an operation of each of these sets of opcodes."""
    is_explicit: bool = False
    """The test names the values that it refuses. Otherwise it only rests on the state."""


class Behaviour(NamedTuple):
    writes: dict[str, Access]
    """Fields and attributes, in objects that it found."""
    fills: dict[str, Access]
    """Those that it writes or copies in any object, new ones included."""
    reads: dict[str, Access]
    """Opcodes that it tests for are among them."""
    rewrites: tuple[Rewrite, ...]
    requirements: tuple[Requirement, ...]
    """The most direct first."""
    is_idle: bool
    """It has work to do, but only with other options or on another architecture."""


def is_direct(access: Access) -> bool:
    return not access.incidental and not access.in_check


def starts_unset(state: State) -> bool:
    """Whether its initial value says that nobody has decided it yet."""
    return state.name != ordering.OPCODE_FIELD and bool(ordering.UNSET.fullmatch(state.initial))


def is_update(write: Access, read: Access | None) -> bool:
    """Whether the function that writes a state has read it first, and so builds on its value."""
    if read is None:
        return False
    sites = (Site(read.source, function=read.function), *read.others)
    return any(site.function == write.function and site.source <= write.source for site in sites)


def on_default_path(access: Access, arch: str | None) -> Access | None:
    """The access at its best place that runs there by default, if it has one."""
    if access.when.is_default(arch):
        return access
    if (site := access.site_on(arch)) is None:
        return None
    return structs.replace(
        access,
        source=site.source,
        when=site.when,
        created=site.created,
        function=site.function,
        chain=(),
        overwrites=False,
    )


def behaviour(model: Model, name: str, arch: str) -> Behaviour:
    found = model.passes[name]
    writes: dict[str, Access] = {}
    fills: dict[str, Access] = {}
    reads: dict[str, Access] = {}
    # Where a pass has several effects on a state, the weightiest stands for them.
    for each in sorted(found.accesses, key=lambda a: a.effect not in ("originate", "use")):
        access = on_default_path(each, arch) if is_direct(each) else None
        if access is None or access.kind == "config" or access.state in ordering.BOOKKEEPING:
            continue
        if access.mode == "read":
            if access.effect != "copy":
                reads.setdefault(access.state, access)
        elif access.kind != "opcode":
            fills.setdefault(access.state, access)
            if not access.created:
                writes.setdefault(access.state, access)
    rewrites = tuple(rewrite for rewrite in found.rewrites if rewrite.when.is_default(arch))
    needs = _requirements(model, found, arch, reads)
    has_work = found.rewrites or any(access.mode == "write" for access in found.accesses)
    is_idle = bool(has_work) and not (fills or rewrites or needs)
    return Behaviour(writes, fills, reads, rewrites, needs, is_idle)


def _requirements(
    model: Model, found: Pass, arch: str, reads: dict[str, Access]
) -> tuple[Requirement, ...]:
    made = {r.opcode for r in found.rewrites if r.action == "creates" and r.when.is_default(arch)}
    refusals = [r for r in found.refusals if r.when.is_default(arch) and not r.check]
    needs = [each for refusal in refusals for each in _of_refusal(model, refusal, made)]
    needs += [
        Requirement("set", read, state)
        for state, read in reads.items()
        if read.dereferenced and _is_undecided(model, state)
    ]
    # A pre-check may be switched off, but it still says what the pass takes for granted.
    needs += [
        need
        for refusal in found.refusals
        if refusal.check in ordering.PRE_CHECKS and refusal.when.is_possible(arch)
        for need in _of_refusal(model, refusal, set())
        if need.is_explicit and need.state in reads
    ]
    skipped = _skipped_while_unset(model, [*filter(is_direct, found.accesses), *refusals])
    needs = [need for need in needs if need.is_explicit or need.state not in skipped]
    return tuple(sorted(needs, key=lambda need: _remoteness(model, need)))


def _remoteness(model: Model, need: Requirement) -> tuple[bool, int]:
    """A null pointer stops a pass at once. A bad index may go unnoticed until a refusal."""
    is_index = isinstance(need.site, Access) and model.states[need.state].initial != "nullptr"
    tests = {_subject(term) if term.state else term for term in need.site.when.terms}
    return is_index, len(tests) + need.site.when.more


def _skipped_while_unset(model: Model, sites: Iterable[Access | Refusal]) -> set[str]:
    """The states that the pass asks about first, so that it copes where they are unset."""
    terms = (term for site in sites for term in site.when.terms)
    return {term.state for term in terms if _asks_whether_set(model, term)}


def _asks_whether_set(model: Model, term: Term) -> bool:
    if term.relation in ("present", "absent"):
        return True
    if not _is_undecided(model, term.state):
        return False
    if term.relation == "not-in":
        return _names_unset(term.values)
    return (term.relation, term.values) == (">=", ("0",))


def _is_undecided(model: Model, name: str) -> bool:
    state = model.states.get(name)
    return state is not None and starts_unset(state)


def _of_refusal(model: Model, refusal: Refusal, made: set[str]) -> Iterator[Requirement]:
    if not (terms := refusal.when.terms):
        return
    last, kinds = terms[-1], {term.kind for term in terms}
    # `a != X && a != Y` is one test of `a` against a list.
    alike = [term for term in terms if _subject(term) == _subject(last)]
    values = frozenset(value for term in alike for value in term.values)
    matches = (t for t in terms[:-1] if t.kind == "opcode" and t.relation == "in")
    under = tuple(frozenset(term.values) for term in matches)
    if last.kind == "opcode" and ordering.OPCODE_FIELD in refusal.states:
        if last.relation == "in":
            yield Requirement("rejects", refusal, values=frozenset(last.values), under=under)
        # Behind tests that could not be read, the pass may have picked only what it accepts.
        elif "state" in kinds or "code" not in kinds:
            yield Requirement("accepts", refusal, values=values, under=under)
    elif last.kind == "state" and last.relation == "absent":
        yield Requirement("set", refusal, last.state, under=under, is_explicit=True)
    elif last.kind == "state":
        if _is_undecided(model, last.state):
            if _holds_unset(last, values):
                yield Requirement("set", refusal, last.state, under=under, is_explicit=True)
            if last.relation == "not-in":
                yield Requirement("value", refusal, last.state, values, under)
    elif last.kind == "code":
        known = {term.state for term in terms if term.relation == "in"}
        for state in refusal.states:
            if _is_undecided(model, state) and state not in known:
                yield Requirement("set", refusal, state, under=under)
    for term in terms if last.kind != "state" else ():
        # Most skip lists demand nothing. One does where the pass makes such operations too, and
        # so takes over their upkeep from the pass that began it.
        if term.kind == "opcode" and term.relation == "not-in" and made & set(term.values):
            yield Requirement("expects", refusal, values=frozenset(term.values), under=under)


def _subject(term: Term) -> tuple[object, ...]:
    return term.kind, term.subject, term.state, term.relation


def _holds_unset(term: Term, values: frozenset[str]) -> bool:
    if term.relation in ("in", "not-in"):
        return _names_unset(values) == (term.relation == "in")
    return (term.relation, term.values) == ("<", ("0",))


def _names_unset(values: Iterable[str]) -> bool:
    return any(map(ordering.UNSET.fullmatch, values))
