"""What a pass does to the graph, as rules: which operations, when, and what becomes of them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Literal, cast

from msgspec import structs

from passflow.graph.accesses import is_direct
from passflow.knowledge import layout
from passflow.knowledge.report import NO_ID, STRUCTURAL_WRITES
from passflow.model import Access, Fact, Place
from passflow.model.condition import Condition
from passflow.model.flow import Rewrite, Site
from passflow.report.conditions import common, essential, own_opcodes, without_locals
from passflow.report.view import PipelineView
from passflow.report.vocabulary import field_of, is_bookkeeping, meaning

TransformKind = Literal["converts", "creates", "deletes", "rewires", "reorders", "sets", "clears"]

_FEW_WRITERS = 4
"""A state that no more passes set tells what each of them is there for."""
_SITES_OF_A_STATE = 2
"""The pass's main state gets twice as many."""
_SITES_BEHIND_A_LINE = 8
_DECLARATION = re.compile(r"[\w:<>]+ \w+")
_LAST_OPERAND = re.compile(r"[(,=] ?([\w:-]+)\)?$")
_AFAR, _SLIGHT, _UNKNOWN = 2, 4, 2
"""Ranks lost for each step away from the pass's files, a side effect, and an unexplained state."""
_NEAR_BEST = 3
"""Rules that rank further below the best one are details, or the work of shared helpers."""
_SHARED_GUARD = 3
"""A test that stands before the rules of so many functions tells none of them apart."""


class Transform(Fact, frozen=True):
    """Inferred: one rule."""

    action: TransformKind
    opcodes: tuple[str, ...]
    """The operations that it acts on, if the code tests for some."""
    results: tuple[str, ...]
    """The states that it writes, or the opcodes that it makes, also in place of deleted ones."""
    when: Condition
    source: Place
    function: str
    code: str = ""
    """The statement of a write."""
    places: tuple[Place, ...] = ()
    """Where each of the states is written."""
    comment: str = ""
    """What the tree says above the line, or else above the function."""
    value: str = ""
    """The constant that it writes, if it is one."""


def transforms(view: PipelineView, name: str) -> tuple[list[Transform], list[Transform]]:
    """The rules of the default path, and the rewrites that other options turn on. Best first."""
    possible = [r for r in view.model.passes[name].rewrites if view.can_run(name, r.when)]
    usual = [r for r in possible if view.is_usual(name, r)]
    made = {(r.action, r.opcode) for r in usual}
    unusual = (r for r in possible if not view.runs_by_default(name, r.when))
    others = [r for r in unusual if (r.action, r.opcode) not in made]
    written = _writes(view, name, {r.source for r in possible})
    rules = [*_with_callees(view, name, list(_rewrites(usual, by_default=True))), *written]
    found = view.model.passes[name]
    home, removes = (found.entry_point or found.source).file, _removes(view, name)

    def rank(rule: Transform) -> tuple[int, bool]:
        is_write = rule.action in ("sets", "clears")
        slight = is_write and not is_its_work(view, name, rule.results[0])
        aside = bool(usual) if is_write else removes and rule.action == "creates"
        distance = view.distance(name, rule.source.file)
        if rule.action == "reorders" and not usual and not distance:
            return 0, False
        if is_write and not slight and view.is_about(name, rule.results[0]):
            return int(removes), False
        unknown = is_write and meaning(rule.results[0]) is None
        penalty = _AFAR * distance + _SLIGHT * slight + _UNKNOWN * unknown + aside
        return penalty, rule.source.file != home

    rules.sort(key=lambda rule: (rank(rule), rule.action != "reorders"))
    if rules and not view.everything:
        worst = rank(rules[0])[0] + _NEAR_BEST
        rules = _distinct(rule for rule in rules if rank(rule)[0] <= worst)
    others_ranked = sorted(_rewrites(others, by_default=False), key=rank)
    return [_commented(view, rule) for rule in rules], others_ranked


