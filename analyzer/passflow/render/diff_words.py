"""Each kind of change as one sentence, in both languages."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from passflow.graph.diff import Change, Diff, Size
from passflow.model import Lang, Text

Quote = Callable[[str], str]
"""Makes a name or value from the tree safe, and marks it, for where it is written."""

_MOST_NAMED = 4
_LONGEST_VALUE = 60


class _Heading(NamedTuple):
    title: Text
    kinds: str
    most: int = 40


class Section(NamedTuple):
    title: str
    changes: list[Change]
    left_out: int


_HEADINGS = (
    _Heading(
        Text("Passes and order", "Pass 与顺序"),
        "renamed added removed moved registered unregistered stage "
        "strategy-added strategy-removed default-strategy stage-stop",
    ),
    _Heading(Text("Dependency rules", "依赖规则"), "requires sequence"),
    _Heading(Text("Architectures and switches", "架构与开关"), "platforms arches disabled enabled"),
    _Heading(Text("Options", "配置项"), "option-default option-added option-removed", 12),
    _Heading(
        Text("State flow (inferred)", "状态流（推断）"), "flow-reversed flow-gained flow-lost", 8
    ),
)

_SAYS = {
    "renamed": Text("{before} is renamed {after}", "{before} 更名为 {after}"),
    "added": Text("{it} is added to {strategy}, {where}", "{strategy} 新增 {it}，位于{where}"),
    "removed": Text("{it} is removed from {strategy}", "{strategy} 移除 {it}"),
    "later": Text(
        "{it} moves later in {strategy}, past {others}", "{strategy} 中 {it} 后移，越过 {others}"
    ),
    "earlier": Text(
        "{it} moves earlier in {strategy}, ahead of {others}",
        "{strategy} 中 {it} 前移，越过 {others}",
    ),
    "moved": Text(
        "{it} moves from {left} to {strategy}, {where}",
        "{it} 从 {left} 移到 {strategy}，位于{where}",
    ),
    "registered": Text("{it} is now registered", "{it} 已注册"),
    "unregistered": Text("{it} is no longer registered", "{it} 不再注册"),
    "stage": Text(
        "{it} moves from stage {before} to {after}", "{it} 的阶段由 {before} 改为 {after}"
    ),
    "strategy-added": Text("Strategy {it} is added: {after}", "新增策略 {it}：{after}"),
    "strategy-removed": Text("Strategy {it} is removed: {before}", "移除策略 {it}：{before}"),
    "default-strategy": Text(
        "The default strategy is {after}, was {before}", "默认策略由 {before} 改为 {after}"
    ),
    "stop-before": Text(
        "Compile stage {it} now stops before {stop}", "编译阶段 {it} 现在于 {stop} 之前停止"
    ),
    "stop-after": Text(
        "Compile stage {it} now stops after {stop}", "编译阶段 {it} 现在于 {stop} 之后停止"
    ),
    "stage-stop": Text(
        "Compile stage {it} no longer stops at a pass", "编译阶段 {it} 不再在某个 pass 处停止"
    ),
    "requires+": Text("{it} now requires {gained}", "{it} 新增前置依赖 {gained}"),
    "requires-": Text("{it} no longer requires {lost}", "{it} 不再依赖 {lost}"),
    "requires+-": Text(
        "{it} now requires {gained}, and no longer {lost}",
        "{it} 新增前置依赖 {gained}，不再依赖 {lost}",
    ),
    "sequence+": Text("{it} has a new sequence rule: {chain}", "{it} 新增连续顺序规则：{chain}"),
    "sequence-": Text("{it} no longer has a sequence rule", "{it} 的连续顺序规则已删除"),
    "sequence": Text(
        "The sequence rule of {it} is {chain}; it was {old_chain}",
        "{it} 的连续顺序规则改为 {chain}；原为 {old_chain}",
    ),
    "platforms+": Text("New architecture: {gained}", "新增架构 {gained}"),
    "platforms-": Text("Architecture removed: {lost}", "移除架构 {lost}"),
    "platforms+-": Text(
        "New architecture: {gained}; removed: {lost}", "新增架构 {gained}，移除架构 {lost}"
    ),
    "arches+": Text("{it} runs only on {after}", "{it} 仅在 {after} 上运行"),
    "arches-": Text(
        "{it} runs on every architecture, was only {before}",
        "{it} 改为在所有架构上运行，原先仅限 {before}",
    ),
    "arches": Text("{it} runs on {after}, was {before}", "{it} 支持的架构由 {before} 改为 {after}"),
    "disabled": Text("{it} is disabled in {strategy}", "{strategy} 中禁用 {it}"),
    "enabled": Text("{it} is enabled again in {strategy}", "{strategy} 中重新启用 {it}"),
    "option-default": Text(
        "{it} defaults to {after}, was {before}", "{it} 的默认值由 {before} 改为 {after}"
    ),
    "option-added": Text("{it} is new, with default {after}", "新增 {it}，默认值为 {after}"),
    "option-removed": Text(
        "{it} is removed; its default was {before}", "移除 {it}，原默认值为 {before}"
    ),
    "flow-gained": Text(
        "{others} now reads {after} from {it}", "{others} 开始读取 {it} 写入的 {after}"
    ),
    "flow-gained!": Text(
        "{others} now needs {after} from {it}", "{others} 开始依赖 {it} 产生的 {after}"
    ),
    "flow-lost": Text(
        "{others} no longer gets {before} from {it}", "{others} 不再从 {it} 获得 {before}"
    ),
    "flow-reversed": Text(
        "{others} now runs before {it}, from which it used to get {before}",
        "{others} 现在先于 {it} 运行，而它原先读取后者写入的 {before}",
    ),
    "after": Text("after {}", " {} 之后"),
    "first": Text("at the start", "开头"),
    "read-by": Text("; read by {}", "；读取者：{}"),
    "more": Text("{names} and {rest} more", "{names} 等 {all} 个"),
    "count": Text(
        "{strategy} runs {after} passes on {arches}",
        "{strategy} 在 {arches} 上运行 {after} 个 pass",
    ),
    "was": Text(" (was {})", "（原为 {} 个）"),
    "renumbered": Text("; dump folders renumbered: {}", "，其中 {} 个的 dump 目录编号改变"),
}


def sections(diff: Diff, lang: Lang, cut: bool = True) -> list[Section]:
    """The changes under their headings, without the empty ones."""
    found = []
    for heading in _HEADINGS:
        changes = [change for change in diff.changes if change.kind in heading.kinds.split()]
        shown = changes[: heading.most] if cut else changes
        if changes:
            found.append(Section(heading.title.say(lang), shown, len(changes) - len(shown)))
    return found


def sentence(change: Change, lang: Lang, quote: Quote) -> str:
    def listed(names: Sequence[str]) -> str:
        return _listed(names, lang, quote)

    follows = _SAYS["after" if change.after else "first"].say(lang).format(listed(change.after))
    text = (
        _SAYS[_key(change)]
        .say(lang)
        .format(
            it=quote(change.subject),
            strategy=quote(change.strategy),
            left=quote(change.from_strategy or change.strategy),
            before=listed(change.before),
            after=listed(change.after),
            others=listed(change.others),
            where=follows,
            stop=listed(change.after[1:]),
            gained=listed([name for name in change.after if name not in change.before]),
            lost=listed([name for name in change.before if name not in change.after]),
            chain=" → ".join(map(quote, change.after)),
            old_chain=" → ".join(map(quote, change.before)),
        )
    )
    if change.kind.startswith("option") and change.others:
        text += _SAYS["read-by"].say(lang).format(listed(change.others))
    return text


def size_sentence(size: Size, lang: Lang, quote: Quote) -> str:
    arches = ("、" if lang == "zh" else ", ").join(map(quote, size.arches))
    text = (
        _SAYS["count"]
        .say(lang)
        .format(strategy=quote(size.strategy), after=size.after, arches=arches)
    )
    text += _SAYS["was"].say(lang).format(size.before) if size.before != size.after else ""
    return text + (_SAYS["renumbered"].say(lang).format(size.renumbered) if size.renumbered else "")


def _key(change: Change) -> str:
    before, after = set(change.before), set(change.after)
    match change.kind:
        case "moved" if change.others:
            return "earlier" if change.earlier else "later"
        case "stage-stop" if after:
            return f"stop-{change.after[0]}"
        case "requires" | "platforms":
            return change.kind + "+" * bool(after - before) + "-" * bool(before - after)
        case "sequence" | "arches":
            return change.kind + "+" * (not before) + "-" * (not after)
        case "flow-gained" if change.needed:
            return "flow-gained!"
    return change.kind


def _listed(names: Sequence[str], lang: Lang, quote: Quote) -> str:
    # "and 1 more" is no shorter than the name.
    shown = names if len(names) <= _MOST_NAMED + 1 else names[:_MOST_NAMED]
    short = (n if len(n) <= _LONGEST_VALUE else n[: _LONGEST_VALUE - 1] + "…" for n in shown)
    text = ("、" if lang == "zh" else ", ").join(map(quote, short))
    if rest := len(names) - len(shown):
        return _SAYS["more"].say(lang).format(names=text, rest=rest, all=len(names))
    return text
