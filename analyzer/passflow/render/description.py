"""The description of a pass, as Markdown or for a terminal, whichever the formatter writes."""

import re
from collections.abc import Callable, Collection, Sequence
from functools import partial

from markupsafe import Markup

from passflow.knowledge.report import NO_ID
from passflow.model.flow import Refusal
from passflow.model.words import words
from passflow.render import conditions, escape
from passflow.render.phrases import Phrases
from passflow.report.dataflow import Input, Milestone, Output
from passflow.report.description import Description
from passflow.report.ranked import Ranked
from passflow.report.steps import KeyStep
from passflow.report.transforms import Transform
from passflow.report.triggers import OptionPath
from passflow.report.vocabulary import is_opcode, member_of

_LONGEST_MESSAGE = 130
_LONGEST_CODE = 90
_MOST_STATES = 3
_PARTS = ("when", "before", "notes", "rules", "steps", "refuses", "after")
_PLACEHOLDER = re.compile(r"(?:\[?(?:%[-+#0-9.*]*(?:hh|ll|[hlzjt])?[diuoxXfegscp]|\{\})\]?)+")


def description(
    found: Description, fmt: Phrases, omit: Collection[str] = (), picture: object = ""
) -> Markup:
    """Its parts, each under its label. `omit` names those that the page has elsewhere.

    With a `picture`, the details of the code are folded: the rules too, if notes tell the story.
    """

    def only(*keys: str) -> Markup:
        parts = description_parts(found, fmt, {*_PARTS}.difference(keys).union(omit))
        return fmt.paragraphs(fmt.labelled(label, body) for label, body in parts)

    if not picture:
        return only(*_PARTS)
    details = ("rules", "steps", "refuses") if found.notes else ("steps", "refuses")
    start, end = only("when", "before", "notes"), only(*{"rules", "after"}.difference(details))
    code = only(*details)
    return fmt.paragraphs(
        [start, picture, end, code and fmt.details(fmt.say("pass.label.code"), code)]
    )


def description_parts(
    found: Description, fmt: Phrases, omit: Collection[str] = ()
) -> list[tuple[Markup, Markup]]:
    """(label, body) of each part that is not empty."""
    writer = _Writer(found, fmt)
    parts: dict[str, Callable[[], Markup]] = {
        "when": lambda: triggers([found], fmt),
        "before": writer.before,
        "notes": lambda: fmt.notes(found.notes),
        "rules": writer.rules,
        "steps": lambda: fmt.block(found.steps, writer.steps),
        "refuses": lambda: fmt.listing(found.refuses, writer.refusal),
        "after": writer.after,
    }
    if found.idle:
        parts = {"when": parts["when"], "rules": lambda: fmt.say("pass.note.idle")}
    bodies = ((key, write()) for key, write in parts.items() if key not in omit)
    return [(fmt.say(f"pass.label.{key}"), body) for key, body in bodies if body]


def triggers(found: Sequence[Description], fmt: Phrases) -> Markup:
    """The paths of these passes in one table, and those of other options in a folded one."""
    head = fmt.say("pass.path.head_named" if found[1:] else "pass.path.head")

    def table(parts: list[Ranked[OptionPath]]) -> Markup:
        rows = Ranked.chained(
            part.map(partial(_named_row, each, fmt, bool(found[1:])))
            for each, part in zip(found, parts, strict=True)
        )
        return fmt.block(rows, lambda some: fmt.table(head, (row() for row in some)))

    usual, others = table([d.paths for d in found]), table([d.other_paths for d in found])
    if usual and others:
        others = fmt.details(fmt.say("pass.path.others"), others)
    if usual and any(each.paths.items and not each.idle for each in found):
        # Without this, one architecture's branch would read as "only there".
        usual = fmt.paragraphs([fmt.say("pass.path.branches"), usual])
    occasions = fmt.notes(note for each in found if not each.idle for note in each.occasions)
    return fmt.paragraphs([usual, others, occasions])


def _named_row(
    found: Description, fmt: Phrases, named: bool, path: OptionPath
) -> Callable[[], list[Markup]]:
    return lambda: [fmt.name(found.name)] * named + _Writer(found, fmt).path(path)


def refusal_line(refusal: Refusal, found: Description, fmt: Phrases) -> Markup:
    return _Writer(found, fmt).refusal(refusal)