def _commented(view: PipelineView, rule: Transform) -> Transform:
    return structs.replace(rule, comment=view.excerpts.purpose(rule.source, rule.function))


def _distinct(rules: Iterable[Transform]) -> list[Transform]:
    """Of rules that would read alike, and of those that reconnect operands, the first."""
    kept: list[Transform] = []

    def repeats(rule: Transform, other: Transform) -> bool:
        alike = (set(rule.opcodes), rule.when.terms) == (set(other.opcodes), other.when.terms)
        alike &= rule.when.never_on == other.when.never_on and set(rule.results) <= set(
            other.results
        )
        alike &= (rule.value, bool(rule.when.more)) == (other.value, bool(other.when.more))
        return rule.action == other.action and (alike or rule.action == "rewires")

    for rule in rules:
        kept += [] if any(repeats(rule, other) for other in kept) else [rule]
    return kept


def _with_callees(view: PipelineView, name: str, rules: list[Transform]) -> list[Transform]:
    """A function that deletes may leave it to small helpers to create the replacements."""
    found = view.model.passes[name]
    helpers: set[str] = set()
    for at, rule in enumerate(rules):
        step = next((s for s in found.steps if s.function == rule.function), None)
        if rule.action == "deletes" and step:
            within = (found.rewrites[n] for n in step.rewrites)
            made = [r for r in within if r.action == "creates" and view.is_usual(name, r)]
            rules[at] = structs.replace(rule, results=_opcodes(made))
            helpers.update(r.function for r in made)
    return [rule for rule in rules if rule.action != "creates" or rule.function not in helpers]


def _rewrites(rewrites: Sequence[Rewrite], *, by_default: bool) -> Iterator[Transform]:
    """A rule for each line that converts, and for each function that creates or deletes."""
    places = {(term, r.function) for r in rewrites for term in r.when.terms if not term.own}
    counts = Counter(term for term, _ in places)
    shared = {term for term, count in counts.items() if count >= _SHARED_GUARD}
    groups: dict[object, list[Rewrite]] = {}
    for each in rewrites:
        groups.setdefault(each.source if each.action == "converts" else each.function, []).append(
            each
        )
    for group in groups.values():
        deleted = [r for r in group if r.action == "deletes"]
        first = (deleted or group)[0]
        tested, when = own_opcodes(common([r.when for r in deleted or group]))
        opcodes = _opcodes(deleted) or tested or first.replaces
        # The test that put an operation on a list to be deleted is no longer tied to it.
        new = tuple(t for t in when.terms if t.path or set(t.values) != set(opcodes) or not opcodes)
        when = structs.replace(when, terms=new)
        yield Transform(
            first.action,
            opcodes,
            _opcodes(r for r in group if r.action != "deletes"),
            without_locals(essential(when, by_default=by_default, without=shared)),
            first.source,
            first.function,
        )


def _opcodes(rewrites: Iterable[Rewrite]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(r.opcode for r in rewrites))


def writes(view: PipelineView, name: str) -> list[str]:
    """The fields and attributes that a pass changes by default in objects that it finds.

    First those that few other passes write, for they are what this pass is there for.
    """
    states = dict.fromkeys(access.state for access in _written(view, name))
    return [state for state in states if not is_bookkeeping(state)]


def _written(view: PipelineView, name: str) -> list[Access]:
    def rank(access: Access) -> tuple[bool, bool, int, bool, int]:
        use = view.uses.get(access.state)
        return (
            not is_its_work(view, name, access.state),
            not view.is_about(name, access.state),
            min(view.distance(name, site.source.file) for site in sites(view, name, access)),
            not use or use.main != name,
            -len(use.readers) if use else 0,
        )

    if name in view.written:
        return view.written[name]
    own = {
        access: {site.source for site in found}
        for access in view.model.passes[name].accesses
        if access.mode == "write" and access.kind in ("field", "attribute") and is_direct(access)
        if (found := sites(view, name, access))
    }
    # `a.b = x` writes both `a` and `b`, and `b` says more.
    nested = {
        state for state, known in view.model.states.items() if known.nested and meaning(state)
    }
    inner = {place for access, places in own.items() if access.state in nested for place in places}
    outer = {a.state for a, places in own.items() if a.state not in nested and places & inner}
    view.written[name] = sorted((a for a in own if a.state not in outer), key=rank)
    return view.written[name]


