"""The answers of `explain` to a log line, an error code, a function or a question, as text."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from markupsafe import Markup

from passflow.knowledge import diagnostics as known
from passflow.knowledge.layout import PASSES
from passflow.knowledge.report import CHECK_SWITCHES
from passflow.model import Condition, Place, Refusal
from passflow.model.code_map import Reached
from passflow.model.diagnostics import VALUE, Advice, LogStatement
from passflow.render import conditions, escape
from passflow.render.phrases import Phrases
from passflow.render.terminal import INDENT, indent, indented
from passflow.report.explain.actions import ActionAnswer, PassAction
from passflow.report.explain.answers import Answer, NextStep
from passflow.report.explain.diagnosis import Diagnosis, Setters
from passflow.report.explain.error_codes import CodeAnswer
from passflow.report.explain.functions import FunctionAnswer
from passflow.report.explain.logs import LogAnswer
from passflow.report.explain.questions import TopicAnswer
from passflow.report.explain.symptoms import SymptomAnswer
from passflow.report.facts import Position, Ranked

_LONGEST_QUOTE = 110
_LONGEST_ADVICE = 220
_LONGEST_TEST = 120


class FailureWriter:
    """`arches` are those that the answer is for."""

    def __init__(self, fmt: Phrases, arches: Sequence[str], declared: bool) -> None:
        self.fmt, self.arches, self.declared = fmt, arches, declared

    def answer(self, answer: Answer) -> Iterator[str]:
        match answer:
            case LogAnswer():
                yield from self.log(answer)
            case CodeAnswer():
                yield from self.code(answer)
            case FunctionAnswer():
                yield from self.function(answer)
            case SymptomAnswer():
                yield from self.symptom(answer)
            case ActionAnswer():
                yield from self.actions(answer)
            case TopicAnswer():
                yield from self.topic(answer)

    def say(self, key: str, **values: object) -> Markup:
        return self.fmt.say(f"failures.{key}", **values)

    def labelled(self, label: object, text: object) -> Markup:
        if not (label and text):
            return self.fmt.text(label or text or "")
        return self.fmt.say("report.join.label", label=label, text=text)

    def row(self, label: str, text: object, **values: object) -> Markup:
        if not text:
            return self.fmt.markup()
        return self.labelled(self.say(f"label.{label}", **values), text)

    def more(self, ranked: Ranked[Any]) -> Markup:
        return self.fmt.say("explain.top.more", n=ranked.more) if ranked.more else self.fmt.markup()

    def clip(self, text: str, columns: int) -> str:
        return text if self.fmt.everything else escape.clip(text, columns)

    def quote(self, text: str) -> Markup:
        said = re.sub(known.VALUE, "…", text)
        return self.fmt.say("report.join.quote", text=self.clip(said, _LONGEST_QUOTE))

    def statement(self, found: LogStatement) -> Markup:
        """Its words, or for want of any what it asserts."""
        if found.text.replace(VALUE, "").strip(" .,:"):
            return self.quote(found.text)
        if found.level == "assertion" and found.tests:
            return self.say("log.asserts", code=self.clip(found.tests[0].code, _LONGEST_TEST))
        return self.say("log.named" if found.level == "text" else "log.wordless")

    def refusals(self, ranked: Ranked[Refusal]) -> list[Markup]:
        return [self.fmt.cited(self.quote(each.message), each.source) for each in ranked.items]

    def steps(self, steps: Sequence[NextStep]) -> Iterator[str]:
        if steps:
            yield self.say("label.next")
            width = max(len(each.command) for each in steps)
            for each in steps:
                yield f"{INDENT}{escape.line(each.command):{width}}  # {self.fmt.text(each.why)}"

    def positions(self, positions: Sequence[Position]) -> Markup:
        everywhere = len(positions) == 1 and len(positions[0].arches) == len(self.arches) > 1
        return self.fmt.join((self.fmt.position(p, everywhere) for p in positions), "clause")

    def settings(self, when: Condition) -> list[Markup]:
        """Options that the defaults satisfy are no news."""
        if when.by_default:
            when = Condition(True, when.off_on, when.never_on, (), when.enabled_by, ())
        return conditions.settings(when, self.fmt, self.arches)

    def runner(self, reached: Reached) -> Markup:
        fmt, when = self.fmt, reached.when
        settings = fmt.join(self.settings(when), "clause")
        if when.by_default:
            return fmt.aside(reached.name, reached.in_check and self.say("log.check"), settings)
        keys = (test.option.rpartition(".")[2] for test in (*when.options, *when.enabled_by))
        switches = [key for key in dict.fromkeys(keys) if key in CHECK_SWITCHES.values()]
        if reached.in_check and switches:
            return fmt.aside(
                reached.name, self.say("log.check_off", switch=fmt.join(switches, "or"))
            )
        return fmt.aside(reached.name, self.say("log.off", settings=settings))

    def runners(self, found: Diagnosis) -> Markup:
        if found.passes.more:
            return self.say("log.many", n=found.passes.total)
        return self.fmt.some(found.passes, self.runner)

    def tests(self, statement: LogStatement) -> Markup:
        """As they are written."""
        clipped = ((self.clip(test.code, _LONGEST_TEST), test.holds) for test in statement.tests)
        return self.fmt.join((code if holds else f"!({code})" for code, holds in clipped), "clause")

    def setters(self, found: Setters) -> Markup:
        fmt = self.fmt
        front_end = found.front_end and fmt.cited(self.say("log.front_end"), found.front_end)
        writers = fmt.join([front_end, fmt.pass_accesses(found.writers)])
        key = "log.made_by" if "Opcode::" in found.state else "log.set_by"
        state = fmt.noun(found.state)
        state = self.say("log.alike", state=state, n=found.alike) if found.alike else state
        return self.say(key, state=state, passes=writers, name=found.before)

    def log(self, answer: LogAnswer) -> Iterator[str]:
        fmt, found, code = self.fmt, answer.found, answer.code
        statement = found.statement
        yield self.say(f"level.{statement.level}", text=self.statement(statement))
        which = "first" if statement.level in ("error", "assertion") else "last"
        where = self.say("log.in", place=str(statement.source), function=found.function)
        passes = self.runners(found) or (answer.named and self.say("log.says", name=answer.named))
        rows = [
            answer.lines > 1 and self.say(f"log.{which}", n=answer.lines),
            answer.fit == "similar" and self.say("log.similar"),
            answer.logged_at and self.say("log.moved", place=str(answer.logged_at)),
            self.row("pass", passes or (found.function and self.say("log.no_pass"))),
            found.passes
            and not statement.source.file.startswith(PASSES)
            and self.say("log.outside"),
            self.row("folder", self.positions(answer.positions)),
            self.row("place", where if found.function else str(statement.source)),
            self.row("condition", self.tests(statement)),
            self.row(
                "situation", fmt.join((conditions.term(t, fmt) for t in found.terms), "clause")
            ),
            found.passes_on and self.say("log.passes_on", function=found.passes_on),
            *(self.row(f"set_{each.basis}", self.setters(each)) for each in found.setters),
        ]
        if code:
            rows.append(self.row("code", f"{code.code} {code.name}"))
            rows += self.advice(code.advice, brief=True) if code.advice else []
        yield from indented(rows)
        if answer.refusals:
            yield self.say("log.only_failed", name=answer.named)
            yield from indented(self.refusals(answer.refusals))
        if answer.others:
            yield self.say("log.others")
            said = (fmt.cited(self.statement(each), each.source) for each in answer.others.items)
            yield from indented([*said, self.more(answer.others)])
        yield from self.steps(answer.next)

    def advice(self, advice: Advice, brief: bool = False) -> list[Markup]:
        """Quoted in the language that the tree has it in."""
        said = self.clip(advice.description or " ".join(advice.remedies), _LONGEST_ADVICE)
        lists = {"causes": advice.causes, "remedies": advice.remedies if advice.description else ()}
        joined = {k: " / ".join(e.rstrip("。.") for e in each) for k, each in lists.items()}
        rest = (self.row(k, self.clip(text, _LONGEST_ADVICE)) for k, text in joined.items())
        first = self.row("advice", said or self.say("code.see"), place=str(advice.source))
        return [first, *(() if brief else rest)]

    def code(self, answer: CodeAnswer) -> Iterator[str]:
        fmt, code, raised = self.fmt, answer.code, answer.raised
        yield fmt.cited(self.say("code.title", code=code.code, name=code.name), code.source)
        yield from indented(
            [
                code.printed != code.code and self.say("code.decimal", printed=code.printed),
                self.row("aliases", fmt.join(answer.aliases)),
                *(self.advice(code.advice) if code.advice else [self.say("code.no_advice")]),
            ]
        )
        if not raised.items:
            key = "code.default" if raised else "code.unraised"
            yield self.say(
                key, n=raised.total, macros=fmt.names(sorted(code.default_of, key=len), most=2)
            )
        else:
            tally = fmt.some(answer.by_pass, lambda each: f"{each[0]} {each[1]}")
            key = "code.raised_by" if raised.more else "code.raised"
            yield self.say(key, n=raised.total, tally=tally)
        for found in raised.items:
            said = fmt.cited(self.statement(found.statement), found.statement.source)
            who = self.runners(found) or found.function
            yield indent(self.labelled(who, said))
            is_said = found.statement.level == "assertion" and not found.statement.text
            when = "" if is_said else self.tests(found.statement)
            setters = [self.setters(each) for each in found.setters if each.basis == "test"]
            why = fmt.join([when and self.say("code.when", tests=when), *setters[:1]], "clause")
            yield from indented(indented([why]))
        yield from self.steps(answer.next)

    def function(self, answer: FunctionAnswer) -> Iterator[str]:
        fmt, routine = self.fmt, answer.routine
        yield self.say("function.title", name=routine.name, place=str(routine.source))
        callers = fmt.some(answer.callers, lambda call: fmt.place(call.source))
        first = answer.passes.items[0].name if answer.passes else ""
        yield from indented(
            [
                answer.comment and self.quote(answer.comment),
                self.row("overloads", fmt.join(answer.overloads)),
                self.row("run_by", fmt.some(answer.passes, self.runner) or self.say("log.no_pass")),
                self.row("called", callers, name=first),
                self.row("does", fmt.some(answer.makes, self.made, "clause")),
            ]
        )
        if answer.errors:
            yield self.say("function.errors")
            said = (fmt.cited(self.statement(each), each.source) for each in answer.errors.items)
            yield from indented([*said, self.more(answer.errors)])
        yield from self.steps(answer.next)

    def made(self, done: tuple[str, str, Place]) -> Markup:
        action, subject, place = done
        return self.fmt.cited(self.say(f"does.{action}", what=self.fmt.noun(subject)), place)

    def symptom(self, answer: SymptomAnswer) -> Iterator[str]:
        fmt = self.fmt
        if not answer.suspects:
            yield self.say(f"general.{answer.symptom}")
        elif answer.stretches:
            yield self.say(f"symptom.{answer.side or 'in'}")
        for each in answer.stretches:
            everywhere = len(each.arches) == len(self.arches) > 1
            on = self.say("symptom.everywhere") if everywhere else fmt.join(each.arches)
            yield indent(self.labelled(on, fmt.join(each.folders, "arrow")))
        if answer.side and answer.stretches:
            yield indent(self.say("symptom.which"))
        if any(each.leaves_strategy for each in answer.stretches):
            yield indent(self.say("symptom.between"))
        for found in answer.suspects.items:
            yield fmt.cited(found.name, found.source)
            rows: list[str] = [self.row("needs", self.setters(each)) for each in found.needs]
            if not found.positions:
                rows.insert(0, self.say("symptom.unscheduled"))
            if answer.symptom == "hangs" and not self.declared:
                loops = fmt.some(found.loops, fmt.place) or self.say("symptom.no_loops")
                rows.append(self.row("loops", loops))
            if found.refusals.items:
                rows.append(self.say("symptom.refuses"))
                rows += indented(self.refusals(found.refusals))
            yield from indented(rows)
        yield from filter(None, [self.more(answer.suspects)])
        yield from self.steps(answer.next)

    def actions(self, answer: ActionAnswer) -> Iterator[str]:
        fmt, state = self.fmt, answer.state
        kind = "opcode" if state.kind == "opcode" else "state"
        name = fmt.noun(state.name)
        yield self.say(f"{kind}.{answer.action}", name=name)
        rows = [*map(self.action_line, answer.actions.items), self.more(answer.actions)]
        if answer.action == "creates" and state.front_end:
            rows.insert(0, fmt.cited(self.say("log.front_end"), state.front_end))
        if answer.action == "reads" and state.back_end:
            rows.append(fmt.cited(self.say("area.back_end"), state.back_end))
        yield from indented(rows if answer.actions else [*rows, self.say("action.none")])
        if answer.dead_code:
            names = fmt.some(answer.dead_code, lambda each: each[0])
            passes = fmt.cited(names, *(place for _, place in answer.dead_code.items))
            yield self.say("action.dead_code", passes=passes)
        yield from self.steps(answer.next)

    def action_line(self, done: PassAction) -> Markup:
        fmt = self.fmt
        is_open = done.action.startswith("converts") and not done.others
        action = f"{done.action}_any" if is_open else done.action
        others = conditions.alternatives(done.others, fmt)
        said = self.say(f"action.{action}", name=done.name, others=others)
        more = done.more and self.say("action.more", n=done.more)
        said = fmt.aside(said, fmt.place(done.source), more)
        terms = (conditions.term(term, fmt) for term in done.when.terms)
        when = fmt.join([*self.settings(done.when), *terms], "clause")
        return self.labelled(said, when)

    def topic(self, answer: TopicAnswer) -> Iterator[str]:
        fmt = self.fmt
        yield self.say("topic.title")
        for each in answer.passes.items:
            purpose = each.purpose and fmt.purpose(each.purpose, _LONGEST_ADVICE, legend=False)
            yield indent(self.labelled(each.name, purpose))
            yield indent(indent(fmt.cited(each.why, each.source)))
        yield from indented([self.more(answer.passes)])
        yield from self.steps(answer.next)
