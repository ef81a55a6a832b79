"""What passes do, or do differently, as sentences. `impact` and `diff` share them."""

from collections.abc import Callable, Iterable, Sequence

from markupsafe import Markup

from passflow.graph.behaviours import PassPlace
from passflow.model import Place
from passflow.render import escape
from passflow.render.conditions import condition, settings
from passflow.render.formatter import Formatter
from passflow.report.behaviours import BehaviourGroup
from passflow.report.conditions import essential, own_opcodes

_MOST_NAMED = 3
_MOST_TERMS = 2
_LONGEST_MESSAGE = 70


def sentence(
    group: BehaviourGroup, old: Formatter, fmt: Formatter, arches: Sequence[str] = ()
) -> Markup:
    """`old` cites the places of the earlier tree."""
    first = group[0]

    def actor(party: PassPlace) -> Markup:
        if first.side == "new":
            return fmt.cited(fmt.name(party.name), party.source)
        place = fmt.say("diff.phrase.old", place=old.place(party.source))
        return fmt.say("report.join.aside", main=fmt.name(party.name), aside=place)

    actors = [PassPlace(change.name, change.source) for change in group]
    n = len({party.name for party in actors})
    said = fmt.say(
        f"behaviour.change.{first.change}",
        n=n,
        passes=_parties(actors, fmt, actor),
        does=_deed(group, n, fmt),
    )
    clauses = [*_conditions(group, fmt, arches), _others(group, fmt)]
    return fmt.join([said, *clauses], "clause")


def _deed(group: BehaviourGroup, n: int, fmt: Formatter) -> Markup:
    first = group[0]
    if first.verb == "refuses":
        what = fmt.code(escape.clip(first.state, _LONGEST_MESSAGE))
    else:
        what = _states((change.state for change in group), fmt)
    key: str = first.verb
    if first.verb == "writes":
        key = ("copies" if first.copies else "writes") + ("_new" if first.created else "")
    elif first.replaces:
        key = "converts_from"
    # `replaces` covers all options, and the condition the default ones.
    old = own_opcodes(first.when)[0] if first.change != "tests" else ()
    old = old or first.replaces
    return fmt.say(f"behaviour.verb.{key}", n=n, what=what, old=_states(old, fmt))


def _states(states: Iterable[str], fmt: Formatter) -> Markup:
    return fmt.some(fmt.clipped(dict.fromkeys(states), _MOST_NAMED), fmt.state)


def _conditions(group: BehaviourGroup, fmt: Formatter, arches: Sequence[str]) -> list[Markup]:
    first = group[0]
    if first.change == "tests" and first.was:
        now, was = (condition(when, fmt) for when in (first.when, first.was))
        return [
            now and fmt.say("behaviour.when.test_gained", tests=now),
            was and fmt.say("behaviour.when.test_lost", tests=was),
        ]
    if first.was:
        now, was = (
            fmt.join(settings(when, fmt, arches), "clause") or fmt.say("behaviour.when.always")
            for when in (first.when, first.was)
        )
        return [fmt.say("behaviour.when.changed", now=now, was=was)]
    if first.side == "old":
        return []
    # Tests of the graph belong to one place, and what a read depends on tells little.
    has_terms = len({change.source for change in group}) == 1 and first.verb not in (
        "reads",
        "tests",
    )
    has_terms = has_terms and len({change.when.terms for change in group}) == 1
    when = own_opcodes(first.when)[1] if first.replaces or first.verb == "deletes" else first.when
    when = essential(when, most=_MOST_TERMS if has_terms else 0)
    said = fmt.join(settings(when, fmt, arches), "clause")
    said = condition(when, fmt, arches) if when.terms else said
    return [said and fmt.say("behaviour.when.if", condition=said)]


def _others(group: BehaviourGroup, fmt: Formatter) -> Markup:
    """Who reads what is written, or writes what is read. Of several states, any one."""
    first = group[0]
    if first.verb == "refuses" or (first.verb in ("reads", "tests") and first.change != "gained"):
        return fmt.markup()

    def cited(party: PassPlace) -> Markup:
        return fmt.cited(fmt.name(party.name), party.source)

    if first.verb in ("reads", "tests"):
        writers = _parties([p for change in group for p in change.writers], fmt, cited, 1)
        return writers and fmt.say(f"behaviour.others.{first.verb}", passes=writers)
    readers = _parties([p for change in group for p in change.readers], fmt, cited, 2)
    end: Place | None = next((change.back_end for change in group if change.back_end), None)
    back_end = end and fmt.cited(fmt.say("behaviour.others.back_end"), end)
    every = fmt.say("behaviour.others.both", passes=readers, back_end=back_end or "")
    every = every if readers and back_end else readers or back_end or fmt.markup()
    if not every:
        return fmt.say("behaviour.others.none")
    is_opcode = first.verb in ("creates", "converts", "deletes")
    return fmt.say(f"behaviour.others.{'look_for' if is_opcode else 'read'}", readers=every)


def _parties(
    parties: Iterable[PassPlace],
    fmt: Formatter,
    each: Callable[[PassPlace], Markup],
    most: int = _MOST_NAMED,
) -> Markup:
    first: dict[str, PassPlace] = {}
    for party in parties:
        first.setdefault(party.name, party)
    shown = fmt.clipped(first.values(), most)
    names = fmt.join(map(each, shown.items))
    if not shown.more:
        return names
    return fmt.say("behaviour.others.many", passes=names, n=shown.more)
