"""The enum, the name map, the registrations, the classes, the strategies and the rules disagree."""

from collections.abc import Iterator

from msgspec import structs

from passflow.errors import closest
from passflow.knowledge.declared import PASS_ENUM, REGISTER_PASS
from passflow.knowledge.layout import PASS_MANAGER, PASS_TYPE
from passflow.lint.rule import Context, Rule
from passflow.model import Finding, Model, Place, Related, Text


def check(context: Context) -> Iterator[Finding]:
    model = context.model
    files = {
        PASS_MANAGER,
        PASS_TYPE,
        *(p.registered_at.file for p in model.passes.values() if p.registered_at),
    }
    has_gap = any(gap.source.file in files for gap in model.unresolved)
    for found in (*_enumerators(model), *_unregistered(model), *_classes(model)):
        if has_gap:  # what seems to be missing may be in the part that was not read
            found = structs.replace(
                found,
                severity="warning",
                message=f"{found.message}, as far as it could be evaluated",
                message_zh=f"{found.message_zh}（仅就能够求值的部分而言）",
            )
        yield found


def _users(model: Model) -> dict[str, list[Related]]:
    """Each name that a strategy or a rule uses, and where."""
    users: dict[str, list[Related]] = {}
    for name, strategy in model.strategies.items():
        for entry in strategy.entries:
            use = Related.at(entry.source, f"{name} schedules it", f"{name} 调度了它")
            users.setdefault(entry.name, []).append(use)
    for name, found in model.passes.items():
        rules = ((found.requires, found.requires_source), (found.sequence, found.sequence_source))
        for names, place in rules:
            for other in dict.fromkeys((name, *names)) if names else ():
                use = Related.at(place or found.source, "a rule names it", "依赖规则用到了它")
                users.setdefault(other, []).append(use)
    return users


def _enumerators(model: Model) -> Iterator[Finding]:
    users, first = _users(model), dict[str, str]()
    for key, member in model.enumerators.items():
        name = member.name or key
        used = users.get(name, [])
        if member.source is None:
            yield RULE.finding(
                Text(f"{key} is not a member of {PASS_ENUM}", f"{key} 不是 {PASS_ENUM} 的成员"),
                [name],
                member.name_source or model.passes[name].source,
                faults=[f"{name} no-enumerator"],
                advice=_guess(key, [k for k, m in model.enumerators.items() if m.source])
                or Text(f"add {key} to the enum", f"把 {key} 加入枚举"),
            )
        elif member.name is None:
            meant = closest(key, model.passes.keys() - {key})
            if used or (meant and model.passes[meant].registered):
                yield RULE.finding(
                    Text(
                        f"the name map has no name for {key}, so no pass can be created from it",
                        f"名称映射表中没有 {key}，无法由它创建 pass",
                    ),
                    filter(None, (key, meant)),
                    member.source,
                    *used[:1],
                    faults=[f"{key} no-name"],
                    advice=Text(
                        f"map {key} to the name in its {REGISTER_PASS}",
                        f"把 {key} 映射为 {REGISTER_PASS} 中的名称",
                    ),
                )
        elif (twin := first.setdefault(name, key)) != key:
            place = model.enumerators[twin].name_source or member.source
            yield RULE.finding(
                Text(f"{key} and {twin} both map to {name}", f"{key} 和 {twin} 都映射到了 {name}"),
                [name],
                member.name_source or member.source,
                Related.at(place, "the other one", "另一处映射"),
                faults=[f"{name} two-enumerators"],
                advice=Text("give each the name of its own pass", "让它们各自映射到自己的 pass"),
            )


def _unregistered(model: Model) -> Iterator[Finding]:
    mapped = {m.name: m.name_source for m in model.enumerators.values() if m.name}
    orphans = [n for n, found in model.passes.items() if found.registered and n not in mapped]
    for name, (use, *others) in _users(model).items():
        found = model.passes[name]
        if found.registered or (name in model.enumerators and name not in mapped):
            continue
        is_scheduled = any(e.name == name for s in model.strategies.values() for e in s.entries)
        message = Text(
            f"a dependency rule names {name}, which is not registered",
            f"依赖规则用到了未注册的 {name}",
        )
        if is_scheduled:
            message = Text(
                f"{name} is scheduled but not registered, so it is skipped at run time",
                f"{name} 已加入策略但没有注册，运行时会被跳过",
            )
        advice = Text(
            f"add {REGISTER_PASS}({name}), or stop naming it",
            f"添加 {REGISTER_PASS}({name})，或不再引用它",
        )
        related = others[:1]
        if found.class_name:
            related = [Related.at(found.source, "its class", "它的类")]
        elif place := mapped.get(name):
            related = [Related.at(place, "the name comes from here", "名称来自这里")]
        yield RULE.finding(
            message,
            [name],
            use.place,
            *related,
            faults=[f"{name} unregistered"] + [f"{name} skipped"] * is_scheduled,
            advice=(None if found.class_name else _guess(name, orphans)) or advice,
        )


def _classes(model: Model) -> Iterator[Finding]:
    for name, found in model.passes.items():
        place: Place = found.registered_at or found.source
        if found.registered and not found.class_name:
            yield RULE.finding(
                Text(
                    f"{name} is registered, but there is no pass class of that name",
                    f"注册了 {name}，但找不到同名的 pass 类",
                ),
                [name],
                place,
                faults=[f"{name} no-class"],
                advice=_guess(name, [n for n, p in model.passes.items() if p.class_name]),
            )
        elif found.registered and found.own_name not in ("", name):
            yield RULE.finding(
                Text(
                    f"{name} calls itself {found.own_name}, so its logs and dumps get that name",
                    f"{name} 在构造函数中自称 {found.own_name}，日志和 dump 会使用这个名称",
                ),
                [name],
                found.source,
                Related.at(place, "registered here", "在这里注册"),
                faults=[f"{name} own-name"],
                advice=Text(
                    f'pass "{name}" to the base class\'s constructor',
                    f'向基类构造函数传入 "{name}"',
                ),
            )


def _guess(name: str, choices: list[str]) -> Text | None:
    meant = closest(name, choices)
    return Text(f"did you mean {meant}?", f"是否应为 {meant}？") if meant else None


RULE = Rule(
    "registry-mismatch",
    "error",
    Text("The places that name a pass disagree", "各处对同一个 pass 的命名或注册不一致"),
    f"Spell the pass alike in the enum's name map, in {REGISTER_PASS} and in its constructor.",
    check,
)
