"""A hand-kept copy of the order that no architecture runs any more."""

from collections.abc import Iterator

from passflow.lint.copies import Drift, nearest_order
from passflow.lint.rule import Context, Rule
from passflow.lint.wording import joined, listed
from passflow.model import Finding, Place, Related, Text
from passflow.model.mention import Name


def check(context: Context) -> Iterator[Finding]:
    for file in context.mentions.files:
        seen: set[int] = set()
        for items in sorted(file.lists, key=len, reverse=True):
            lines = {item.line for item in items}
            if seen.isdisjoint(lines) and (drift := nearest_order(context.model, items)):
                seen |= lines
                if drift.size:
                    yield _finding(context, file.file, items, drift)


def _finding(context: Context, file: str, items: tuple[Name, ...], drift: Drift) -> Finding:
    wrong = {
        "missing": drift.missing,
        "misplaced": [item.text for item in drift.misplaced],
        "extra": [item.text for item in drift.extra],
        "misnumbered": [item.text for item, _ in drift.misnumbered],
    }
    phrases = {
        "missing": Text("it lacks {}", "缺少 {}"),
        "misplaced": Text("it has {} out of place", "{} 的位置不对"),
        "extra": Text("it has {}, which does not run", "多出不会执行的 {}"),
        "misnumbered": Text("it misnumbers {}", "{} 的编号不对"),
    }
    how = joined(
        Text(phrases[kind].en.format(listed(names).en), phrases[kind].zh.format(listed(names).zh))
        for kind, names in wrong.items()
        if names
    )
    passes = [name for names in wrong.values() for name in names]
    old = _wrong_before(context, file)
    subject = next((name for name in passes if name not in old), passes[0])
    passes.sort(key=lambda name: name != subject)
    line_of = {item.text: item.line for item in items}
    # A missing pass is pointed at where it belongs: at the entry that should follow it.
    onward = drift.order[drift.order.index(subject) :] if subject in drift.missing else passes
    line = next((line_of[name] for name in onward if name in line_of), items[-1].line)
    where = listed(drift.arches, 3)
    real = [name for name in passes if name in drift.order][:1]
    return RULE.finding(
        Text(
            f"this copy of {drift.strategy} matches no architecture's order: {how.en}",
            f"这份 {drift.strategy} 顺序的副本与任何架构都不一致：{how.zh}",
        ),
        passes,
        Place(file, line),
        *(
            Related.at(context.entry_place(name), f"{name} runs here", f"{name} 在这里执行")
            for name in real
        ),
        faults=(f"{kind} {name}" for kind, names in wrong.items() for name in names),
        strategy=drift.strategy,
        advice=_advice(drift, items, where),
    )


def _wrong_before(context: Context, file: str) -> set[str]:
    """The passes that this file had wrong in the base. A finding points at a new fault first."""
    findings = check(context.base) if context.base else ()
    names = (name for found in findings if found.source.file == file for name in found.passes)
    return {context.renamed.get(name, name) for name in names}


def _advice(drift: Drift, items: tuple[Name, ...], where: Text) -> Text:
    steps = [Text(f"remove {item.text}", f"删除 {item.text}") for item in drift.extra]
    unplaced = {*drift.missing, *(item.text for item in drift.misplaced)}
    for at, name in enumerate(drift.order):
        if name in unplaced and at:
            before = drift.order[at - 1]
            steps.append(Text(f"put {name} after {before}", f"把 {name} 放到 {before} 之后"))
        elif name in unplaced:
            steps.append(Text(f"put {name} first", f"把 {name} 放到最前面"))
    if len(steps) > 3:
        command = "passflow order" + "".join(f" --arch {arch}" for arch in drift.arches[:1])
        return Text(f"copy the list from `{command}`", f"按 `{command}` 的输出更新列表")
    if items[-1].number is not None:
        steps.append(Text("renumber", "重新编号"))
    said = joined(steps)
    if not drift.arches:
        return said
    return Text(f"to match {where.en}, {said.en}", f"要与 {where.zh} 一致：{said.zh}")


RULE = Rule(
    "stale-pass-list",
    "warning",
    Text("A copy of the order is out of date", "手工维护的 pass 顺序已过时"),
    "Bring the list in line with `passflow order`, or derive it instead of keeping it by hand.",
    check,
    reads="text",
)
