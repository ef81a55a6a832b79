"""A report's sections on order, data flow and state."""

from collections.abc import Sequence

from markupsafe import Markup

from passflow.render import conditions
from passflow.render.phrases import Phrases
from passflow.report.conditions import own_opcodes
from passflow.report.facts import DefUse, FanOut, PassAccess, PassDependency
from passflow.report.ordering import OrderReason
from passflow.report.ranked import Ranked
from passflow.report.vocabulary import is_opcode


def reason(found: OrderReason, fmt: Phrases) -> Markup:
    def consumer(link: PassDependency) -> Markup:
        return fmt.cited(fmt.name(link.consumer), link.read)

    kind = "opcode" if is_opcode(found.state) else "state"
    said = fmt.say(
        f"report.reason.{kind}_{'needed' if found.needed else 'used'}",
        producer=fmt.name(found.producer),
        state=fmt.cited(fmt.noun(found.state), found.write),
        consumers=fmt.some(found.links, consumer),
        n=found.links.total,
    )
    unruled = found.unguarded
    key = "unruled" if len(unruled) == found.links.total else "partly_unruled"
    warning = unruled and fmt.say(f"report.reason.{key}", passes=fmt.names(unruled))
    later = found.later and fmt.say("report.reason.later", passes=fmt.names(found.later))
    return fmt.join([said, warning, later], "sentence")


def data_flow(items: Ranked[FanOut], fmt: Phrases) -> Markup:
    def row(item: FanOut) -> list[Markup]:
        return [
            fmt.noun(item.state),
            fmt.pass_access(item.producer),
            fmt.pass_accesses(item.consumers),
        ]

    return fmt.block(items, lambda some: fmt.table(fmt.say("report.flow.head"), map(row, some)))


def chain(found: DefUse, fmt: Phrases, arches: Sequence[str]) -> Markup:
    """A state from its initial value, through the passes that set it, to code generation."""

    def row(each: PassAccess) -> list[Markup]:
        opcodes, when = own_opcodes(each.access.when)
        target = fmt.opcodes(opcodes)
        if each.access.created:
            target = fmt.say("report.def_use.created")
        verb = fmt.verb(each.access)
        if each.name == found.main:
            verb = fmt.say("report.def_use.first")
        elif each.access.effect == "copy" and not each.access.created:
            verb = fmt.say("report.effect.originate")
        does = fmt.say("report.def_use.on", verb=verb, target=target) if target else verb
        said = conditions.condition(when, fmt, arches)
        if when.more and not when.terms and each.access.sites > 1:
            varied = fmt.say("report.def_use.varied")
            said = fmt.join([*conditions.settings(when, fmt, arches), varied], "clause")
        return [fmt.name(each.name), fmt.cited(does, each.access.source), said]

    def table(some: Sequence[PassAccess]) -> Markup:
        return fmt.table(fmt.say("report.def_use.head"), map(row, some))

    state = found.state
    title = fmt.bold(fmt.noun(state.name, again=True))
    users = [
        found.readers and fmt.pass_accesses(found.readers),
        state.back_end and fmt.cited(fmt.say("report.def_use.back_end"), state.back_end),
    ]
    used = fmt.join(users, "clause")
    return fmt.paragraphs(
        [
            fmt.say("report.def_use.title", state=title, initial=fmt.initial(found)),
            fmt.block(found.writers, table, "writers") or fmt.say("report.def_use.no_writer"),
            fmt.say(f"report.def_use.{'read_by' if used else 'no_reader'}", passes=used),
        ]
    )
