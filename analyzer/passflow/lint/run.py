"""Running the rules, and applying the configuration to what they find."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from msgspec import structs

from passflow.errors import PassflowError, unknown
from passflow.graph.unresolved import unresolved_declarations
from passflow.lint.accepted import covers
from passflow.lint.changes import introduced
from passflow.lint.excerpts import with_excerpts
from passflow.lint.registry import RULES
from passflow.lint.result import Base, Coverage, LintResult
from passflow.lint.rule import Context, Rule
from passflow.lint.rules import unused_accept
from passflow.model import Finding, Model, Text
from passflow.model.finding import SEVERITIES
from passflow.model.mention import Mentions
from passflow.settings import Settings, settings_file
from passflow.source.cache import Cache
from passflow.source.tree import Tree

_MOST_REPAIRED = 200


def run_lint(
    tree: Tree,
    model: Model,
    settings: Settings | None = None,
    *,
    base: Base | None = None,
    strict: bool = False,
    cache: Cache | None = None,
) -> LintResult:
    """The findings of a tree, or with `base` those that are new since then.

    With a model of declared facts, only the rules that read nothing else run.
    """
    settings = settings or Settings()
    _check_rule_names(tree, settings)
    rules = [
        rule
        for rule in RULES.values()
        if settings.severity.get(rule.name) != "off"
        and (rule.reads == "declarations" or not model.declared_only)
        and (base or not rule.needs_base)
    ]
    context = _context(tree, model, base, cache or Cache(), rules)
    everything = [found for rule in rules for found in rule.check(context)]
    new, before = everything, None
    if context.base:
        before = [found for rule in rules for found in rule.check(context.base)]
        new = introduced(everything, before, context.renamed)
    kept = [found for found in new if not _is_excluded(found.source.file, settings)]
    accepted = [f for f in kept if any(covers(entry, f) for entry in settings.accept)]
    shown = [found for found in kept if found not in accepted]
    if unused_accept.RULE in rules:
        shown += unused_accept.check_entries(context, settings, rules, everything, before)
    shown = _in_order(_graded(found, settings, strict) for found in shown)
    shown[:_MOST_REPAIRED] = [_repaired(context, found) for found in shown[:_MOST_REPAIRED]]
    failing = ("error", "warning") if strict else ("error",)
    return LintResult(
        tuple(with_excerpts(shown, tree, model)),
        _coverage(context),
        any(found.severity in failing for found in shown),
        tuple(_in_order(accepted)),
        base.tree.commit if base else None,
        len(everything) - len(new),
        len(new) - len(kept),
        () if strict else _held_back(shown, settings),
    )


def _context(
    tree: Tree, model: Model, base: Base | None, cache: Cache, rules: list[Rule]
) -> Context:
    def mentions(side: Tree) -> Mentions:
        if model.declared_only or not any(rule.reads_text for rule in rules):
            return Mentions()

        from passflow.extract.mentions import read_mentions

        # The same names on both sides: they share the cache, and a removed pass is still seen.
        return read_mentions(side, {*model.passes, *(base.model.passes if base else ())}, cache)

    if base is None:
        return Context(model, tree, mentions(tree))
    renamed = {}
    if base.model.passes.keys() - model.passes.keys():
        from passflow.graph.renames import renames

        renamed = renames(base.model, model)
    earlier = Context(base.model, base.tree, mentions(base.tree))
    return Context(model, tree, mentions(tree), earlier, renamed)


def _check_rule_names(tree: Tree, settings: Settings) -> None:
    for name in (*settings.severity, *(entry.rule for entry in settings.accept)):
        if name not in RULES:
            raise PassflowError(f"{settings_file(tree)}: {unknown('rule', name, RULES)}")


def _is_excluded(file: str, settings: Settings) -> bool:
    patterns = (
        p.strip().replace("\\", "/").removeprefix("./").strip("/") for p in settings.exclude
    )
    return any(
        fnmatchcase(file, spelling) or fnmatchcase(file, f"{spelling}/*")
        for pattern in patterns
        for spelling in (pattern, pattern.replace("**/", ""))
    )


def _graded(finding: Finding, settings: Settings, strict: bool) -> Finding:
    wanted = settings.severity.get(finding.rule, "off")
    if wanted == "off":
        return finding
    is_doubtful = finding.severity != "error" == RULES[finding.rule].severity
    if wanted == "error" and (is_doubtful or (finding.evidence == "inferred" and not strict)):
        wanted = "warning"
    return structs.replace(finding, severity=wanted)


def _held_back(findings: list[Finding], settings: Settings) -> tuple[Text, ...]:
    inferred = dict.fromkeys(found.rule for found in findings if found.evidence == "inferred")
    return tuple(
        Text(
            f"{name} rests on inference, so it is an error only with --strict",
            f"{name} 基于推断，只有加上 --strict 才算错误",
        )
        for name in inferred
        if settings.severity.get(name) == "error"
    )


def _repaired(context: Context, finding: Finding) -> Finding:
    search = RULES[finding.rule].repair
    repairs = tuple(search(context, finding)) if search else ()
    return structs.replace(finding, repairs=repairs or finding.repairs)


def _in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(
        findings, key=lambda f: (SEVERITIES.index(f.severity), f.source, f.rule, f.faults)
    )


def _coverage(context: Context) -> Coverage:
    model, passes = context.model, context.model.passes.values()
    return Coverage(
        strategies=len(model.strategies),
        passes=sum(found.registered for found in passes),
        declared_rules=sum(bool(found.requires) + bool(found.sequence) for found in passes),
        declared_only=model.declared_only,
        states=len(model.states),
        calls=sum(found.calls for found in passes),
        unresolved_calls=sum(len(found.unresolved) for found in passes),
        files=context.mentions.searched,
        skipped_files=context.mentions.skipped,
        unresolved=tuple(unresolved_declarations(model)),
    )
