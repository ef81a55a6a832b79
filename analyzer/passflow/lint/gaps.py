"""What a gap does to the verdict: it softens the findings that it could change, or stops the gate.

The two belong together. An error that a gap turns into a warning would otherwise pass unseen.
"""

from collections.abc import Collection, Iterable

from msgspec import structs

from passflow.model import Finding, Model, Related, Unresolved, message

_NOT_EVALUATED = message("lint.label.not_evaluated")


def softened(finding: Finding, gaps: Collection[Unresolved]) -> Finding:
    """A warning that points at the gaps which could change it; without any, the finding as is."""
    if not gaps:
        return finding
    places = dict.fromkeys(gap.source for gap in gaps)
    return structs.replace(
        finding,
        severity="warning",
        message=message("lint.doubt.gap", finding=finding.message),
        related=(*finding.related, *(Related.at(place, _NOT_EVALUATED) for place in places)),
    )


def softens(gap: Unresolved, findings: Iterable[Finding]) -> bool:
    pointer = Related.at(gap.source, _NOT_EVALUATED)
    return any(pointer in found.related for found in findings)


def is_essential(model: Model, gap: Unresolved) -> bool:
    """Whether it is in the default strategy, the rules, or the names that both are made of."""
    in_default = gap in model.strategies[model.default_strategy].unresolved
    return in_default or gap.part in ("default", "rules", "names")


def leaves_nothing(model: Model, gap: Unresolved) -> bool:
    """Whether the default strategy or the rules could not be read at all."""
    default = model.strategies[model.default_strategy]
    if gap.part == "rules":
        return not any(found.requires or found.sequence for found in model.passes.values())
    is_unknown = any(other.part == "default" for other in model.unresolved)
    return gap.part == "default" or (
        gap in default.unresolved and (is_unknown or not default.entries)
    )
