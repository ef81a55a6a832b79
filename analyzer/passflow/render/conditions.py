"""A condition in words: "on DAV_3510; its input's memory type is `MEM_L1`"."""

import re
from collections.abc import Iterable, Sequence

from markupsafe import Markup

from passflow.knowledge.report import NEIGHBOURS
from passflow.model.condition import Condition, OptionTest, Term
from passflow.render import escape
from passflow.render.formatter import Formatter
from passflow.report.conditions import operands
from passflow.report.vocabulary import field_of, meaning, member_of

_LONGEST_CODE = 70
_CAST = re.compile(r"\b\w+_cast<[^<>]*>(?:\((\w+)\))?")
_MOST_VALUES = 7
_FIRST_VALUES = 3


def condition(
    when: Condition, fmt: Formatter, arches: Sequence[str] = (), *, cite: bool = False
) -> Markup:
    """All that `when` holds, and nothing for "always". `report.conditions` shortens one first.

    `arches` are those in question, which lets it say "only on" for "not on all the others".
    With `cite`, each test of the graph is followed by its place.
    """
    terms = (fmt.cited(term(t, fmt), t.source if cite else None) for t in when.terms)
    clauses = [*settings(when, fmt, arches), *terms]
    return fmt.join(
        [*clauses, when.more and fmt.say("when.list.more" if when.terms else "when.list.only")],
        "clause",
    )


def settings(when: Condition, fmt: Formatter, arches: Sequence[str] = ()) -> list[Markup]:
    """The part that the architecture and the options decide."""
    said = [_arches(when.never_on, fmt, arches), *(option_test(t, fmt) for t in when.options)]
    off = [a for a in when.off_on if a not in when.never_on and (a in arches or not arches)]
    switches = [test for test in when.enabled_by if test not in when.options]
    needs = fmt.join((option_test(test, fmt) for test in switches), "or")
    if not when.by_default:
        said.append(needs or (fmt.markup() if when.options else fmt.say("when.option.off")))
    elif off:
        key = "when.arch.needs" if needs else "when.arch.off"
        said.append(fmt.say(key, arches=fmt.join(off), options=needs))
    return list(filter(None, said))


def _arches(never: Sequence[str], fmt: Formatter, arches: Sequence[str]) -> Markup:
    barred = [arch for arch in never if arch in arches or not arches]
    left = [arch for arch in arches if arch not in never]
    if barred and 0 < len(left) <= len(barred):
        return fmt.say("when.arch.only", arches=fmt.join(left))
    return fmt.say("when.arch.not", arches=fmt.join(barred)) if barred else fmt.markup()


def option_test(test: OptionTest, fmt: Formatter) -> Markup:
    if test.bound:
        sign, bound = ">=" if test.bound == "at_least" else "<=", alternatives(test.values, fmt)
        return fmt.say(
            "when.test.compared", subject=fmt.option(test.option), sign=sign, values=bound
        )
    key, values = "when.test.not-in" if test.negated else "when.test.in", test.values
    if test.negated and values in (("true",), ("false",)):
        key, values = "when.test.in", ("false" if values == ("true",) else "true",)
    return fmt.say(key, subject=fmt.option(test.option), values=alternatives(values, fmt))


def term(test: Term, fmt: Formatter) -> Markup:
    if test.kind == "code" or not (test.values or test.relation in ("present", "absent")):
        code = cpp(test.code, fmt)
        if test.holds and len(either := operands(test.code, "||")) > 1:
            return fmt.join((cpp(each, fmt) for each in either), "or")
        return code if test.holds else fmt.say("when.test.false", code=code)
    owner = _object(test, fmt)
    if test.kind == "opcode":
        subject = owner or fmt.say("when.object.it")
    else:
        noun = fmt.text(meaning(test.state) or fmt.code(member_of(test.state)))
        key = "when.object.of" if owner else "when.object.own"
        subject = fmt.say(key, owner=owner, noun=noun)
    values = alternatives(test.values, fmt)
    if test.relation in ("in", "not-in", "present", "absent"):
        return fmt.say(f"when.test.{test.relation}", subject=subject, values=values)
    return fmt.say("when.test.compared", subject=subject, sign=test.relation, values=values)


def _object(test: Term, fmt: Formatter) -> Markup:
    """What is tested; nothing for the very object that the effect acts on."""
    roles = [NEIGHBOURS[field] for field in map(field_of, test.path) if field in NEIGHBOURS]
    said = fmt.markup()
    if not test.own:
        root = re.match(r"\w*", test.subject) if roles else None
        said = fmt.code(escape.clip(root[0] if root else test.subject, _LONGEST_CODE))
        said = said or fmt.say("when.object.some")
    for role in roles:
        noun = fmt.say(f"when.role.{role}")
        said = fmt.say("when.object.of" if said else "when.object.own", owner=said, noun=noun)
    return said


def alternatives(values: Iterable[str], fmt: Formatter) -> Markup:
    """Enumerators without their enum. Of a long set, the first few and the count."""
    every = [value if value[:1] == '"' else member_of(value) for value in values]
    if len(every) > _MOST_VALUES and not fmt.everything:
        return fmt.say(
            "when.list.among", items=fmt.some(fmt.clipped(every, _FIRST_VALUES), fmt.code)
        )
    return fmt.join([fmt.join(map(fmt.code, every[:-1])), *map(fmt.code, every[-1:])], "or")


def cpp(code: str, fmt: Formatter, columns: int = _LONGEST_CODE) -> Markup:
    """A piece of the tree's code, without its casts."""
    return fmt.code(escape.clip(_CAST.sub(r"\1", code), columns))
