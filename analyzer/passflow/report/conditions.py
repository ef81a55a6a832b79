"""The part of a condition that is worth a reader's time."""

import re

from msgspec import structs

from passflow.model.condition import Condition, Term
from passflow.report.vocabulary import is_bookkeeping

_MOST_TERMS = 3
_DEFENSIVE = re.compile(r"nullptr|\bSUCCESS\b|\bFAILED\b|\.end\(\)|[.>]empty\(\)")


def essential(when: Condition, *, by_default: bool = False, most: int = _MOST_TERMS) -> Condition:
    """Without defensive and implied tests. Those that only make it too long are counted.

    `by_default` is for a text that says that it shows the default path: the options go too.
    """
    telling = [t for t in dict.fromkeys(when.terms) if not is_defensive(t)]
    telling = [t for t in telling if not any(_implies(other, t) for other in telling)]
    # A test that could be read says more than code, and an inner one more than an outer one.
    best = sorted(telling, key=lambda t: (t.kind == "code", not t.own, -telling.index(t)))[:most]
    return structs.replace(
        when,
        options=() if by_default else when.options,
        terms=tuple(t for t in telling if t in best),
        more=when.more + len(telling) - len(best),
    )


def is_defensive(term: Term) -> bool:
    """Whether it only guards against a null pointer, an empty list or an earlier failure."""
    if term.kind == "code":
        return bool(_DEFENSIVE.search(term.code))
    return term.kind == "state" and (is_bookkeeping(term.state) or term.values == ("nullptr",))


def _implies(one: Term, other: Term) -> bool:
    """That a value is among some says already that it is not among others."""
    same = (one.kind, one.subject, one.state) == (other.kind, other.subject, other.state)
    if one == other or not same or one.kind == "code" or one.relation != "in":
        return False
    return other.relation == "not-in" or (
        other.relation == "in" and set(one.values) < set(other.values)
    )


def own_opcodes(when: Condition) -> tuple[tuple[str, ...], Condition]:
    """The opcodes that the object of an effect must have, and the rest of the condition."""
    tests = [t for t in when.terms if t.kind == "opcode" and t.own and not t.path]
    matches = [t for t in tests if t.relation == "in"]
    if not matches:
        return (), when
    rest = tuple(t for t in when.terms if t not in tests)
    skipped = {value for t in tests if t.relation == "not-in" for value in t.values}
    left = (v for v in matches[-1].values if all(v in t.values for t in matches))
    return tuple(v for v in left if v not in skipped), structs.replace(when, terms=rest)
