"""The reference pipeline's results as terminal text."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence

from passflow.model import Lang, Text
from passflow.reference import NOTICE, WORDS, Experiment, Listing, Run, Verification, listed

_WIDTH = 100
_COLUMNS = ("operations", "subgraphs", "ddr_bytes", "peak_bytes")
_HEADS = ("operations", "subgraphs", "DDR bytes", "peak bytes")
_TELLING_FIRST = ("fails", "wrong-result", "costlier", "no-effect", "indirect", "not-modelled")
_GROUPS = WORDS | {
    "indirect": Text("hidden by a pass in between", "被中间的 pass 掩盖，无法单独验证")
}

_SAYS = {
    "own": Text("The order of {}", "{} 的 pass 顺序"),
    "sample": Text("the bundled sample", "内置示例"),
    "kernels": Text("On {}", "架构 {}"),
    "experiments": Text(
        "Dependencies, each broken by one move: {}", "依赖验证（每条依赖移动一个 pass 来破坏）：{}"
    ),
    "also": Text("this move also breaks {}", "该移动同时破坏了 {}"),
    "more": Text("{} more", "另外 {} 条"),
    "skipped": Text("Not modelled, and so not verified: {}", "未建模，因此未验证：{}"),
    "blind": Text(
        "only passes that are not modelled have changed, so this says nothing about the change",
        "改动只涉及未建模的 pass，因此该结果不能说明改动是否安全",
    ),
    "prerequisite": Text("declared prerequisite", "声明的前置依赖"),
    "sequence": Text("declared sequence", "声明的连续顺序"),
    "inferred": Text("inferred", "推断的依赖"),
}


def verification_text(found: Verification, tree: str | None, change: str, lang: Lang) -> str:
    """One order in full. No `tree` means the sample; `change` is the edit to its order, if any."""
    title = _say("own", lang, tree or _say("sample", lang)) + (f", {change}" if change else "")
    lines = [f"{title}: {WORDS[found.outcome].say(lang)}", *_wrap(NOTICE.say(lang))]
    if found.blind:
        lines += ["", *_wrap(f"! {_say('blind', lang)}")]
    for arches in dict.fromkeys(run.arches for run in found.runs):
        lines += ["", _say("kernels", lang, ", ".join(arches))]
        lines += _table([run for run in found.runs if run.arches == arches], lang)
    if found.experiments:
        lines += ["", *_experiments(found.experiments, lang)]
    return "\n".join([*lines, *_skipped([found], lang)])


def orders_text(labelled: Sequence[tuple[str, Verification]], lang: Lang) -> str:
    """Many orders, a line for each."""
    lines = []
    for label, found in labelled:
        line = f"{label}: {WORDS[found.outcome].say(lang)}"
        dearer = next((run for run in found.runs if run.dearer), None)
        if (run := found.trouble) and run.why:
            line += f" [{_where(run.kernel, run.arches)}] {run.why.say(lang)}"
        elif dearer:
            line += f", {WORDS['costlier'].say(lang)} [{_where(dearer.kernel, dearer.arches)}]"
            line += f" {listed(dearer.dearer).say(lang)}"
        elif found.blind:
            line += f" ({_say('blind', lang)})"
        lines.append(line)
    counts = Counter(found.outcome for _, found in labelled)
    lines += ["", ", ".join(f"{WORDS[word].say(lang)} {counts[word]}" for word in sorted(counts))]
    skipped = _skipped([found for _, found in labelled], lang)
    return "\n".join([*lines, *_wrap(NOTICE.say(lang)), *skipped])


def listings_text(listings: Sequence[Listing]) -> str:
    return "\n\n".join(
        f"# {_where(each.kernel, each.arches)}, after {each.after}\n{each.text}"
        for each in listings
    )


def _table(runs: list[Run], lang: Lang) -> Iterator[str]:
    if any(run.outcome == "ok" for run in runs):
        yield " " * 13 + "".join(f"{head:>12}" for head in _HEADS)
    for run in runs:
        start, word = f"  {run.kernel:<11}", WORDS[run.outcome].say(lang)
        if run.why:
            why = run.why.say(lang)
            yield from _wrap(why if run.outcome == "fails" else f"{word}: {why}", start)
            continue
        yield start + "".join(f"{run.figures[name]:>12,}" for name in _COLUMNS) + f"  {word}"
        if run.dearer:
            costs = f"{WORDS['costlier'].say(lang)}: {listed(run.dearer).say(lang)}"
            yield from _wrap(costs, " " * len(start))


def _experiments(experiments: Sequence[Experiment], lang: Lang) -> Iterator[str]:
    groups = {
        _GROUPS[word].say(lang): group
        for word in _TELLING_FIRST
        if (group := [e for e in experiments if word == ("indirect" if e.indirect else e.outcome)])
    }
    counts = (f"{title} {len(group)}" for title, group in groups.items())
    yield from _wrap(_say("experiments", lang, ", ".join(counts)))
    for title, group in groups.items():
        yield from ("", f"  {title}")
        for experiment in group:
            yield from _experiment(experiment, lang)


def _experiment(experiment: Experiment, lang: Lang) -> Iterator[str]:
    kinds = ", ".join(_say(kind, lang) for kind in experiment.kinds)
    yield f"    {experiment.producer} -> {experiment.consumer}  ({kinds})"
    if experiment.indirect or (experiment.outcome == "not-modelled" and not experiment.declared):
        return
    if experiment.change is None:
        yield from _wrap(experiment.why.say(lang), " " * 8)
    elif experiment.kernel:
        where = _where(experiment.kernel, experiment.arches)
        yield f"        {experiment.change.say(lang)} [{where}]"
        yield from _wrap(experiment.why.say(lang), " " * 8)
        if others := [f"{producer} -> {consumer}" for producer, consumer in experiment.also_breaks]:
            rest = [_say("more", lang, len(others) - 2)] if others[2:] else []
            yield from _wrap(_say("also", lang, ", ".join(others[:2] + rest)), " " * 8)


def _skipped(results: Sequence[Verification], lang: Lang) -> list[str]:
    names = dict.fromkeys(skipped.name for found in results for skipped in found.not_modelled)
    return ["", *_wrap(_say("skipped", lang, ", ".join(names)))] if names else []


def _where(kernel: str, arches: tuple[str, ...]) -> str:
    return f"{kernel}, {arches[0]}" + (f" +{len(arches) - 1}" if arches[1:] else "")


def _say(key: str, lang: Lang, *values: object) -> str:
    return _SAYS[key].say(lang).format(*values)


def _wrap(text: str, start: str = "") -> list[str]:
    return textwrap.wrap(
        text,
        _WIDTH,
        initial_indent=start,
        subsequent_indent=" " * len(start),
        break_long_words=False,
        break_on_hyphens=False,
    )
