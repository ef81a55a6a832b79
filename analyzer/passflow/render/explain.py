"""The answers of `explain` as terminal text."""

from collections.abc import Iterable, Iterator, Sequence

from markupsafe import Markup

from passflow.graph.edges import Edge
from passflow.model import Access, Lang, State
from passflow.render import escape
from passflow.render.phrases import Phrases
from passflow.report.answers import (
    Answer,
    AroundAnswer,
    FileAnswer,
    FolderAnswer,
    OptionAnswer,
    PairAnswer,
    PassAnswer,
    StateAnswer,
)
from passflow.report.facts import Handover, Link, Ranked, Touch

Lines = Iterator[str]

_INDENT = "  "
_WIDTH = 100


def render_answers(
    answers: Sequence[Answer], lang: Lang, *, sample: bool, declared: bool, everything: bool
) -> str:
    """With `everything`, each call of a chain gets a line and a place of its own."""
    pen = Phrases(lang, answers, plain=True, everything=everything, books=("report", "explain"))
    writer = _Writer(pen, declared)
    blocks: list[Iterable[str]] = [[pen.t("top.sample")]] if sample else []
    blocks += [list(writer.answer(answer)) for answer in answers]
    if declared:
        blocks.append([pen.t("top.declared")])
    if folders := pen.folders():
        rows = (f"{folder}: {', '.join(names)}" for folder, names in folders.items())
        blocks.append([pen.t("top.files"), *(_INDENT + escape.line(row) for row in rows)])
    return "\n\n".join("\n".join(block) for block in blocks)


def _indented(lines: Iterable[str]) -> Lines:
    return (f"{_INDENT}{line}" for line in lines if line)


