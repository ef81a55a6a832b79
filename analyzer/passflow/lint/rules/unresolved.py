"""Code that could not be evaluated, so that a clean result says less than it seems to."""

from collections.abc import Iterator

from msgspec import structs

from passflow.graph.unresolved import unresolved_declarations
from passflow.lint.accepted import accepted_in, covers
from passflow.lint.excerpts import with_excerpts
from passflow.lint.gaps import is_essential, leaves_nothing, softens
from passflow.lint.rule import SEVERAL, Context, Rule, abridged
from passflow.model import Finding, Message, Model, Unresolved, joined, message
from passflow.model.finding import Repair
from passflow.model.message import names_in
from passflow.settings import Settings


def check(context: Context) -> Iterator[Finding]:
    yield from (_finding(context, gap) for gap in unresolved_declarations(context.model))
    yield from _bodies(context)


def blocking(
    context: Context, settings: Settings, new: list[Finding], shown: list[Finding]
) -> dict[Finding, Finding]:
    """The gaps that leave the gate without a verdict: each one's finding, and its error."""
    model, errors = context.model, {}
    gaps = unresolved_declarations(model)
    # What is said of a whole file or of the default strategy may follow from another gap.
    for gap in sorted(gaps, key=lambda gap: gap.part == "default" or gap.source.line == 1):
        found = _finding(context, gap)
        if leaves_nothing(model, gap):
            advice = message("lint.unresolved.mend")
        elif (found in new and _stops(context, settings, gap, found, shown)) or (
            softens(gap, shown) and _has_moved_up(context, gap)
        ):
            advice = message("lint.unresolved.mend_or_accept")
        else:
            continue
        said = message("lint.unresolved.unchecked", gap=gap.what, subject=_subject(model, gap))
        errors[found] = structs.replace(
            found, severity="error", message=said, repairs=(Repair(advice),)
        )
    return errors


def _stops(
    context: Context, settings: Settings, gap: Unresolved, found: Finding, shown: list[Finding]
) -> bool:
    entries = [entry for entry in settings.accept if covers(entry, found)]
    if any(entry.code for entry in entries):
        return False
    # An entry that quotes no code covers a whole file. It was not written for a later gap.
    is_meant = any(entry not in accepted_in(context.base) for entry in entries)
    return softens(gap, shown) or (is_essential(context.model, gap) and not is_meant)


def _has_moved_up(context: Context, gap: Unresolved) -> bool:
    """Whether an old gap now stands before a pass that it followed, and so excuses more."""
    for name in _strategies(context.model, gap) if gap.positions else ():
        now = context.model.strategies[name]
        was = context.base.model.strategies.get(name) if context.base else None
        old = [g for g in was.unresolved if _identity(g) == _identity(gap)] if was else []
        if was and old and all(other.positions for other in old):
            ahead = was.entries[: min(other.positions[0] for other in old)]
            if {e.name for e in ahead} & {e.name for e in now.entries[gap.positions[0] :]}:
                return True
    return False


def _finding(context: Context, gap: Unresolved) -> Finding:
    model = context.model
    lists = _strategies(model, gap) or ["-"]
    found = RULE.finding(
        message("lint.unresolved.partly", subject=_subject(model, gap), gap=gap.what, n=len(lists)),
        (),
        gap.source,
        faults=[f"{where} {_identity(gap)}" for where in lists],
    )
    # An accepted entry knows a gap by its line of code.
    return with_excerpts([found], context.tree, model)[0] if context.tree else found


def _bodies(context: Context) -> Iterator[Finding]:
    """One finding for each file that is damaged, or whose definitions are missing."""
    by_file: dict[str, dict[str, Unresolved]] = {}
    for name in () if context.model.declared_only else context.schedule.runs:
        described = context.model.passes[name]
        for gap in described.unresolved:
            if gap.part == "body" and described.class_name:
                by_file.setdefault(gap.source.file, {}).setdefault(name, gap)
    for file, every in by_file.items():
        # A damaged file may have lost what any pass calls, but it is first that of its own passes.
        gaps = {
            n: gap for n, gap in every.items() if file in context.model.passes[n].files
        } or every
        first = next(iter(gaps.values()))
        yield RULE.finding(
            message("lint.unresolved.body", names=abridged(gaps, SEVERAL), gap=first.what),
            gaps,
            first.source,
            faults=[f"{name} body" for name in gaps],
            advice=message("lint.unresolved.restore"),
        )


def _strategies(model: Model, gap: Unresolved) -> list[str]:
    return [name for name, strategy in model.strategies.items() if gap in strategy.unresolved]


def _subject(model: Model, gap: Unresolved) -> Message:
    if names := _strategies(model, gap):
        return joined(names)
    return message("lint.unresolved.rules" if gap.part == "rules" else "lint.unresolved.pipeline")


def _identity(gap: Unresolved) -> str:
    """Reformatting the code that it quotes does not make a gap new."""
    what = gap.what
    if isinstance(what, str):
        return what
    return " ".join((what.id, *("".join(name.split()) for name in names_in(what))))


RULE = Rule("unresolved", "warning", check)
