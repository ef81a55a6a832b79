"""The description of a pass, as Markdown or for a terminal, whichever the formatter writes."""

import re
from collections.abc import Callable, Collection, Sequence
from functools import partial

from markupsafe import Markup

from passflow.model.flow import Refusal
from passflow.render import conditions, escape
from passflow.render.phrases import Phrases
from passflow.report.description import Description
from passflow.report.facts import Handover
from passflow.report.ranked import Ranked
from passflow.report.steps import KeyStep
from passflow.report.transforms import Transform
from passflow.report.triggers import Path

_LONGEST_MESSAGE = 130
_PLACEHOLDER = re.compile(r"%[-+#0-9.*]*(?:hh|ll|[hlzjt])?[diuoxXfegscp]|\{\}")


def description(found: Description, fmt: Phrases, omit: Collection[str] = ()) -> Markup:
    """Its parts, each under its label. `omit` names those that the page has elsewhere."""
    parts = description_parts(found, fmt, omit)
    return fmt.paragraphs(fmt.labelled(label, body) for label, body in parts)


def description_parts(
    found: Description, fmt: Phrases, omit: Collection[str] = ()
) -> list[tuple[Markup, Markup]]:
    """(label, body) of when, before, rules, steps, requires, refuses and after, if not empty."""
    writer = _Writer(found, fmt)
    parts: dict[str, Callable[[], Markup]] = {
        "when": lambda: triggers([found], fmt),
        "before": lambda: fmt.listing(found.before, writer.before),
        "rules": writer.rules,
        "steps": lambda: fmt.block(found.steps, writer.steps),
        "requires": lambda: fmt.listing(found.requires, writer.refusal),
        "refuses": lambda: fmt.listing(found.refuses, writer.refusal),
        "after": lambda: fmt.listing(found.after, writer.after),
    }
    bodies = ((key, write()) for key, write in parts.items() if key not in omit)
    return [(fmt.say(f"pass.label.{key}"), body) for key, body in bodies if body]


def triggers(found: Sequence[Description], fmt: Phrases) -> Markup:
    """The paths of these passes in one table, and those of other options in a folded one."""
    head = fmt.say("pass.path.head_named" if found[1:] else "pass.path.head")

    def table(parts: list[Ranked[Path]]) -> Markup:
        rows = Ranked.chained(
            part.map(partial(_named_row, each, fmt, bool(found[1:])))
            for each, part in zip(found, parts, strict=True)
        )
        return fmt.block(rows, lambda some: fmt.table(head, (row() for row in some)))

    usual, others = table([d.paths for d in found]), table([d.other_paths for d in found])
    if usual and others:
        others = fmt.details(fmt.say("pass.path.others"), others)
    return fmt.paragraphs([usual, others])


def _named_row(
    found: Description, fmt: Phrases, named: bool, path: Path
) -> Callable[[], list[Markup]]:
    return lambda: [fmt.name(found.name)] * named + _Writer(found, fmt).path(path)


def refusal_line(refusal: Refusal, found: Description, fmt: Phrases) -> Markup:
    return _Writer(found, fmt).refusal(refusal)


def rule_line(rule: Transform, found: Description, fmt: Phrases) -> Markup:
    return _Writer(found, fmt).rule_line(rule)


def path_line(path: Path, found: Description, fmt: Phrases) -> Markup:
    when, does = _Writer(found, fmt).path(path)
    return fmt.say("report.join.label", label=when, text=does)


