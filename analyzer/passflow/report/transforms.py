"""What a pass does to the graph, as rules: which operations, when, and what becomes of them."""

from collections.abc import Iterable
from typing import Literal

from msgspec import structs

from passflow.graph.states import is_direct
from passflow.model import Access, Fact, Place
from passflow.model.condition import Condition
from passflow.model.flow import Rewrite
from passflow.report.conditions import essential, own_opcodes
from passflow.report.ranked import in_turn
from passflow.report.view import PipelineView
from passflow.report.vocabulary import is_bookkeeping, meaning


class Transform(Fact, frozen=True):
    """Inferred: one rule. `results` are opcodes for a rewrite, and states for a write."""

    action: Literal["converts", "creates", "deletes", "sets", "clears"]
    opcodes: tuple[str, ...]
    """The operations that it acts on, if the code tests for some."""
    results: tuple[str, ...]
    when: Condition
    source: Place
    function: str
    """The pass's function that holds the rule."""


def transforms(view: PipelineView, name: str) -> tuple[list[Transform], list[Transform]]:
    """The rules of the default path, and those that other options turn on. Best first."""
    found = view.model.passes[name]
    rewrites = [r for r in found.rewrites if view.can_run(name, r.when)]
    rewrites.sort(key=lambda r: view.is_borrowed(name, r.source.file))
    usual = [_rewrite(r, True) for r in rewrites if view.runs_by_default(name, r.when)]
    others = [_rewrite(r, False) for r in rewrites if not view.runs_by_default(name, r.when)]
    written = _merged(_write(access) for access in writes(view, name))
    return [*_varied(_merged(usual)), *written], _varied(_merged(others))


def writes(view: PipelineView, name: str) -> list[Access]:
    """The fields and attributes that a pass changes by default in objects that it finds.

    First those that few other passes write, for they are what this pass is there for.
    """

    def rank(access: Access) -> tuple[bool, bool, bool, int, int]:
        use = view.uses.get(access.state)
        return (
            view.is_borrowed(name, access.source.file),
            meaning(access.state) is None,
            not use or use.main != name,
            -len(use.readers) if use and use.main == name else len(use.writers) if use else 0,
            -access.sites,
        )

    own = (
        _on_default_path(view, name, access)
        for access in view.model.passes[name].accesses
        if access.mode == "write" and access.kind in ("field", "attribute")
        if is_direct(access) and not access.created and not is_bookkeeping(access.state)
    )
    first: dict[str, Access] = {}
    for access in sorted(filter(None, own), key=lambda a: (rank(a), a.effect != "originate")):
        first.setdefault(access.state, access)
    return list(first.values())


def _on_default_path(view: PipelineView, name: str, access: Access) -> Access | None:
    if view.runs_by_default(name, access.when):
        return access
    sites = (s for s in access.others if not s.created and view.runs_by_default(name, s.when))
    site = next(sites, None)
    return structs.replace(access, source=site.source, when=site.when, chain=()) if site else None


def _rewrite(rewrite: Rewrite, by_default: bool) -> Transform:
    tested, when = own_opcodes(rewrite.when)
    deletes = rewrite.action == "deletes"
    return Transform(
        rewrite.action,
        (rewrite.opcode,) if deletes else rewrite.replaces or tested,
        () if deletes else (rewrite.opcode,),
        essential(when, by_default=by_default),
        rewrite.source,
        holder(rewrite),
    )


def _write(access: Access) -> Transform:
    opcodes, when = own_opcodes(access.when)
    action: Literal["sets", "clears"] = "clears" if access.effect == "remove" else "sets"
    when = essential(when, by_default=True)
    return Transform(action, opcodes, (access.state,), when, access.source, holder(access))


def holder(effect: Access | Rewrite) -> str:
    """The function in whose body the effect's place lies; empty for the entry point."""
    places = [*(call.source for call in effect.chain), effect.source]
    at = places.index(effect.source)
    return effect.chain[at - 1].function if at else ""


def _merged(rules: Iterable[Transform]) -> list[Transform]:
    """Rules that differ only in what they act on, or only in their result, become one."""
    merged: dict[object, Transform] = {}
    for rule in rules:
        key = (rule.action, rule.function, rule.when, rule.results and rule.opcodes)
        if first := merged.get(key):
            rule = structs.replace(
                first,
                opcodes=tuple(dict.fromkeys(first.opcodes + rule.opcodes)),
                results=tuple(dict.fromkeys(first.results + rule.results)),
            )
        merged[key] = rule
    return list(merged.values())


def _varied(rules: list[Transform]) -> list[Transform]:
    """One rule for each kind of operation before a second for any."""
    alike: dict[object, list[Transform]] = {}
    for rule in rules:
        alike.setdefault((rule.action, rule.opcodes or rule.results), []).append(rule)
    return in_turn(list(alike.values()))
