"""The part of a condition that is worth a reader's time."""

import re
from collections.abc import Collection, Sequence
from itertools import accumulate
from typing import Any

from msgspec import structs

from passflow.knowledge.report import NEIGHBOURS, OWN_ATTRIBUTE
from passflow.model.condition import Condition, Term
from passflow.report.vocabulary import field_of, is_bookkeeping

_MOST_TERMS = 3
_LONGEST_CODE = 64
_DEFENSIVE = re.compile(r"nullptr|\bSUCCESS\b|\bFAILED\b|[.>]empty\(\)|size\(\) [!=]= 0|^!?[a-z]+$")
_LOOK_UP = re.compile(r"\.c?end\(\)|\.count\(|\[|…|\.\.\.")
"""Tests of a pass's own tables, which mean nothing without the code around them."""
_OF_AN_OBJECT = re.compile(r"[(.]|->")
_COMPARISON = re.compile(r"(.+) (==|!=|<=|>=|<|>) (.+)")
_OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


def essential(
    when: Condition,
    *,
    by_default: bool = False,
    most: int = _MOST_TERMS,
    without: Collection[Term] = (),
) -> Condition:
    """Without defensive and implied tests. Those that are too many or too obscure are counted.

    `by_default` is for a text that says that it shows the default path: the options go too,
    and what is off by default on an architecture is not on it.
    """
    tests = dict.fromkeys(each for t in when.terms if t not in without for each in _plain(t))
    telling = [t for t in tests if not is_defensive(t)]
    telling = [t for t in telling if not any(_implies(other, t) for other in telling)]
    readable = {
        (t.code, t.holds, t.subject, t.values): t for t in telling if not _is_obscure(t)
    }.values()
    # A test that could be read says more than code, and an inner one more than an outer one.
    best = sorted(readable, key=lambda t: (t.kind == "code", not t.own, -telling.index(t)))[:most]
    return structs.replace(
        when,
        never_on=when.off_on if by_default else when.never_on,
        options=() if by_default else when.options,
        enabled_by=() if by_default else when.enabled_by,
        terms=tuple(t for t in telling if t in best),
        more=when.more + len(telling) - len(best) + sum(t in without for t in when.terms),
    )


def without_locals(when: Condition) -> Condition:
    """Tests of bare variables are only counted: what a name suggests need not be what it holds."""
    tests = dict.fromkeys(each for term in when.terms for each in _plain(term))
    bare = [t for t in tests if t.kind == "code" and not _OF_AN_OBJECT.search(t.code)]
    more = when.more + sum(not is_defensive(term) for term in bare)
    return structs.replace(when, terms=tuple(t for t in tests if t not in bare), more=more)


def _plain(term: Term) -> list[Term]:
    """The same test without negations that a reader would have to undo, as one term or several."""
    if term.kind != "code" or _is_cut(term.code):
        return [term]
    code = _unwrapped(term.code)
    for operator, is_conjunction in (("||", not term.holds), ("&&", term.holds)):
        if len(parts := operands(code, operator)) > 1:
            each = [t for part in parts for t in _plain(structs.replace(term, code=part))]
            if is_conjunction or len(each) != len(parts):
                return each if is_conjunction else [term]
            said = " || ".join(t.code if t.holds else f"!{t.code}" for t in each)
            return [structs.replace(term, code=said, holds=True)]
    compared = _COMPARISON.fullmatch(code)
    if compared and compared[1].count("(") == compared[1].count(")"):
        sign = compared[2] if term.holds else _OPPOSITE[compared[2]]
        return [structs.replace(term, code=f"{compared[1]} {sign} {compared[3]}", holds=True)]
    if code.startswith("!"):
        return _plain(structs.replace(term, code=code[1:], holds=not term.holds))
    return [structs.replace(term, code=code)]


def _is_cut(code: str) -> bool:
    return code.endswith(("…", "...")) or " ? " in code


def _unwrapped(code: str) -> str:
    depths = list(accumulate((c == "(") - (c == ")") for c in code))
    return _unwrapped(code[1:-1]) if code[:1] == "(" and all(depths[:-1]) else code


def operands(code: str, operator: str) -> list[str]:
    """`code` parted at an operator outside parentheses."""
    parts: list[str] = []
    for piece in code.split(f" {operator} "):
        if parts and parts[-1].count("(") != parts[-1].count(")"):
            piece = f"{parts.pop()} {operator} {piece}"
        parts.append(piece)
    return parts


def is_defensive(term: Term) -> bool:
    """Whether it only guards against a null pointer, an empty list or an earlier failure."""
    if term.kind == "code":
        return bool(_DEFENSIVE.search(term.code))
    member = field_of(term.state)
    if term.relation in ("present", "absent") and member in (*NEIGHBOURS, OWN_ATTRIBUTE):
        return term.relation == "present" or not is_bookkeeping(term.state)
    return term.kind == "state" and is_bookkeeping(term.state)


def _is_obscure(term: Term) -> bool:
    if term.kind == "code":
        return len(term.code) > _LONGEST_CODE or bool(_LOOK_UP.search(term.code))
    return not (term.own or term.subject)


def _implies(one: Term, other: Term) -> bool:
    """A test implies "it or another", and that a value is among some, that it is not others."""
    if one.kind == other.kind == "code":
        either = operands(other.code, "||")
        return len(either) > 1 and (one.code if one.holds else f"!{one.code}") in either
    same = (one.kind, one.subject, one.state) == (other.kind, other.subject, other.state)
    if one == other or not same or one.relation != "in":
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


def common(conditions: Sequence[Condition]) -> Condition:
    """What holds wherever one of them does."""
    first = conditions[0]

    def shared(part: str) -> tuple[Any, ...]:
        every = [getattr(each, part) for each in conditions]
        return tuple(item for item in every[0] if all(item in own for own in every))

    parts = {part: shared(part) for part in ("off_on", "never_on", "options", "terms")}
    more = min(each.more + len(each.terms) - len(parts["terms"]) for each in conditions)
    enabled_by = tuple(dict.fromkeys(test for each in conditions for test in each.enabled_by))
    return structs.replace(first, more=more, enabled_by=enabled_by, **parts)
