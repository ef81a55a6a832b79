"""An accepted finding that is no longer there."""

from collections.abc import Iterator

from msgspec import structs

from passflow.lint.accepted import accepted_in, unused
from passflow.lint.rule import Context, Rule
from passflow.lint.rules import broken_invariant, unresolved
from passflow.model import (
    Finding,
    Message,
    joined,
    message,
)
from passflow.settings import Accepted, Settings, accept_places


def check_entries(
    context: Context,
    settings: Settings,
    ran: list[Rule],
    findings: list[Finding],
    before: list[Finding] | None,
) -> Iterator[Finding]:
    """This rule looks at what the others found, so it runs after them."""
    # With a part of a rule's input unread, an entry that matches nothing may still be needed.
    judged = {rule.name for rule in ran if not rule.reads_text or not context.model.declared_only}
    if broken_invariant.unchecked(settings, context.model.declared_only):
        judged.discard(broken_invariant.RULE.name)
    stale = [entry for entry in unused(settings.accept, findings) if entry.rule in judged]
    if context.model.declared_only:  # gaps that name a pass are in its body
        stale = [e for e in stale if not (e.rule == unresolved.RULE.name and e.passes)]
    if stale and before is not None:
        already = unused(accepted_in(context.base), before)
        stale = [entry for entry in stale if entry not in already]
    if not stale or context.tree is None:
        return
    places = dict(zip(settings.accept, accept_places(context.config, settings), strict=True))
    for entry in stale:
        what = " ".join(filter(None, (entry.rule, *entry.passes, entry.file, entry.code)))
        yield RULE.finding(
            message("lint.unused-accept.found", entry=what),
            entry.passes,
            places[entry],
            faults=[what],
            advice=_advice(context, entry, findings),
        )


def _advice(context: Context, entry: Accepted, findings: list[Finding]) -> Message:
    """Deleting an entry whose finding lives on under another name would bring the finding back."""
    passes = tuple(context.renamed.get(name, name) for name in entry.passes)
    if unused([structs.replace(entry, passes=passes)], findings):
        return message("lint.unused-accept.delete")
    steps = (
        message("lint.unused-accept.rename", now=now, was=was)
        for was, now in zip(entry.passes, passes, strict=True)
        if was != now
    )
    return joined(steps, "clause")


RULE = Rule("unused-accept", "warning", lambda context: ())
