"""The sentences about a real compile, in both languages."""

from collections.abc import Iterable, Sequence

from passflow.model import Place, Text
from passflow.runs.facts import Change, Order

NO_TIMES = Text(
    "The log has no pass times (dump_pass_time_cost), so a crash cannot be told from a log "
    "that was cut short.",
    "日志中没有 pass 耗时（dump_pass_time_cost），无法区分崩溃与日志被截断。",
)
TIMES_WITH_DUMPS = Text(
    "The times include the writing of dumps; compile without dumps to measure.",
    "耗时包含写 dump 的时间；测量性能时请关闭 dump。",
)
SEVERAL_ARCHES = Text(
    "No single architecture fits every function: these may be several compiles.",
    "没有一种架构能同时符合所有函数，这可能是多次编译的记录。",
)
DUMPS_DIFFER = Text(
    "The log agrees with the tree but the dumps do not: they may come from another compile.",
    "日志与源码一致，dump 却不一致：两者可能来自不同的编译。",
)


def listed(names: Sequence[str], most: int = 6) -> Text:
    shown, rest = names[:most], len(names) - most
    if rest > 0:
        return Text(f"{', '.join(shown)} and {rest} more", f"{'、'.join(shown)} 等 {len(names)} 项")
    return Text(", ".join(shown), "、".join(shown))


def summary(differing: Order | None, failed: Order | None, stage: int | None, cut: bool) -> Text:
    if differing:
        en = f"The run does not agree with this tree's {differing.strategy}."
        zh = f"本次编译的 pass 顺序与源码中的 {differing.strategy} 不一致。"
    else:
        en, zh = "The run agrees with this tree.", "本次编译的 pass 顺序与源码一致。"
    if failed:
        how = ("failed", "失败") if failed.ending == "failed" else ("broke off", "中断")
        en += f" It {how[0]} in {failed.passes[-1]}."
        zh += f"编译在执行 {failed.passes[-1]} 时{how[1]}。"
    elif stage is not None:
        en += f" It stopped at compile_stage {stage}."
        zh += f"编译按 compile_stage {stage} 提前结束。"
    elif cut:
        en += " The record ends before the last pass."
        zh += "记录在最后一个 pass 之前就已结束。"
    return Text(en, zh)


def difference(index: int, expected: str | None, found: str | None) -> Text:
    tree = (f"the tree has {expected}", f"源码中是 {expected}")
    run = (f"the run has {found}", f"实际执行的是 {found}")
    if expected is None:
        tree = ("the tree's list has ended", "源码中的列表已经结束")
    if found is None:
        run = ("the run has ended", "实际执行却已结束")
    return Text(
        f"At index {index} {tree[0]}, but {run[0]}.", f"序号 {index} 处{tree[1]}，{run[1]}。"
    )


def failure(order: Order) -> Text:
    name, function = order.passes[-1], order.functions[0]
    if order.ending == "failed":
        return Text(f"{name} failed on {function}.", f"{name} 处理 {function} 时失败。")
    if order.record.line == 0:
        return Text(
            f"{name} failed or crashed on {function}: there is a dump before it and none after.",
            f"{name} 处理 {function} 时失败或崩溃：只有执行前的 dump，没有执行后的。",
        )
    return Text(
        f"{name} started on {function} and never returned: it crashed, hung or is still running.",
        f"{name} 开始处理 {function} 后没有返回：崩溃、卡死或仍在运行。",
    )


def prediction(changes: Iterable[Change]) -> Text | None:
    matches = [change.match for change in changes]
    if not matches:
        return None
    total, exact, general = len(matches), matches.count("exact"), matches.count("general")
    share = (exact + general) * 100 // total
    return Text(
        f"The state flow predicted {exact + general} of {total} changes ({share}%): "
        f"{exact} by a write to that very state, {general} only in general.",
        f"dump 中共有 {total} 项变化，状态流分析预测到 {exact + general} 项（{share}%）："
        f"{exact} 项对应到具体状态的写入，{general} 项只对应到通用的写入。",
    )


def unknown_strategy(name: str, nearest: str) -> Text:
    return Text(
        f"The run used the strategy {name}, which this tree lacks; {nearest} is the nearest.",
        f"本次编译使用的策略 {name} 不在源码中，已按最接近的 {nearest} 比较。",
    )


def starts_late(first: str) -> Text:
    return Text(
        f"The log starts at {first}; the passes before it could not be checked.",
        f"日志从 {first} 开始，此前的 pass 无法核对。",
    )


def taken_as_disabled(names: Sequence[str]) -> Text:
    text = listed(names)
    return Text(
        f"Taken as disabled, for leaving an index without dumps: {text.en}. The log would tell.",
        f"{text.zh} 占有序号却没有 dump，按已禁用处理；可用日志确认。",
    )


def partly_dumped(count: int) -> Text:
    return Text(
        f"Not every pass was dumped; the order was checked by the indices of {count}.",
        f"并非每个 pass 都有 dump，顺序仅按其中 {count} 个的序号核对。",
    )


def other_plan(strategy: str) -> Text:
    return Text(
        f"The passes that the run planned but never reached differ from this tree's {strategy}.",
        f"本次编译计划执行但未执行到的部分与源码中的 {strategy} 不同。",
    )


def unresolved_list(strategy: str, place: Place) -> Text:
    return Text(
        f"Part of {strategy} could not be evaluated ({place}), which may be the difference.",
        f"{strategy} 有一部分无法解析（{place}），差异可能由此而来。",
    )


def foreign_passes(names: Sequence[str]) -> Text:
    text = listed(names)
    return Text(
        f"This tree has no {text.en}. If the run is of another version, name that with --rev.",
        f"源码中没有 {text.zh}。若本次编译来自其他版本，请用 --rev 指定。",
    )