def is_its_work(view: PipelineView, name: str, state: str) -> bool:
    """Whether writing this state is what the pass is there for, and no side effect."""
    use = view.uses.get(state)
    if meaning(state) is None:
        return False
    if not use or use.main == name or view.is_about(name, state):
        return True
    return len(use.originators) <= _FEW_WRITERS and not _removes(view, name)


def _removes(view: PipelineView, name: str) -> bool:
    """Whether its own code deletes operations, so that it creates and writes mostly to that end."""
    rewrites = view.model.passes[name].rewrites
    return any(r.action == "deletes" and not view.distance(name, r.source.file) for r in rewrites)


def every_site(access: Access) -> tuple[Site, ...]:
    best = Site(access.source, access.when, access.created, access.function, access.value)
    return best, *access.others


def sites(view: PipelineView, name: str, access: Access) -> list[Site]:
    """Where a write happens by default, to objects that the pass has found."""
    every = every_site(access)
    is_dispatch = access.sites > _SITES_BEHIND_A_LINE * len(every)

    def outer(when: Condition) -> Condition:
        """A line stands for all the writes in its callees, but has the tests of only one."""
        kept = tuple(t for t in when.terms if t.source.file.startswith(layout.PASSES))
        kept = () if is_dispatch else kept
        return structs.replace(when, terms=kept, more=when.more + len(when.terms) - len(kept))

    return [
        structs.replace(site, when=outer(site.when))
        for site in every
        if not site.created and view.runs_by_default(name, site.when)
        # A local variable's initial value is no work on the graph.
        if not _DECLARATION.fullmatch(view.excerpts.statement(site.source))
    ]


def _constant(site: Site, code: str) -> str:
    """The constant that a statement writes, as the statement spells it."""
    last = _LAST_OPERAND.search(code)
    return last[1] if last and (site.value or re.fullmatch(NO_ID, last[1])) else ""


def _writes(view: PipelineView, name: str, rewriting: Collection[Place]) -> list[Transform]:
    """A rule for each function's writes under one condition."""
    rules: dict[object, Transform] = {}
    written = _written(view, name)
    for access in written:
        most = _SITES_OF_A_STATE * (1 + (access.state == written[0].state))
        structural = STRUCTURAL_WRITES.get(field_of(access.state))
        if is_bookkeeping(access.state) and not structural:
            continue
        action = cast(
            TransformKind, structural or ("clears" if access.effect == "remove" else "sets")
        )
        fresh = [site for site in sites(view, name, access) if site.source not in rewriting]
        fresh = [site for site in fresh if action != "deletes" or site.value not in ("0", "false")]
        fresh.sort(key=lambda site: view.distance(name, site.source.file))
        by_function = {site.function: site for site in reversed(fresh)}
        for site in [s for s in fresh if by_function[s.function] is s][:most]:
            opcodes, when = own_opcodes(site.when)
            when = essential(without_locals(when), by_default=True)
            code = view.excerpts.statement(site.source)
            rule = Transform(action, opcodes, (), when, site.source, site.function, code)
            rule = structs.replace(rule, value=_constant(site, code) if action == "sets" else "")
            key = (action, site.function, opcodes, when.terms, when.never_on, rule.value)
            rule = rules.setdefault(key, rule)
            is_detail = rule.results and meaning(rule.results[0]) and not meaning(access.state)
            if not (structural or is_detail) and access.state not in rule.results:
                rules[key] = structs.replace(
                    rule, results=(*rule.results, access.state), places=(*rule.places, site.source)
                )
    return list(rules.values())
