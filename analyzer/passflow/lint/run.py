"""Running the rules, and applying the configuration to what they find."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import partial

from msgspec import structs

from passflow.errors import PassflowError, unknown
from passflow.graph.unresolved import unresolved_declarations
from passflow.lint.accepted import covers
from passflow.lint.changes import introduced
from passflow.lint.excerpts import with_excerpts
from passflow.lint.gaps import leaves_nothing
from passflow.lint.registry import RULES
from passflow.lint.result import Base, Coverage, LintResult
from passflow.lint.rule import Context, Rule
from passflow.lint.rules import broken_invariant, unresolved, unused_accept
from passflow.model import Fact, Finding, Message, Model, message
from passflow.model.finding import SEVERITIES
from passflow.model.mention import Mentions
from passflow.settings import Config, Settings
from passflow.source.workers import Job
from passflow.workspace import Workspace

_MOST_REPAIRED = 200


class _Groundwork(Fact, frozen=True):
    """All that a run needs which does not wait for the tree's own pass bodies."""

    mentions: Mentions
    old_mentions: Mentions
    before: list[Finding] | None
    """The findings of the base."""


def read_and_lint(
    workspace: Workspace,
    declared: bool,
    settings: Settings,
    *,
    base: Base | None = None,
    strict: bool = False,
    config: Config | None = None,
) -> LintResult:
    """`run_lint` on the workspace's model. A spare core lays the groundwork while that is read."""
    rules = _chosen_rules(settings, declared, base)
    names = workspace.model(declared=True).passes
    lay = partial(_groundwork, workspace, names, declared, base, rules, config)
    laid = lay if declared else Job(lay, _Groundwork).result
    model = workspace.model(declared)
    return run_lint(
        workspace, model, settings, base=base, strict=strict, config=config, laid=laid()
    )


def run_lint(
    workspace: Workspace,
    model: Model,
    settings: Settings | None = None,
    *,
    base: Base | None = None,
    strict: bool = False,
    config: Config | None = None,
    laid: _Groundwork | None = None,
) -> LintResult:
    """The findings of a tree, or with `base` those that are new since then.

    With a model of declared facts, only the rules that read nothing else run, and the invariants
    that are errors. `config` stands in for the tree's own file.
    """
    settings = settings or (config.settings() if config else workspace.settings)
    rules = _chosen_rules(settings, model.declared_only, base)
    laid = laid or _groundwork(workspace, model.passes, model.declared_only, base, rules, config)
    earlier = _base_context(base, laid.old_mentions, config) if base else None
    context = Context(
        model, RULES, workspace.tree, laid.mentions, earlier, _renamed(base, model),
        workspace=workspace, settings=settings, config=config,
    )  # fmt: skip
    _check_rule_names(context)
    everything, before = _findings(context, rules), laid.before
    new = everything if before is None else introduced(everything, before, context.renamed)
    new = [found for found in new if found not in context.older]
    wanted = [found for found in new if RULES[found.rule] in rules]
    kept = [found for found in wanted if not _is_excluded(found.source.file, settings)]
    accepted = [f for f in kept if any(covers(entry, f) for entry in settings.accept)]
    shown = [found for found in kept if found not in accepted]
    blocking = unresolved.blocking(context, settings, new, shown)
    if unused_accept.RULE in rules:
        shown += unused_accept.check_entries(context, settings, rules, everything, before)
    if is_unreadable(model):  # anything else would be said of a pipeline that is not the tree's
        shown = []
    shown = _in_order(_graded(f, settings, strict) for f in shown if f not in blocking)
    shown[:_MOST_REPAIRED] = [_repaired(context, found) for found in shown[:_MOST_REPAIRED]]
    shown[:0] = blocking.values()
    failing = ("error", "warning") if strict else ("error",)
    return LintResult(
        tuple(with_excerpts(shown, workspace.tree, model)),
        _coverage(context),
        any(found.severity in failing for found in shown),
        tuple(_in_order(found for found in accepted if found not in blocking)),
        base.workspace.tree.commit if base else None,
        len(everything) - len(new),
        len(wanted) - len(kept),
        (() if strict else _held_back(shown, settings))
        + broken_invariant.unchecked(settings, model.declared_only),
        len(blocking),
    )


def is_unreadable(model: Model) -> bool:
    """Whether there is no default strategy or no rule to check, because of a gap."""
    return any(leaves_nothing(model, gap) for gap in unresolved_declarations(model))


def _findings(context: Context, rules: list[Rule]) -> list[Finding]:
    """Gaps are looked for even with their rule switched off: they may stop the gate."""
    running = dict.fromkeys((*rules, unresolved.RULE))
    return [found for rule in running for found in rule.check(context)]


def _chosen_rules(settings: Settings, declared: bool, base: Base | None) -> list[Rule]:
    return [
        rule
        for rule in RULES.values()
        if settings.severity.get(rule.name) != "off"
        and (rule.reads == "declarations" or not declared or rule is broken_invariant.RULE)
        and (base or not rule.needs_base)
    ]


def _groundwork(
    workspace: Workspace,
    passes: Iterable[str],
    declared: bool,
    base: Base | None,
    rules: list[Rule],
    config: Config | None,
) -> _Groundwork:
    # The same names on both sides: they share the cache, and a removed pass is still seen.
    names = {*passes, *(base.model.passes if base else ())}

    def mentions(side: Workspace) -> Mentions:
        is_wanted = not declared and any(rule.reads_text for rule in rules)
        return side.mentions(names) if is_wanted else Mentions()

    if base is None:
        return _Groundwork(mentions(workspace), Mentions(), None)
    old = mentions(base.workspace)
    before = _findings(_base_context(base, old, config), rules)
    return _Groundwork(mentions(workspace), old, before)


def _base_context(base: Base, mentions: Mentions, config: Config | None) -> Context:
    old = base.workspace
    return Context(base.model, RULES, old.tree, mentions, workspace=old, config=config)


def _renamed(base: Base | None, model: Model) -> dict[str, str]:
    if base is None or base.model.passes.keys() <= model.passes.keys():
        return {}
    from passflow.graph.renames import renames

    return renames(base.model, model)


def _check_rule_names(context: Context) -> None:
    settings = context.settings
    for name in (*settings.severity, *(entry.rule for entry in settings.accept)):
        if name not in RULES:
            problem = unknown("rule", name, RULES).message
            raise PassflowError(
                message("settings.error.in", file=context.config.file, problem=problem)
            )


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
    if wanted == "off" or finding.rule == broken_invariant.RULE.name:  # each has its own
        return finding
    is_doubtful = finding.severity != "error" == RULES[finding.rule].severity
    if wanted == "error" and (is_doubtful or (finding.evidence == "inferred" and not strict)):
        wanted = "warning"
    return structs.replace(finding, severity=wanted)


def _held_back(findings: list[Finding], settings: Settings) -> tuple[Message, ...]:
    inferred = dict.fromkeys(found.rule for found in findings if found.evidence == "inferred")
    return tuple(
        message("lint.notice.held_back", rule=name)
        for name in inferred
        if settings.severity.get(name) == "error" and name != broken_invariant.RULE.name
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