class _Writer:
    def __init__(self, pen: Phrases, declared: bool) -> None:
        self.pen, self.t = pen, pen.t
        self.declared, self.everything = declared, pen.everything

    def answer(self, answer: Answer) -> Lines:
        match answer:
            case PassAnswer():
                yield from self.about_pass(answer)
            case FolderAnswer():
                yield from self.folder(answer)
            case OptionAnswer():
                yield from self.option(answer)
            case StateAnswer():
                yield from self.state(answer)
            case AroundAnswer():
                yield from self.around(answer)
            case FileAnswer():
                yield from self.file(answer)
            case PairAnswer():
                yield from self.pair(answer)

    def section(self, key: str, lines: Iterable[str], more: int = 0, none: str = "") -> Lines:
        """A heading and its lines. With no lines it says `none`, or is left out."""
        body = [line for line in lines if line]
        body += [self.t("top.more", n=more)] if more else []
        if body or none:
            yield from ("", self.t(f"head.{key}"), *_indented(body or [self.t(f"no.{none}")]))

    def chain(self, access: Access) -> Lines:
        """The calls from the pass's entry point to an access."""
        if self.everything:
            calls = (self.pen.cited(call.function, call.source) for call in access.chain)
            yield from _indented(f"> {call}" for call in calls)
            return
        row = ""
        for call in access.chain:
            if row and len(row) + len(call.function) > _WIDTH - 10:
                yield _INDENT + row.rstrip()
                row = ""
            row += f"> {escape.line(call.function)} "
        yield from _indented([row.rstrip()])

    def access(self, name: str, access: Access, *notes: object) -> Lines:
        pen = self.pen
        yield pen.aside(
            self.t("access.line", name=name, verb=pen.verb(access)),
            pen.place(access.source),
            access.sites > 1 and self.t("access.sites", n=access.sites),
            access.guarded and self.t("access.guarded"),
            access.in_check and self.t("access.in_check"),
            access.incidental and self.t("access.incidental"),
            *notes,
        )
        yield from self.chain(access)

    def touches(
        self, key: str, ranked: Ranked[Touch], none: str = "", main: str | None = None
    ) -> Lines:
        lines = (
            line
            for touch in ranked.items
            for line in self.access(
                touch.name, touch.access, touch.name == main and self.t("access.main")
            )
        )
        return self.section(key, lines, ranked.more, none)

    def about_pass(self, answer: PassAnswer) -> Lines:
        pen, found = self.pen, answer.profile
        yield pen.cited(
            self.t("about.pass", name=found.name, stage=pen.stage(found.stage)), found.source
        )
        yield from _indented(pen.purpose(p, legend=False) for p in pen.worth_reading(found))
        yield from self.section("runs", pen.runs(found))
        yield from self.section("broken", map(pen.finding, answer.violations))
        yield from self.section("rules", pen.relations(found))
        if self.declared or not found.entry_point:
            return
        options = (
            line
            for each in found.options.items
            for line in (
                pen.join(
                    [
                        pen.cited(pen.default(each.option), each.option.source),
                        pen.python(each.option),
                    ],
                    "clause",
                ),
                *_indented([pen.description(each.option)]),
            )
        )
        yield from self.section("options", options, found.options.more, "options")
        inputs = self.handovers(found.inputs.items, taken=True)
        yield from self.section("inputs", inputs, found.inputs.more, "inputs")
        outputs = [
            found.deletes and pen.cited(self.t("pass.deletes"), found.deletes.source),
            found.rewrites and self.t("pass.rewrites", states=pen.accessed(found.rewrites)),
        ]
        given = (
            *map(str, filter(None, outputs)),
            *self.handovers(found.outputs.items, taken=False),
        )
        yield from self.section("outputs", given, found.outputs.more, "outputs")
        yield from self.section("looks_for", [pen.accessed(found.looks_for)])
        for key, links in (("after", found.after), ("before", found.before)):
            yield from self.section(key, map(self.link, links.items), links.more)
        yield from self.section("embedded", map(pen.embedding, found.embedded))
        entry, *calls = pen.steps(found)
        yield from self.section("steps", [entry, *_indented(calls)])
        yield from self.section("checks", map(pen.check, found.checks))
        yield from self.section("files", [pen.files(answer.files)])
        gaps = found.unresolved
        count = self.t("about.calls" if gaps else "about.resolved", n=gaps.total, calls=found.calls)
        yield from self.section("unresolved", [count, *map(pen.unresolved, gaps.items)], gaps.more)

    def handovers(self, items: Iterable[Handover], taken: bool) -> Lines:
        pen = self.pen
        for item in items:
            yield pen.taken(item) if taken else pen.given(item)
            yield from self.chain((item.consumers[0] if taken else item.producer).access)
            if self.everything and not taken and item.consumers:
                yield from _indented(
                    [self.t("life.used_by", passes=pen.touches(Ranked(item.consumers)))]
                )

    def link(self, link: Link) -> Markup:
        return self.pen.link(link) + ("" if link.declared else self.t("about.undeclared"))

    def folder(self, answer: FolderAnswer) -> Lines:
        pen = self.pen
        yield self.t("about.folder", index=f"{answer.index:02d}")
        for each in answer.occupants:
            where = each.position
            said = self.t("join.label", label=where.strategy, text=pen.position(where))
            yield from _indented([pen.cited(said, where.source)])
        if not answer.occupants:
            yield from _indented([self.t("no.occupants")])
        if answer.named and all(each.name != answer.named for each in answer.occupants):
            yield from _indented([self.t("about.other_index", name=answer.named)])

    def option(self, answer: OptionAnswer) -> Lines:
        pen, option, readers = self.pen, answer.steering.option, answer.steering.readers
        yield pen.cited(self.t("about.option", setting=pen.default(option)), option.source)
        described = option.description and pen.cited(option.description, option.description_source)
        member = option.member and self.t("about.member", member=option.member)
        said = [described or self.t("option.undescribed"), pen.python(option)]
        yield from _indented([*said, member and pen.cited(member, option.member_source)])
        if answer.asked:
            reads = any(touch.name == answer.asked for touch in readers)
            yield from ("", self.t("about.reads" if reads else "about.ignores", name=answer.asked))
        first = sorted(readers, key=lambda touch: touch.name != answer.asked)
        yield from self.touches("steered", Ranked(tuple(first)), "steered")

    def heading(self, state: State) -> Lines:
        pen = self.pen
        yield pen.cited(self.t(f"about.{state.kind}_state", name=state.name), state.source)
        yield from _indented(
            [
                state.key and self.t("about.key", key=state.key),
                state.initial and self.t("life.value", value=state.initial),
                pen.cited(self.t("life.front_end"), state.front_end) if state.front_end else "",
            ]
        )

    def state(self, answer: StateAnswer) -> Lines:
        opcode = answer.state.kind == "opcode"
        writers, readers = ("creators", "matchers") if opcode else ("writers", "readers")
        yield from self.heading(answer.state)
        yield from _indented(self.t("about.filled", key=key) for key in answer.options)
        yield from self.touches(writers, answer.writers, writers, answer.main)
        yield from self.touches(readers, answer.readers, "readers")
        yield from self.touches("copiers", answer.copiers)
        yield from self.touches("indirect", answer.indirect)

    def around(self, answer: AroundAnswer) -> Lines:
        yield from self.heading(answer.state)
        yield from ("", self.t("about.around", name=answer.name))
        if answer.scheduled:
            before = answer.written_before
            yield from self.touches("written_before", before, "written_before", answer.main)
        own = (line for access in answer.own for line in self.access(answer.name, access))
        yield from self.section("own", own, none="own")
        if not answer.scheduled:
            yield from ("", self.t("no.order", name=answer.name))
            return
        yield from self.touches("read_after", answer.read_after, "readers")
        yield from self.touches("written_after", answer.written_after, main=answer.main)

    def file(self, answer: FileAnswer) -> Lines:
        pen = self.pen
        yield pen.text(answer.file)
        if answer.declares:
            yield from _indented([self.t("about.declares", n=len(answer.declares))])
        rows = (
            pen.aside(
                runner.name,
                runner.own and self.t("about.own_file"),
                runner.functions and self.t("about.functions", n=runner.functions),
                pen.place(runner.source),
            )
            for runner in answer.runners.items
        )
        yield from self.section("runners", rows, answer.runners.more, "runners")
        if not answer.complete and not self.declared:
            yield from _indented([self.t("about.partial")])

    def pair(self, answer: PairAnswer) -> Lines:
        pen = self.pen
        names = {"first": answer.first.name, "second": answer.second.name}
        order = "apart" if not answer.together else "swapped" if answer.swapped else "ordered"
        inferred = answer.flows or answer.relay
        verdict = (
            ("both" if inferred else "declared")
            if answer.path
            else ("inferred" if inferred else "nothing")
        )
        if answer.hazard and not answer.path:
            verdict = "hazard"
        if self.declared:
            verdict = "declared_only" if answer.path else "no_rule"
        if answer.contrary and not answer.path:
            verdict = "contrary"
        yield pen.join([self.t(f"pair.{order}", **names), self.t(f"pair.{verdict}")], "sentence")
        for found in (answer.first, answer.second):
            yield from _indented(
                self.t("join.label", label=found.name, text=w) for w in pen.runs(found)
            )
        yield from self.section("path", map(self.edge, answer.path), none="path")
        yield from self.section("contrary", map(self.edge, answer.contrary))
        if self.declared:
            return
        yield from self.section("hazard", [pen.hazard(answer.hazard)] if answer.hazard else [])
        flows = []
        for flow in answer.flows.items:
            flows.append(
                str(self.t("pair.needs" if flow.needed else "pair.uses", state=flow.state))
            )
            flows += _indented(self.access(flow.producer, flow.write))
            flows += _indented(self.access(flow.consumer, flow.read))
        yield from self.section("flows", flows, answer.flows.more, "flows")
        yield from self.section("relay", map(pen.link, answer.relay))
        yield from self.section("embedded", map(pen.embedding, answer.embedded))
        if gaps := answer.first.unresolved.total + answer.second.unresolved.total:
            yield from ("", self.t("pair.unresolved", n=gaps))
        if answer.together:
            yield from ("", self.t("pair.try", **names))

    def edge(self, edge: Edge) -> Markup:
        said = self.t(f"pair.{edge.kind}", before=edge.before, after=edge.after, owner=edge.owner)
        return self.pen.cited(said, edge.source)
