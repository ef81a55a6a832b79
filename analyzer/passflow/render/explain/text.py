"""The answers of `explain` for names of the model, and the frame around all answers."""

from collections.abc import Iterable, Iterator, Sequence

from markupsafe import Markup

from passflow.graph.edges import DeclaredDependency
from passflow.knowledge.flow import ENTRY_POINT
from passflow.model import Access, Lang, Option, State
from passflow.render import escape
from passflow.render.description import description_parts
from passflow.render.explain.failures import FailureWriter
from passflow.render.explain.opcode_gaps import like_lines
from passflow.render.phrases import Phrases
from passflow.render.terminal import INDENT, indented
from passflow.report.explain.actions import ActionAnswer
from passflow.report.explain.answers import Answer
from passflow.report.explain.by_name import FileAnswer, FolderAnswer, OptionAnswer, PassAnswer
from passflow.report.explain.error_codes import CodeAnswer
from passflow.report.explain.functions import FunctionAnswer
from passflow.report.explain.logs import LogAnswer
from passflow.report.explain.opcodes import LikeAnswer
from passflow.report.explain.pairs import PairAnswer
from passflow.report.explain.questions import TopicAnswer
from passflow.report.explain.short import ShortAnswer
from passflow.report.explain.states import PassStateAnswer, StateAnswer
from passflow.report.explain.symptoms import SymptomAnswer
from passflow.report.facts import PassAccess, PassDependency, Ranked
from passflow.report.view import PipelineView

_SHORT = (
    ActionAnswer,
    CodeAnswer,
    FunctionAnswer,
    LogAnswer,
    ShortAnswer,
    SymptomAnswer,
    TopicAnswer,
)
"""These fit a screen, so no list of the cited files follows."""
_WIDTH = 100


def render_answers(
    answers: Sequence[Answer], view: PipelineView, lang: Lang, *, sample: bool
) -> str:
    """With `view.everything`, each call of a chain gets a line and a place of its own."""
    fmt = Phrases(lang, answers, plain=True, everything=view.everything)
    declared = view.model.declared_only
    writer = _Writer(fmt, FailureWriter(fmt, view.arches, declared))
    blocks: list[Iterable[str]] = [[fmt.say("explain.top.sample")]] if sample else []
    blocks += [list(writer.answer(answer)) for answer in answers]
    if declared:
        blocks.append([fmt.say("explain.top.declared")])
    is_short = all(isinstance(answer, _SHORT) for answer in answers) and not view.everything
    if not is_short and (folders := fmt.folders()):
        rows = (f"{folder}: {', '.join(names)}" for folder, names in folders.items())
        blocks.append([fmt.say("explain.top.files"), *indented(map(escape.line, rows))])
    return "\n\n".join("\n".join(block) for block in blocks)


