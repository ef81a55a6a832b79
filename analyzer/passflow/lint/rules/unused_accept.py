"""An accepted finding that is no longer there."""

from collections.abc import Iterator

from msgspec import structs

from passflow.errors import PassflowError
from passflow.lint.accepted import unused
from passflow.lint.rule import Context, Rule
from passflow.lint.wording import joined
from passflow.model import Finding, Text
from passflow.settings import Accepted, Settings, accept_places, load_settings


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
    stale = [entry for entry in unused(settings.accept, findings) if entry.rule in judged]
    if stale and before is not None:
        already = unused(_accepted_in(context.base), before)
        stale = [entry for entry in stale if entry not in already]
    if not stale or context.tree is None:
        return
    places = dict(zip(settings.accept, accept_places(context.tree, settings), strict=True))
    for entry in stale:
        what = " ".join(filter(None, (entry.rule, *entry.passes, entry.file)))
        yield RULE.finding(
            Text(
                f"no finding matches the accepted entry `{what}`",
                f"已接受的条目 `{what}` 不再对应任何问题",
            ),
            entry.passes,
            places[entry],
            faults=[what],
            advice=_advice(context, entry, findings),
        )


def _advice(context: Context, entry: Accepted, findings: list[Finding]) -> Text:
    """Deleting an entry whose finding lives on under another name would bring the finding back."""
    passes = tuple(context.renamed.get(name, name) for name in entry.passes)
    if unused([structs.replace(entry, passes=passes)], findings):
        return Text("delete the entry", "删除这个条目")
    return joined(
        Text(f"write {now} for {was} in the entry", f"把条目中的 {was} 改为 {now}")
        for was, now in zip(entry.passes, passes, strict=True)
        if was != now
    )


def _accepted_in(base: Context | None) -> tuple[Accepted, ...]:
    try:
        return load_settings(base.tree).accept if base and base.tree else ()
    except PassflowError:  # the change may be what mends the file
        return ()


RULE = Rule(
    "unused-accept",
    "warning",
    Text("An accepted finding is no longer there", "已接受的问题不再存在"),
    "Delete the entry from the configuration.",
    lambda context: (),
)
