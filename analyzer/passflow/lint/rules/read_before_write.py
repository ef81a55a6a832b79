"""State that a pass takes for granted before any pass has made it."""

from collections.abc import Iterator

from passflow.graph.flows import is_needed
from passflow.graph.order import chosen_arches, compile_order, declared_order
from passflow.graph.states import StateUse, front_end_passes, is_direct
from passflow.lint.repairs import moves, smallest
from passflow.lint.rule import Context, Rule
from passflow.lint.wording import listed
from passflow.model import Access, Finding, Related, Text
from passflow.model.finding import Repair


def check(context: Context) -> Iterator[Finding]:
    model = context.model
    if model.declared_only:
        return
    running = {
        slot.name
        for a in chosen_arches(model)
        for slot in compile_order(model, a)
        if not slot.disabled
    }
    early, idle = front_end_passes(model), _idle_originators(context)
    found: dict[tuple[str, str], list[tuple[Access, Access]]] = {}
    for name, use in context.uses.items():
        is_value = use.state.kind in ("field", "attribute")
        if use.state.front_end or not is_value:
            continue
        makers = {p: a for p, a in use.originators.items() if p not in early} | idle.get(name, {})
        active = [maker for maker in makers if maker in running]
        made_at = context.position[active[0]] if active else len(context.position)
        too_soon = [reader for reader in use.readers if context.position[reader] < made_at]
        # Where most passes ask whether it is set, being unset is one of its ordinary values.
        if not makers or 2 * sum(reader in use.testers for reader in too_soon) > len(too_soon):
            continue
        for reader in too_soon:
            if reader in running - early and _takes_for_granted(use, reader):
                maker = (active or list(makers))[0]
                found.setdefault((reader, maker), []).append((use.users[reader], makers[maker]))
    for (reader, maker), accesses in found.items():
        yield _finding(context, reader, maker, accesses, maker in running)


def _idle_originators(context: Context) -> dict[str, dict[str, Access]]:
    """What registered passes that no compile runs would originate."""
    found: dict[str, dict[str, Access]] = {}
    for name, idle in context.model.passes.items():
        if idle.registered and name not in context.position:
            for access in filter(is_direct, idle.accesses):
                if access.effect == "originate":
                    found.setdefault(access.state, {})[name] = access
    return found


def _takes_for_granted(use: StateUse, reader: str) -> bool:
    return is_needed(use, reader) and reader not in use.originators and reader not in use.testers


def _finding(
    context: Context, reader: str, maker: str, accesses: list[tuple[Access, Access]], runs: bool
) -> Finding:
    read, write = accesses[0]
    states = listed((access.state for access, _ in accesses), 3)
    message = Text(
        f"{reader} reads {states.en} before {maker}, the first pass to set it, has run",
        f"{reader} 读取 {states.zh} 时，最先设置它的 {maker} 还没有执行",
    )
    advice = Text(f"run {reader} after {maker}", f"把 {reader} 排到 {maker} 之后")
    if not runs:
        message = Text(
            f"{reader} reads {states.en}, but {maker}, which sets it, does not run",
            f"{reader} 读取 {states.zh}，但设置它的 {maker} 不会执行",
        )
        advice = Text(f"let {maker} run before {reader}", f"让 {maker} 在 {reader} 之前执行")
    return RULE.finding(
        message,
        (reader, maker),
        read.source,
        Related.at(write.source, f"set here, in {maker}", f"{maker} 在这里设置"),
        Related.at(context.entry_place(reader), f"{reader} runs here", f"{reader} 在这里执行"),
        faults=(f"{reader} {access.state}" for access, _ in accesses),
        advice=advice,
    )


def repair(context: Context, finding: Finding) -> Iterator[Repair]:
    reader, maker = finding.passes
    for strategy in context.model.strategies:
        order = declared_order(context.model, strategy)
        if reader in order and maker in order:
            past = [
                (edit,)
                for (edit,) in moves(context.model, strategy, finding.passes)
                if edit.passes[0]
                in (
                    order[order.index(maker) :]
                    if edit.name == reader
                    else order[: order.index(reader) + 1]
                )
            ]
            return smallest(context, finding, past)
    return iter(())


RULE = Rule(
    "read-before-write",
    "warning",
    Text("State is read before any pass has set it", "状态在被任何 pass 设置之前就被读取"),
    "Run the reader after the pass that sets the state, or let it test whether the state is there.",
    check,
    repair,
    reads="bodies",
)