class _Writer:
    def __init__(self, fmt: Phrases, failures: FailureWriter, is_short: bool = False) -> None:
        self.is_short = is_short
        self.fmt, self.say, self.failures = fmt, fmt.say, failures
        self.declared, self.everything = failures.declared, fmt.everything

    def answer(self, answer: Answer) -> Iterator[str]:
        match answer:
            case PassAnswer():
                yield from self.about_pass(answer)
            case FolderAnswer():
                yield from self.folder(answer)
            case OptionAnswer():
                yield from self.option(answer)
            case StateAnswer():
                yield from self.state(answer)
            case PassStateAnswer():
                yield from self.around(answer)
            case FileAnswer():
                yield from self.file(answer)
            case PairAnswer():
                yield from self.pair(answer)
            case LikeAnswer():
                yield from like_lines(answer, self.fmt)
            case ShortAnswer():
                yield from self.short(answer)
            case _:
                yield from self.failures.answer(answer)

    def short(self, answer: ShortAnswer) -> Iterator[str]:
        """Without blank lines and chains of calls; of a pass, only its description."""
        inner = _Writer(self.fmt, self.failures, is_short=not self.everything)
        yield from filter(str.strip, inner.answer(answer.answer))
        yield from self.failures.steps(answer.next)

    def section(
        self, key: str, lines: Iterable[str], more: int = 0, none: str = ""
    ) -> Iterator[str]:
        """A heading and its lines. With no lines it says `none`, or is left out."""
        body = [line for line in lines if line]
        body += [self.say("explain.top.more", n=more)] if more else []
        if body or none:
            yield from (
                "",
                self.say(f"explain.head.{key}"),
                *indented(body or [self.say(f"explain.no.{none}")]),
            )

    def chain(self, access: Access) -> Iterator[str]:
        """The calls from the pass's entry point to an access."""
        if self.is_short:
            return
        if self.everything:
            calls = (self.fmt.cited(call.function, call.source) for call in access.chain)
            yield from indented(f"> {call}" for call in calls)
            return
        row = ""
        for call in access.chain:
            if row and len(row) + len(call.function) > _WIDTH - 10:
                yield INDENT + row.rstrip()
                row = ""
            row += f"> {escape.line(call.function)} "
        yield from indented([row.rstrip()])

    def access(self, name: str, access: Access, *notes: object) -> Iterator[str]:
        fmt = self.fmt
        yield fmt.aside(
            self.say("explain.access.line", name=name, verb=fmt.verb(access)),
            fmt.place(access.source),
            access.sites > 1 and self.say("explain.access.sites", n=access.sites),
            access.guarded and self.say("explain.access.guarded"),
            access.in_check and self.say("explain.access.in_check"),
            access.incidental and self.say("explain.access.incidental"),
            *notes,
        )
        yield from self.chain(access)

    def accesses(
        self, key: str, ranked: Ranked[PassAccess], none: str = "", main: str | None = None
    ) -> Iterator[str]:
        lines = (
            line
            for each in ranked.items
            for line in self.access(
                each.name, each.access, each.name == main and self.say("explain.access.main")
            )
        )
        return self.section(key, lines, ranked.more, none)

    def about_pass(self, answer: PassAnswer) -> Iterator[str]:
        fmt, found = self.fmt, answer.profile
        yield fmt.cited(
            self.say("explain.about.pass", name=found.name, stage=fmt.stage(found.stage)),
            found.source,
        )
        yield from indented(fmt.purpose(p, legend=False) for p in fmt.worth_reading(found))
        yield from self.section("runs", fmt.runs(found))
        yield from self.section("broken", map(fmt.finding, answer.violations))
        if answer.description:
            for label, body in description_parts(answer.description, fmt):
                heading = self.say("explain.head.inferred", label=label)
                yield from ("", heading, *indented(body.split("\n")))
            if self.is_short:
                return
        yield from self.section("rules", fmt.relations(found))
        if self.declared or not found.entry_point:
            return
        options = (line for each in found.options.items for line in self.setting(each.option))
        yield from self.section("options", options, found.options.more, "options")
        yield from self.section("looks_for", [fmt.accessed(found.looks_for)])
        for key, links in (("after", found.after), ("before", found.before)):
            yield from self.section(key, map(self.dependency, links.items), links.more)
        yield from self.section("embedded", map(fmt.embedding, found.embedded))
        yield from self.section("checks", map(fmt.check, found.checks))
        entry = fmt.cited(ENTRY_POINT, found.entry_point)
        yield from self.section("files", [entry, fmt.files(answer.files)])
        gaps = found.unresolved
        key = "explain.about.calls" if gaps else "explain.about.resolved"
        count = self.say(key, n=gaps.total, calls=found.calls)
        yield from self.section("unresolved", [count, *map(fmt.unresolved, gaps.items)], gaps.more)

    def setting(self, option: Option) -> Iterator[str]:
        fmt = self.fmt
        yield fmt.join(
            [fmt.cited(fmt.default(option), option.source), fmt.python(option)], "clause"
        )
        yield from indented([fmt.description(option)])

    def dependency(self, link: PassDependency) -> Markup:
        return self.fmt.dependency(link) + (
            "" if link.declared else self.say("explain.about.undeclared")
        )

    def folder(self, answer: FolderAnswer) -> Iterator[str]:
        fmt = self.fmt
        yield self.say("explain.about.folder", index=f"{answer.index:02d}")
        for each in answer.occupants:
            where = each.position
            said = self.say("report.join.label", label=where.strategy, text=fmt.position(where))
            yield from indented([fmt.cited(said, where.source)])
        if not answer.occupants:
            yield from indented([self.say("explain.no.occupants")])
        if answer.named and all(each.name != answer.named for each in answer.occupants):
            yield from indented([self.say("explain.about.other_index", name=answer.named)])

    def option(self, answer: OptionAnswer) -> Iterator[str]:
        fmt, option, readers = self.fmt, answer.steering.option, answer.steering.readers
        yield fmt.cited(
            self.say("explain.about.option", setting=fmt.default(option)), option.source
        )
        described = option.description and fmt.cited(option.description, option.description_source)
        member = option.member and self.say("explain.about.member", member=option.member)
        said = [described or self.say("report.option.undescribed"), fmt.python(option)]
        yield from indented([*said, member and fmt.cited(member, option.member_source)])
        if answer.asked:
            key = "explain.about.reads" if answer.reads else "explain.about.ignores"
            yield from ("", self.say(key, name=answer.asked))
        yield from self.accesses("steered", Ranked(readers, answer.more), "steered")

    def heading(self, state: State) -> Iterator[str]:
        fmt = self.fmt
        yield fmt.cited(
            self.say(f"explain.about.{state.kind}_state", name=state.name), state.source
        )
        yield from indented(
            [
                state.key and self.say("explain.about.key", key=state.key),
                state.initial and self.say("report.def_use.value", value=state.initial),
                fmt.cited(self.say("report.def_use.front_end"), state.front_end)
                if state.front_end
                else "",
            ]
        )

    def state(self, answer: StateAnswer) -> Iterator[str]:
        opcode = answer.state.kind == "opcode"
        writers, readers = ("creators", "matchers") if opcode else ("writers", "readers")
        yield from self.heading(answer.state)
        yield from indented(self.say("explain.about.filled", key=key) for key in answer.options)
        yield from self.accesses(writers, answer.writers, writers, answer.main)
        yield from self.accesses(readers, answer.readers, "readers")
        yield from self.accesses("copiers", answer.copiers)
        yield from self.accesses("indirect", answer.indirect)
        if answer.like and answer.like.gaps:
            yield from ("", *like_lines(answer.like, self.fmt, brief=not self.everything))

    def around(self, answer: PassStateAnswer) -> Iterator[str]:
        yield from self.heading(answer.state)
        yield from ("", self.say("explain.about.around", name=answer.name))
        if answer.scheduled:
            before = answer.written_before
            yield from self.accesses("written_before", before, "written_before", answer.main)
        own = (line for access in answer.own for line in self.access(answer.name, access))
        yield from self.section("own", own, none="own")
        if not answer.scheduled:
            yield from ("", self.say("explain.no.order", name=answer.name))
            return
        yield from self.accesses("read_after", answer.read_after, "readers")
        yield from self.accesses("written_after", answer.written_after, main=answer.main)

    def file(self, answer: FileAnswer) -> Iterator[str]:
        fmt = self.fmt
        yield fmt.text(answer.file)
        if answer.declares:
            yield from indented([self.say("explain.about.declares", n=len(answer.declares))])
        rows = (
            fmt.aside(
                runner.name,
                runner.own and self.say("explain.about.own_file"),
                runner.functions and self.say("explain.about.functions", n=runner.functions),
                fmt.place(runner.source),
            )
            for runner in answer.runners.items
        )
        yield from self.section("runners", rows, answer.runners.more, "runners")
        if not answer.complete and not self.declared:
            yield from indented([self.say("explain.about.partial")])

    def flows(self, answer: PairAnswer) -> Iterator[str]:
        """States of which the same is said share an entry."""
        entries: dict[tuple[str, ...], list[str]] = {}
        for flow in answer.flows.items:
            said = (*self.access(flow.producer, flow.write), *self.access(flow.consumer, flow.read))
            entries.setdefault(("needs" if flow.needed else "uses", *said), []).append(flow.state)
        for (strength, *lines), states in entries.items():
            yield self.say(f"explain.pair.{strength}", state=self.fmt.join(states))
            yield from indented(lines)

    def pair(self, answer: PairAnswer) -> Iterator[str]:
        fmt = self.fmt
        names = {"first": answer.first.name, "second": answer.second.name}
        order = "apart" if not answer.together else "swapped" if answer.swapped else "ordered"
        keys = (order, answer.verdict)
        yield fmt.join((self.say(f"explain.pair.{key}", **names) for key in keys), "sentence")
        for found in (answer.first, answer.second):
            yield from indented(
                self.say("report.join.label", label=found.name, text=w) for w in fmt.runs(found)
            )
        yield from self.section("path", map(self.edge, answer.path), none="path")
        yield from self.section("contrary", map(self.edge, answer.contrary))
        if self.declared:
            return
        yield from self.section("hazard", [fmt.hazard(answer.hazard)] if answer.hazard else [])
        yield from self.section("flows", self.flows(answer), answer.flows.more, "flows")
        yield from self.section("relay", map(fmt.dependency, answer.relay))
        yield from self.section("embedded", map(fmt.embedding, answer.embedded))
        if gaps := answer.first.unresolved.total + answer.second.unresolved.total:
            yield from ("", self.say("explain.pair.unresolved", n=gaps))
        if answer.together:
            yield from ("", self.say("explain.pair.try", **names))

    def edge(self, edge: DeclaredDependency) -> Markup:
        said = self.say(
            f"explain.pair.{edge.kind}", before=edge.before, after=edge.after, owner=edge.owner
        )
        return self.fmt.cited(said, edge.source)
