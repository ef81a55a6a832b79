"""Every rule, in the order of the manual."""

from importlib import import_module

from passflow.lint.rule import Rule

_MODULES = (
    "missing_prerequisite",
    "broken_sequence",
    "repeated_pass",
    "registry_mismatch",
    "unsatisfiable_rules",
    "dropped_entry",
    "inactive_prerequisite",
    "read_before_write",
    "order_flip",
    "erased_state",
    "stale_decision",
    "lost_dependency",
    "missing_state",
    "broken_invariant",
    "stale_pass_list",
    "unknown_pass_name",
    "stale_pass_index",
    "dead_pass",
    "undeclared_dependency",
    "unresolved",
    "unused_accept",
)

RULES: dict[str, Rule] = {
    rule.name: rule
    for rule in (import_module(f"passflow.lint.rules.{name}").RULE for name in _MODULES)
}
