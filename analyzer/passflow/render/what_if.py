"""Verdicts on other orders, for a terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence

from passflow.graph.what_if import Evidence, Freedom, Range, Result, Verdict

_MOST_REASONS = 5
_MEANING: dict[Verdict, str] = {
    "breaks": "",
    "risky": "Nothing shows that it must fail. `passflow verify` runs it on a model.",
    "safe": "No rule is newly broken, and the passes that change places share only state that "
    "nearly all passes touch. That is evidence, not proof.",
}
_DECLARED_ONLY = "Only the declared rules were checked; without --declared, shared state is too."


def what_if_text(
    results: Sequence[Result], freedom: Freedom | None, declared: bool, is_sample: bool, whole: bool
) -> str:
    """One order in full, or many with a line for each."""
    blocks = ["This is passflow's bundled sample, not a PyPTO checkout."] if is_sample else []
    if len(results) == 1 or whole:
        blocks += ["\n".join(_in_full(result, declared, whole)) for result in results]
    elif results:
        blocks.append("\n".join(map(_in_brief, results)))
    if len(results) > 1:
        counts = Counter(result.verdict for result in results)
        blocks.append(f"{len(results)} orders: " + ", ".join(f"{counts[v]} {v}" for v in _MEANING))
    if freedom is not None:
        blocks.append("\n".join(_freedom(freedom, declared)))
    return "\n\n".join([*blocks, _DECLARED_ONLY] if declared else blocks)


def _in_brief(result: Result) -> str:
    reason = f": {result.evidence[0].message}" if result.evidence else ""
    return f"{result.verdict:6}  {result.label}{reason}"


def _in_full(result: Result, declared: bool, whole: bool) -> Iterator[str]:
    yield f"{result.verdict}: {result.label}"
    shown = [
        item
        for at, item in enumerate(result.evidence)
        if whole or at < _MOST_REASONS or item.kind == "declared"
    ]
    for item in shown:
        yield ""
        yield from _reason(item)
    if hidden := len(result.evidence) - len(shown):
        yield f"\n  and {hidden} more; --all shows them"
    if _MEANING[result.verdict] and not declared:
        yield f"\n{_MEANING[result.verdict]}"


def _reason(item: Evidence) -> Iterator[str]:
    only = f" (on {', '.join(item.arches)})" if item.arches else ""
    yield f"  {item.verdict} [{item.kind}] {item.message}{only}"
    for related in item.places:
        yield f"      {related.place}  {related.label}"
    if others := item.states[1:]:
        more = f" and {len(others) - 3} more" if others[3:] else ""
        yield f"      also {', '.join(others[:3])}{more}"


def _freedom(freedom: Freedom, declared: bool) -> Iterator[str]:
    yield f"Where {freedom.name} can stand in {freedom.strategy}:"
    yield f"  safe            {_range(freedom.safe)}"
    if freedom.unbroken != freedom.safe and not declared:
        yield f"  at worst risky  {_range(freedom.unbroken)}"


def _range(span: Range) -> str:
    start = f"after {span.after}" if span.after else "from the start"
    end = f"before {span.before}" if span.before else "to the end"
    count = "only where it is" if span.places == 1 else f"{span.places} places"
    return f"{start}, {end} ({count})"