class _Writer:
    def __init__(self, found: Description, fmt: Phrases) -> None:
        self.found, self.fmt, self.say = found, fmt, fmt.say

    def function(self, name: str) -> Markup:
        return self.fmt.code(name.rpartition("::")[2])

    def path(self, path: Path) -> list[Markup]:
        fmt = self.fmt
        when = fmt.join(conditions.settings(path.when, fmt, self.found.arches), "clause")
        does = [
            path.calls and self.say("pass.path.calls", calls=self.calls(path)),
            path.writes and self.say("pass.step.sets", states=fmt.some(path.writes, fmt.noun)),
            (path.idle or path.ends)
            and self.say(f"pass.path.{'idle' if path.idle else path.ends}"),
        ]
        if path.default and path.when.options:
            when = self.say("pass.path.default", when=when)
        return [when, fmt.cited(fmt.join(does, "clause"), path.source)]

    def calls(self, path: Path) -> Markup:
        return self.fmt.some(path.calls, lambda call: self.function(call.function))

    def before(self, item: Handover) -> Markup:
        fmt, write = self.fmt, item.producer.access
        key = "pass.before.opcode" if write.kind == "opcode" else "pass.before.state"
        producer = fmt.cited(fmt.name(item.producer.name), write.source)
        state = fmt.cited(fmt.noun(item.states[0]), item.consumers[0].access.source)
        return self.say(key, state=state, producer=producer)

    def after(self, item: Handover) -> Markup:
        fmt = self.fmt
        kind = "opcode" if item.producer.access.kind == "opcode" else "state"
        readers = fmt.some(Ranked.of(item.consumers, 3), fmt.touch)
        return self.say(f"pass.after.{kind}", state=fmt.noun(item.states[0]), readers=readers)

    def rules(self) -> Markup:
        fmt, found = self.fmt, self.found

        def table(some: Sequence[Transform]) -> Markup:
            if fmt.is_plain:
                return fmt.bullets(map(self.rule_line, some))
            return fmt.table(self.say("pass.rule.head"), map(self.rule_row, some))

        others = fmt.block(found.other_rules, table)
        folded = others and fmt.details(self.say("pass.rule.others"), others)
        return fmt.paragraphs([fmt.block(found.rules, table), folded])

    def rule_row(self, rule: Transform) -> list[Markup]:
        fmt = self.fmt
        when = conditions.condition(rule.when, fmt, self.found.arches)
        where = self.function(rule.function) if rule.function else fmt.markup()
        return [
            self.subject(rule) or fmt.text("–"),
            when or fmt.text("–"),
            self.outcome(rule),
            where,
        ]

    def rule_line(self, rule: Transform) -> Markup:
        fmt = self.fmt
        said = fmt.join([self.subject(rule), self.outcome(rule)], "arrow")
        when = conditions.condition(rule.when, fmt, self.found.arches)
        return self.say("pass.rule.line", rule=said, when=when) if when else said

    def subject(self, rule: Transform) -> Markup:
        return conditions.alternatives(rule.opcodes, self.fmt)

    def outcome(self, rule: Transform) -> Markup:
        fmt = self.fmt
        if rule.action in ("sets", "clears"):
            results = fmt.join(map(fmt.noun, rule.results))
        else:
            results = conditions.alternatives(rule.results, fmt)
        return fmt.cited(self.say(f"pass.rule.{rule.action}", results=results), rule.source)

    def steps(self, some: Sequence[KeyStep]) -> Markup:
        lines = (self.fmt.markup(f"{n}. ") + self.step(step) for n, step in enumerate(some, 1))
        return self.fmt.markup("\n").join(lines)

    def step(self, step: KeyStep) -> Markup:
        fmt = self.fmt
        by_action: dict[str, list[str]] = {}
        for rewrite in step.rewrites.items:
            by_action.setdefault(rewrite.action, []).append(rewrite.opcode)
        changes = [
            self.say(f"pass.step.{action}", opcodes=fmt.join(map(fmt.state, opcodes)))
            for action, opcodes in by_action.items()
        ]
        if step.writes:
            changes.append(self.say("pass.step.sets", states=fmt.some(step.writes, fmt.noun)))
        call = fmt.cited(self.function(step.function), step.source)
        call = fmt.aside(call, *conditions.settings(step.when, fmt, self.found.arches))
        said = fmt.join(changes, "clause")
        return self.say("report.join.label", label=call, text=said) if said else call

    def refusal(self, refusal: Refusal) -> Markup:
        fmt = self.fmt
        text = escape.clip(_PLACEHOLDER.sub("…", refusal.message), _LONGEST_MESSAGE)
        quote = fmt.cited(self.say("report.join.quote", text=text), refusal.source)
        when = conditions.condition(refusal.when, fmt, self.found.arches)
        return self.say("pass.rule.line", rule=quote, when=when) if when else quote
