"""Claims of the docs that the code contradicts. Where the model has doubts, a claim stands."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from passflow.extract.prose import read_prose
from passflow.graph.order import arch_groups, effective_order, strategy_order, timeline
from passflow.graph.unresolved import has_incomplete_strategy
from passflow.knowledge import layout
from passflow.model import Model, Place, Text
from passflow.model.prose import Claim, ClaimKind, Disagreement
from passflow.source.cache import Cache
from passflow.source.tree import Tree


def disagreements(
    tree: Tree,
    model: Model,
    cache: Cache,
    *,
    passes: Iterable[str] | None = None,
    docs: Sequence[Path] = (),
) -> list[Disagreement]:
    """Where the docs are wrong about `passes`, or else about any pass that a compile runs."""
    if model.declared_only:
        return []
    wanted = set(timeline(model)).intersection(model.passes if passes is None else passes)
    claims = (c for c in read_prose(tree, model, cache, docs).claims if c.subject in wanted)
    judged = (_JUDGES[claim.kind](claim, model, tree) for claim in claims)
    return list(dict.fromkeys(filter(None, judged)))


def _order(claim: Claim, model: Model, tree: Tree) -> Disagreement | None:
    first, second = claim.value, claim.subject
    if claim.kind == "before":
        first, second = second, first
    firsts, seconds = _runs(model, first), _runs(model, second)
    if not firsts or not seconds or min(firsts) < max(seconds) or has_incomplete_strategy(model):
        return None
    return _wrong(
        claim,
        f"The docs have {first} run before {second}, but {second} runs first.",
        f"文档称 {first} 在 {second} 之前执行，实际是 {second} 先执行。",
        firsts[min(firsts)],
        claim.value,
    )


def _rule(claim: Claim, model: Model, tree: Tree) -> Disagreement | None:
    found = model.passes[claim.subject]
    if claim.value in found.requires or model.unresolved:
        return None
    return _order(claim, model, tree) or _wrong(
        claim,
        f"The docs call {claim.value} a hard prerequisite of {claim.subject}, but no rule says so.",
        f"文档称 {claim.subject} 硬依赖 {claim.value}，但依赖规则中没有声明。",
        found.requires_source or found.source,
        claim.value,
    )


def _stage(claim: Claim, model: Model, tree: Tree) -> Disagreement | None:
    found, said = model.passes[claim.subject], claim.value.replace(" ", "/")
    if found.stage is None or found.stage in claim.value.split():
        return None
    return _wrong(
        claim,
        f"The docs put {claim.subject} in the {said} stage, but its code lies in {found.stage}.",
        f"文档称 {claim.subject} 属于 {said} 阶段，其代码实际位于 {found.stage}。",
        found.source,
    )


def _file(claim: Claim, model: Model, tree: Tree) -> Disagreement | None:
    folders = (layout.PASSES, layout.SOURCES, layout.PUBLIC_HEADERS)
    if any(f"/{file}".endswith(f"/{claim.value}") for f in folders for file in tree.files(f)):
        return None
    return _wrong(
        claim,
        f"The docs list {claim.value} as a source of {claim.subject}, but there is no such file.",
        f"文档称 {claim.value} 是 {claim.subject} 的源文件，但该文件不存在。",
        model.passes[claim.subject].source,
    )


def _folder(claim: Claim, model: Model, tree: Tree) -> Disagreement | None:
    found = model.passes[claim.subject]
    if not found.class_name or f"/{claim.value}/" in f"/{found.source.file}":
        return None
    folder = found.source.file.rpartition("/")[0]
    return _wrong(
        claim,
        f"The docs place {claim.subject} in {claim.value}, but it lies in {folder}.",
        f"文档称 {claim.subject} 位于 {claim.value}，实际位于 {folder}。",
        found.source,
    )


def _index(claim: Claim, model: Model, tree: Tree) -> Disagreement | None:
    arches: dict[int, list[str]] = {}
    for group in arch_groups(model):
        for strategy in strategy_order(model):
            for slot in effective_order(model, strategy, group[0]):
                if slot.name == claim.subject:
                    arches.setdefault(slot.index, []).extend(group)
    if not arches or int(claim.value) in arches or has_incomplete_strategy(model):
        return None
    is_same = [set(on) for on in arches.values()] == [set(model.arches)]
    en = (
        f"{i:02d} on {'all architectures' if is_same else ', '.join(on)}"
        for i, on in arches.items()
    )
    zh = (
        f"{'所有架构' if is_same else '、'.join(on) + ' '}上为 {i:02d}" for i, on in arches.items()
    )
    folder, runs = f"Pass_{claim.value}_{claim.subject}", _runs(model, claim.subject)
    return _wrong(
        claim,
        f"An example in the docs shows {folder}, but its index is {' and '.join(en)}.",
        f"文档示例写作 {folder}，当前序号：{'，'.join(zh)}。",
        runs[min(runs)],
    )


def _stop(claim: Claim, model: Model, tree: Tree) -> Disagreement | None:
    name = claim.subject
    for stop in model.stage_stops:
        if stop.identifier == name and stop.before:
            return _wrong(
                claim,
                f"The docs end compile stage {stop.stage} after {name}, but it ends before it.",
                f"文档称 compile_stage={stop.stage} 时在 {name} 之后终止，实际在它之前终止。",
                stop.source,
            )
    return None


_JUDGES: dict[ClaimKind, Callable[[Claim, Model, Tree], Disagreement | None]] = {
    "after": _order,
    "before": _order,
    "requires": _rule,
    "stage": _stage,
    "file": _file,
    "folder": _folder,
    "index": _index,
    "stop": _stop,
}


def _wrong(claim: Claim, en: str, zh: str, code: Place, *others: str) -> Disagreement:
    return Disagreement(Text(en, zh), claim.source, code, (claim.subject, *others), claim.kind)


def _runs(model: Model, name: str) -> dict[int, Place]:
    """Each entry of a pass in one compile, under its position."""
    entries = (e for strategy in strategy_order(model) for e in model.strategies[strategy].entries)
    return {at: entry.source for at, entry in enumerate(entries) if entry.name == name}
