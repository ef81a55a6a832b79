"""Pass code that does not do what an `[[invariant]]` of the configuration asks."""

from collections.abc import Iterator

from msgspec import structs

from passflow.errors import PassflowError, choose
from passflow.lint.excerpts import mark
from passflow.lint.omissions import counterparts, quoted
from passflow.lint.rule import Context, Rule
from passflow.model import Finding, Message, Related, Severity, joined, message
from passflow.model.invariant import NEW, Invariant, Omission
from passflow.settings import Settings


def check(context: Context) -> Iterator[Finding]:
    """The base is looked at only for an invariant that is broken here."""
    workspace, settings = context.workspace, context.settings
    if workspace is None:
        return
    for number, stated in enumerate(settings.invariant, 1):
        try:
            invariant = _with_passes(context, stated)
            if not _is_checked(settings, invariant, context.model.declared_only):
                continue
            now = quoted(workspace.omissions(invariant), workspace.tree)
        except PassflowError as error:
            said = message(
                "invariants.error.in", file=context.config.file, n=number, problem=error.message
            )
            raise PassflowError(said) from error
        before = []
        if now and context.base and (earlier := context.base.workspace):
            old_names = {name: was for was, name in context.renamed.items()}
            passes = tuple(old_names.get(name, name) for name in invariant.passes)
            found = earlier.omissions(structs.replace(invariant, passes=passes), False)
            before = quoted(found, earlier.tree)
        known = counterparts(now, before)
        for each in now:
            finding = _finding(context, invariant, each.omission, each.key)
            if each in known:
                context.older.add(finding)
            yield finding


def unchecked(settings: Settings, declared_only: bool) -> tuple[Message, ...]:
    """What to say of the invariants that this run leaves out."""
    n = sum(not _is_checked(settings, each, declared_only) for each in settings.invariant)
    is_off = settings.severity.get(RULE.name) == "off"
    return (message("invariants.notice.unchecked", n=n),) if n and not is_off else ()


def _is_checked(settings: Settings, invariant: Invariant, declared_only: bool) -> bool:
    """One that fails the gate is worth reading the bodies for, even on the fast path."""
    return not declared_only or _severity(settings, invariant) == "error"


def _severity(settings: Settings, invariant: Invariant) -> Severity:
    of_rule = settings.severity.get(RULE.name, "off")
    return invariant.severity or (RULE.severity if of_rule == "off" else of_rule)


def _with_passes(context: Context, invariant: Invariant) -> Invariant:
    registered = [name for name, found in context.model.passes.items() if found.registered]
    passes = tuple(choose("pass", name, registered) for name in invariant.passes)
    return structs.replace(invariant, passes=passes)


def _finding(context: Context, invariant: Invariant, omission: Omission, key: str) -> Finding:
    source, verb = omission.source, "creates" if omission.trigger.startswith(NEW) else "writes"
    said = message(
        f"lint.broken-invariant.{verb}",
        function=omission.function,
        what=omission.subject,
        also=joined(invariant.also),
        n=len(invariant.also),
    )
    label = message(f"lint.broken-invariant.helper_{verb}")
    finding = RULE.finding(
        said,
        omission.passes,
        source,
        *([Related.at(omission.origin, label)] if omission.origin != source else []),
        faults=[" ".join((omission.trigger, *invariant.also, key))],
        advice=message("lint.broken-invariant.reason", reason=invariant.reason),
        severity=_severity(context.settings, invariant),
    )
    text = (context.tree and context.tree.text(source.file)) or ""
    line = "".join(text.split("\n")[source.line - 1 : source.line])
    return structs.replace(finding, excerpt=mark(line, ()))  # an accepted entry goes by it


RULE = Rule("broken-invariant", "warning", check, reads="bodies")