def rule_line(rule: Transform, found: Description, fmt: Phrases) -> Markup:
    return _Writer(found, fmt).rule_line(rule)


def path_line(path: OptionPath, found: Description, fmt: Phrases) -> Markup:
    when, does = _Writer(found, fmt).path(path)
    return fmt.say("report.join.label", label=when, text=does)


class _Writer:
    def __init__(self, found: Description, fmt: Phrases) -> None:
        self.found, self.fmt, self.say = found, fmt, fmt.say

    def function(self, name: str) -> Markup:
        """Without its class, unless that tells more than a name such as `Run` does."""
        short = name.rpartition("::")[2]
        return self.fmt.code(short if len(words(short)) > 1 else name)

    def path(self, path: OptionPath) -> list[Markup]:
        fmt = self.fmt
        when = fmt.join(conditions.settings(path.when, fmt, self.found.arches), "clause")
        if path.depends_on:
            options = fmt.join(map(fmt.option, path.depends_on), "or")
            when = self.say("pass.path.some_values", options=options)
        elif path.default and path.when.options:
            when = self.say("pass.path.default", when=when)
        if path.outcome != "branches":
            does = self.say(f"pass.path.{path.outcome}")
        elif path.calls:
            calls = fmt.some(path.calls, lambda call: self.function(call.function))
            does = self.say("pass.path.calls", calls=calls)
        elif path.writes:
            does = self.say("pass.rule.sets", results=fmt.some(path.writes, fmt.noun))
        else:
            does = self.say("pass.path.other")
        if path.code:
            does = self.say("report.join.label", label=does, text=self.code(path.code))
        key = "default_on" if path.default and self.found.other_paths else "on"
        when = when or self.say(f"pass.path.{key}", arches=fmt.join(self.found.arches))
        return [when, fmt.cited(does, path.source)]

    def code(self, statement: str) -> Markup:
        return conditions.cpp(statement, self.fmt, _LONGEST_CODE)

    def before(self) -> Markup:
        """How far the compile has come, what the pass reads, and what its check insists on."""
        fmt, found = self.fmt, self.found
        coming = (self.milestone("ahead", m) for m in found.ahead if m.name != found.name)
        state = fmt.join(
            [*(self.milestone("reached", m) for m in found.reached), *coming], "clause"
        )
        # "and 2 more" behind the last producer would seem to count producers.
        is_cut = found.before.more and not found.before.rest
        inputs = fmt.some(
            Ranked(found.before.items) if is_cut else found.before, self.input, "clause"
        )
        lines = [
            state and self.say("pass.before.so_far", state=state),
            inputs
            and self.say(f"pass.before.{'reads_more' if is_cut else 'reads'}", inputs=inputs),
            self.check("requires", found.requires),
        ]
        return fmt.bullets(lines)

    def milestone(self, table: str, found: Milestone) -> Markup:
        by = self.fmt.cited(self.fmt.name(found.name), found.source)
        return self.fmt.aside(self.say(f"pass.{table}.{found.key}"), by)

    def input(self, item: Input) -> Markup:
        fmt = self.fmt
        key = "pass.before.opcode" if is_opcode(item.state) else "pass.before.state"
        state = fmt.cited(fmt.noun(item.state), item.read)
        return self.say(key, state=state, producers=fmt.join(map(fmt.pass_access, item.producers)))

    def check(self, key: str, rejected: Ranked[Refusal]) -> Markup:
        is_off = all(not refusal.when.by_default for refusal in rejected.items)
        quotes = self.fmt.some(rejected, self.quote, "clause")
        return quotes and self.say(f"pass.check.{key}{'_off' * is_off}", messages=quotes)

    def after(self) -> Markup:
        fmt, found = self.fmt, self.found
        own = [self.say(f"pass.reached.{m.key}") for m in found.ahead if m.name == found.name]
        lines = [
            *(self.say("pass.after.now", state=state) for state in own),
            *map(self.output, found.after.items),
        ]
        if found.after.rest:
            rest = Ranked((), found.after.more, found.after.rest)
            lines[-1] = fmt.join([lines[-1], fmt.some(rest, self.output, "sentence")], "sentence")
        return fmt.bullets([*lines, self.check("ensures", found.ensures)])

    def output(self, item: Output) -> Markup:
        fmt = self.fmt
        back_end = item.back_end and fmt.cited(self.say("report.def_use.back_end"), item.back_end)
        readers = fmt.join([fmt.pass_accesses(item.readers), back_end], "clause")
        key = "pass.after.opcode" if is_opcode(item.state) else "pass.after.state"
        return self.say(key, state=fmt.noun(item.state), readers=readers)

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
        when = conditions.condition(rule.when, self.fmt, self.found.arches)
        return [self.subject(rule), when, self.outcome(rule), self.where(rule)]

    def rule_line(self, rule: Transform) -> Markup:
        fmt = self.fmt
        said = fmt.join([self.subject(rule), self.outcome(rule)], "arrow")
        said = self.say("pass.rule.where", rule=said, where=self.where(rule))
        when = conditions.condition(rule.when, fmt, self.found.arches)
        if rule.when.more and not rule.when.terms:  # "when see the code" is no sentence
            return self.say("pass.rule.conditional", rule=said, when=when)
        return self.say("pass.rule.line", rule=said, when=when) if when else said

    def where(self, rule: Transform) -> Markup:
        code = self.code(rule.code) if rule.code else self.function(rule.function)
        return self.fmt.join([code, self.comment(rule.comment)], "clause")

    def comment(self, text: str) -> Markup:
        clipped = escape.clip(text, _LONGEST_MESSAGE)
        return self.fmt.quoted(clipped) if text else self.fmt.markup()

    def subject(self, rule: Transform) -> Markup:
        return self.fmt.opcodes(rule.opcodes)

    def outcome(self, rule: Transform) -> Markup:
        fmt = self.fmt
        if rule.action in ("sets", "clears"):
            written = fmt.clipped(zip(rule.results, rule.places, strict=True), _MOST_STATES)
            states = fmt.some(written, lambda each: fmt.cited(fmt.noun(each[0]), each[1]))
            if rule.value:
                how = "sets_none" if re.fullmatch(NO_ID, rule.value) else "sets_to"
                value = fmt.code(member_of(rule.value))
                return self.say(f"pass.rule.{how}", results=states, value=value)
            return self.say(f"pass.rule.{rule.action}", results=states)
        key: str = "replaces" if rule.action == "deletes" and rule.results else rule.action
        key = "chooses" if key == "converts" and rule.results[1:] else key
        key = "deletes_any" if key == "deletes" and not rule.opcodes else key
        return fmt.cited(
            self.say(f"pass.rule.{key}", results=fmt.opcodes(rule.results)), rule.source
        )

    def steps(self, some: Sequence[KeyStep]) -> Markup:
        lines, number = [], 0
        for step in some:
            number += not step.inner
            mark = "    - " if step.inner and number else f"{max(number, 1)}. "
            lines.append(self.fmt.markup(mark) + self.step(step))
        return self.fmt.markup("\n").join(lines)

    def step(self, step: KeyStep) -> Markup:
        fmt = self.fmt
        changes = [
            self.say(f"pass.step.{action}", opcodes=fmt.opcodes(opcodes))
            for action, opcodes in step.rewrites.items()
        ]
        if step.writes:
            writes = self.say("pass.rule.sets", results=fmt.some(step.writes, fmt.noun))
            where = conditions.settings(step.writes_when, fmt, self.found.arches)
            changes.append(fmt.aside(writes, *where))
        call = fmt.cited(self.function(step.function), step.source)
        call = fmt.aside(call, *conditions.settings(step.when, fmt, self.found.arches))
        said = fmt.join([self.comment(step.comment), *changes], "clause")
        return self.say("report.join.label", label=call, text=said) if said else call

    def quote(self, refusal: Refusal) -> Markup:
        text = _PLACEHOLDER.sub("…", refusal.message).strip()
        text = re.sub(r"\.[ …]*$", "", text)  # a backtrace follows the full stop
        said = self.fmt.quoted(escape.clip(text, _LONGEST_MESSAGE))
        logs = refusal.how == "logs" and not refusal.check and self.say("pass.note.logs")
        said = self.fmt.aside(said, self.fmt.code(refusal.code), logs)
        return self.fmt.cited(said, refusal.source)

    def refusal(self, refusal: Refusal) -> Markup:
        when = conditions.condition(refusal.when, self.fmt, self.found.arches)
        quote = self.quote(refusal)
        return self.say("pass.rule.line", rule=quote, when=when) if refusal.when.terms else quote
