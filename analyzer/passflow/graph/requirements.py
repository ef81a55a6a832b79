"""What a pass demands of the graph, as its refusals and its unchecked pointers show."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from passflow.graph.accesses import direct_accesses, starts_unset
from passflow.graph.memo import per_model
from passflow.knowledge import ordering
from passflow.model import Access, Model, Pass
from passflow.model.condition import Term
from passflow.model.flow import Refusal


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


def requirements(
    model: Model, name: str, arch: str, reads: dict[str, Access]
) -> tuple[Requirement, ...]:
    """The first that a compile would meet comes first."""
    found = model.passes[name]
    creations = (r for r in found.rewrites if r.action == "creates" and not r.copied)
    made = {rewrite.opcode for rewrite in creations if rewrite.when.is_default(arch)}
    refusals = [r for r in found.refusals if r.when.is_default(arch) and not r.check]
    needs = [each for refusal in refusals for each in _of_refusal(model, refusal)]
    needs += [each for refusal in refusals for each in _expected(refusal, made, reads)]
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
        for need in _of_refusal(model, refusal)
        if need.is_explicit and need.state in reads
    ]
    skipped = skipped_while_unset(model)[name] | _asked_about(model, refusals)
    needs = [need for need in needs if need.is_explicit or need.state not in skipped]
    needs = [need for need in needs if not _checks_own_work(model, found, need)]
    distinct: dict[object, Requirement] = {}
    for need in sorted(needs, key=lambda need: _remoteness(model, need)):
        check = isinstance(need.site, Refusal) and need.site.check
        if (need.kind, need.state, need.values, (), check) not in distinct:
            distinct.setdefault((need.kind, need.state, need.values, need.under, check), need)
    return tuple(distinct.values())


def _remoteness(model: Model, need: Requirement) -> tuple[bool, int]:
    """A null pointer stops a pass at once. A bad index may go unnoticed until a refusal."""
    is_index = isinstance(need.site, Access) and model.states[need.state].initial != "nullptr"
    tests = {_subject(term) if term.state else term for term in need.site.when.terms}
    return is_index, len(tests) + need.site.when.more


def _checks_own_work(model: Model, found: Pass, need: Requirement) -> bool:
    """Whether the pass has, under no further test, put that field into an object of its making.

    A field of the graph's nodes is another matter: a pass that adds nodes still meets the old ones.
    """
    if need.kind != "set" or need.state.partition("::")[0] in ordering.NODES:
        return False
    if not isinstance(need.site, Refusal) or _is_undecided(model, need.state):
        return False
    return any(
        (write.kind, write.effect) == ("field", "originate")
        and set(write.when.terms) <= set(need.site.when.terms)
        for write in found.accesses
        if write.created and write.state == need.state
    )


@per_model
def skipped_while_unset(model: Model) -> dict[str, set[str]]:
    """For each pass, the states that its own work asks about first, under whatever options."""
    return {name: _asked_about(model, own) for name, own in direct_accesses(model).items()}


def _asked_about(model: Model, sites: Iterable[Access | Refusal]) -> set[str]:
    """The states that are tested on the way there, so that the pass copes where they are unset."""
    terms = (term for site in sites for term in site.when.terms if term.kind == "state")
    tests = {(term.state, term.relation, term.values) for term in terms}
    return {test[0] for test in tests if _asks_whether_set(model, *test)}


def _asks_whether_set(model: Model, state: str, relation: str, values: tuple[str, ...]) -> bool:
    if relation in ("present", "absent"):
        return True
    if not _is_undecided(model, state):
        return False
    if relation == "not-in":
        return _names_unset(values)
    return (relation, values) == (">=", ("0",))


def _is_undecided(model: Model, name: str) -> bool:
    state = model.states.get(name)
    return state is not None and starts_unset(state)


def _of_refusal(model: Model, refusal: Refusal) -> Iterator[Requirement]:
    if not (terms := refusal.when.terms):
        return
    last, kinds = terms[-1], {term.kind for term in terms}
    # `a != X && a != Y` is one test of `a` against a list.
    alike = [term for term in terms if _subject(term) == _subject(last)]
    values = frozenset(value for term in alike for value in term.values)
    under = _match_lists(refusal)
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


def _expected(refusal: Refusal, made: set[str], reads: dict[str, Access]) -> Iterator[Requirement]:
    """Most skip lists demand nothing. One does where the pass makes such operations too, and so
    takes over their upkeep from the pass that began it.
    """
    terms = refusal.when.terms
    if not terms or terms[-1].kind == "state":
        return
    lists = [frozenset(t.values) for t in terms if t.kind == "opcode" and t.relation == "not-in"]
    if terms[-1].kind == "code" and ordering.OPCODE_FIELD in refusal.states:
        # The test is a predicate on the opcode. Its list is among those that the function names.
        tests = (read for read in reads.values() if read.kind == "opcode")
        lists.append(frozenset(a.state for a in tests if refusal.function in _functions(a)))
    for opcodes in lists:
        if made & opcodes:
            yield Requirement("expects", refusal, values=opcodes, under=_match_lists(refusal))


def _functions(access: Access) -> set[str]:
    return {access.function, *(site.function for site in access.others)}


def _match_lists(refusal: Refusal) -> tuple[frozenset[str], ...]:
    guards = refusal.when.terms[:-1]
    return tuple(frozenset(t.values) for t in guards if t.kind == "opcode" and t.relation == "in")


def _subject(term: Term) -> tuple[object, ...]:
    return term.kind, term.subject, term.state, term.relation


def _holds_unset(term: Term, values: frozenset[str]) -> bool:
    if term.relation in ("in", "not-in"):
        return _names_unset(values) == (term.relation == "in")
    return (term.relation, term.values) == ("<", ("0",))


def _names_unset(values: Iterable[str]) -> bool:
    return any(map(ordering.UNSET.fullmatch, values))
