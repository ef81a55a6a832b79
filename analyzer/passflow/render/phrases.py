"""The parts of a report, each as one phrase. Reports, the site and `explain` share them."""

import re
from collections.abc import Collection, Iterable, Sequence

from markupsafe import Markup

from passflow.graph.anti_dependencies import AntiDependency
from passflow.model import Access, Finding, Option, Place, Purpose, Text, Unresolved
from passflow.model.words import HAN, sentences
from passflow.reference.results import FIGURE_NAMES, WORDS, Change, Experiment, PassEffect
from passflow.render import escape
from passflow.render.formatter import Formatter
from passflow.report import purposes
from passflow.report.facts import (
    Check,
    DefUse,
    DependencyRule,
    Embedded,
    Note,
    OptionUse,
    Origin,
    PassAccess,
    PassDependency,
    PassRun,
    Position,
    Profile,
    Quote,
    Ranked,
)
from passflow.report.ordering import split_rules
from passflow.report.vocabulary import best_known
from passflow.spelling import short_commit
from passflow.wording import word

_ONE_LINE = 130
_LONGEST_QUOTE = 360
_LONGEST_VALUE = 40
_QUOTED_CODE = re.compile(r"`([^`]+)`")
_SHORT_DESCRIPTION = 24


class Phrases(Formatter):
    def origin(self, origin: Origin) -> Markup:
        if origin.sample:
            return self.say("report.origin.sample")
        if commit := origin.revision or origin.head:
            key = "report.origin.revision" if origin.revision else "report.origin.checkout"
            return self.say(key, commit=self.code(short_commit(commit)))
        return self.say("report.origin.folder")

    def aside(self, main: object, *asides: object) -> Markup:
        said = self.join(asides, "clause")
        return self.say("report.join.aside", main=main, aside=said) if said else self.text(main)

    def stage(self, stage: str | None) -> Markup:
        return self.say(f"report.stage.{stage or 'unknown'}")

    def purpose(
        self, purpose: Purpose, columns: int = _LONGEST_QUOTE, legend: bool = True
    ) -> Markup:
        """One of ours gets a mark, or says so in words where no `legend` explains the mark."""
        text = escape.clip(purpose.text.say(self.lang), columns)
        ours = "report.pass.ours" if legend else "report.pass.ours_in_full"
        return self.cited(text, purpose.source) if purpose.source else self.say(ours, text=text)

    def headline(self, profile: Profile, legend: bool = True) -> Markup:
        best = purposes.headline(profile, self.lang)
        if best is None:
            return self.say("report.pass.no_purpose")
        return self.purpose(best, 2 * _ONE_LINE, legend)

    def worth_reading(self, profile: Profile) -> Sequence[Purpose]:
        return purposes.worth_reading(profile, self.lang)

    def note(self, note: Note) -> Markup:
        said = self.say("report.pass.ours", text=self.prose(note.text))
        values = self.join(self.cited(self.default(o), o.source) for o in note.options)
        defaults = values and self.say("report.option.defaults", options=values)
        return self.join([self.cited(said, note.source, *note.related), defaults], "sentence")

    def notes(self, notes: Iterable[Note]) -> Markup:
        return self.bullets(map(self.note, notes))

    def quoted(self, text: str) -> Markup:
        """Words of the tree. An English page says so if they are Chinese."""
        return self.say(f"report.join.{'chinese' if HAN.search(text) else 'quote'}", text=text)

    def arch_column(self, group: Sequence[str], groups: Sequence[Sequence[str]] = ()) -> Markup:
        """A column of architectures. The largest of several `groups` is "the others"."""
        if len(group) <= 2 or any(len(g) >= len(group) and g != group for g in groups):
            return self.join(group)
        return self.say(
            "report.pass.all_arches" if len(groups) == 1 else "report.pass.other_arches"
        )

    def index(self, profile: Profile, arch: str) -> Markup:
        return self.text(next((p.index for p in profile.positions if arch in p.arches), "–"))

    def position(self, position: Position, everywhere: bool = False) -> Markup:
        key = "report.pass.everywhere" if everywhere else "report.pass.position"
        said = self.say(
            key, folder=self.code(position.dump_folder), arches=self.join(position.arches)
        )
        return self.aside(
            said,
            position.disabled and self.say("report.pass.disabled"),
            position.condition
            and self.say("report.pass.condition", condition=self.code(position.condition)),
        )

    def runs(self, profile: Profile) -> list[Markup]:
        """Where a pass runs, a phrase for each strategy, and where it does not."""
        said = []
        for strategy, source in dict.fromkeys((p.strategy, p.source) for p in profile.positions):
            same = [p for p in profile.positions if (p.strategy, p.source) == (strategy, source)]
            everywhere = len(same) == 1 and len(same[0].arches) > 1 and not profile.absent_on
            where = (self.position(p, everywhere) for p in same)
            heading = self.cited(self.code(strategy), source)
            said.append(
                self.say("report.join.label", label=heading, text=self.join(where, "clause"))
            )
        return [*said, absent] if (absent := self.absence(profile)) else said

    def absence(self, profile: Profile) -> Markup:
        if not profile.registered:
            return self.cited(self.say("report.pass.unregistered"), profile.source)
        if profile.arches and (unfit := [a for a in profile.absent_on if a not in profile.arches]):
            said = self.say(
                "report.pass.only", arches=self.join(profile.arches), others=self.join(unfit)
            )
            return self.cited(said, profile.arches_source)
        if not profile.positions:
            return self.cited(self.say("report.pass.unscheduled"), profile.source)
        return self.markup()

    def default(self, option: Option) -> Markup:
        value = self.code(escape.clip(option.default, _LONGEST_VALUE))
        return self.say("report.option.default", key=self.option(option.key), value=value)

    def description(self, option: Option) -> Markup:
        """The start of the schema's description."""
        if option.description is None:
            return self.say("report.option.undescribed")
        first, *rest = sentences(option.description.say(self.lang)) or [""]
        if rest and escape.width(first) < _SHORT_DESCRIPTION:
            first += ("" if HAN.search(first) else " ") + rest[0]
        return self.text(escape.clip(first, _ONE_LINE))

    def meaning(self, use: OptionUse) -> Markup:
        """Later sentences of the schema often say what the values mean, so only an essay is cut."""
        if use.note:
            return self.note(use.note)
        text = use.option.description.say(self.lang).strip() if use.option.description else ""
        if not text:
            return self.markup()
        quoted = self.quoted(escape.clip(text.rstrip(".。"), _LONGEST_QUOTE))
        return self.cited(self.say("report.join.stop", text=quoted), use.option.description_source)

    def python(self, option: Option) -> Markup:
        """How to set an option; nothing where that is not known."""
        if option.setter:
            said = self.say("report.option.setter", call=self.code(option.setter.call))
            return self.cited(said, option.setter.source)
        if option.read_from_file:
            file = self.cited(self.say("report.option.the_file"), option.read_from_file)
            return self.say("report.option.file", file=file)
        return self.markup()

    def option_use(self, use: OptionUse, passes: Sequence[str]) -> Markup:
        """An option, its meaning, which of `passes` read it, and how to set it."""
        option = use.option
        readers = [each for each in use.readers if each.name in passes]
        direct = self.join(self.pass_access(r) for r in readers if r.access.kind == "config")
        stored = self.join(self.pass_access(r) for r in readers if r.access.kind != "config")
        setter = self.python(option)
        said = [
            self.meaning(use),
            direct and self.say("report.option.read_by", passes=direct),
            stored and self.say("report.option.stored_for", passes=stored),
            setter and self.say("report.join.stop", text=setter),
        ]
        setting = self.cited(self.default(option), option.source)
        return self.say("report.join.label", label=setting, text=self.join(said, "sentence"))

    def rule(self, rule: DependencyRule) -> Markup:
        passes = self.names(rule.passes, "arrow" if rule.kind == "sequence" else "comma")
        said = self.say(f"report.rule.{rule.kind}", owner=self.name(rule.owner), passes=passes)
        said = self.cited(said, rule.source)
        return self.say("report.rule.broken", rule=said) if rule.broken else said

    def rules(self, rules: Sequence[DependencyRule], core: Collection[str]) -> list[Markup]:
        in_full, others = split_rules(rules, core)
        said = list(map(self.rule, in_full))
        for name in core:
            if owners := self._requirers(name, others):
                said.append(self.say("report.rule.required", name=self.name(name), owners=owners))
        return said

    def relations(self, profile: Profile) -> list[Markup]:
        """What the declared rules say of one pass."""
        said = []
        for rule in profile.rules:
            whose = "own" if rule.owner == profile.name else "other"
            if whose == "own" or rule.kind == "sequence":
                passes = self.names(name for name in rule.passes if name != rule.owner)
                text = self.say(
                    f"report.rule.{whose}_{rule.kind}", owner=self.name(rule.owner), passes=passes
                )
                mark = rule.broken and self.say("report.rule.mark")
                said.append(self.aside(text, self.place(rule.source), mark))
        if owners := self._requirers(profile.name, profile.rules):
            said.append(self.say("report.rule.other_prerequisite", owners=owners))
        return said or [self.say("report.rule.none")]

    def _requirers(self, name: str, rules: Iterable[DependencyRule]) -> Markup:
        asking = (r for r in rules if r.kind == "prerequisite" and name in r.passes)
        return self.join(self.cited(self.name(rule.owner), rule.source) for rule in asking)

    def finding(self, finding: Finding) -> Markup:
        return self.cited(finding.message, finding.source, *finding.related)

    def states(self, names: Sequence[str]) -> Markup:
        if self.everything:
            return self.join(map(self.state, names))
        first = self.state(names[0])
        return self.say("report.cut.plus", item=first, n=len(names) - 1) if names[1:] else first

    def pass_access(self, found: PassAccess) -> Markup:
        only = found.only and self.say("when.arch.only", arches=self.join(found.only))
        return self.aside(self.cited(self.name(found.name), found.access.source), only)

    def pass_accesses(self, ranked: Ranked[PassAccess]) -> Markup:
        return self.some(ranked, self.pass_access)

    def verb(self, access: Access) -> Markup:
        return self.say(
            f"report.{'opcode' if access.kind == 'opcode' else 'effect'}.{access.effect}"
        )

    def accessed(self, ranked: Ranked[Access]) -> Markup:
        said = (self.cited(self.state(access.state), access.source) for access in ranked.items)
        return self.join(said, more=ranked.more)

    def dependency(self, link: PassDependency) -> Markup:
        return self.say(
            f"report.link.{link.strength}",
            producer=self.name(link.producer),
            consumer=self.name(link.consumer),
            states=self.states(link.states),
            write=self.place(link.write),
            read=self.place(link.read),
        )

    def hazard(self, hazard: AntiDependency) -> Markup:
        return self.say(
            "report.hazard.removes" if hazard.removes else "report.hazard.rewrites",
            first=self.cited(self.name(hazard.first), hazard.read),
            second=self.cited(self.name(hazard.second), hazard.write),
            states=self.noun(hazard.states[0]),
        )

    def initial(self, chain: DefUse) -> Markup:
        state = chain.state
        value = self.code(escape.clip(state.initial, _LONGEST_VALUE))
        start = (
            self.say("report.def_use.value", value=value)
            if state.initial
            else self.say(f"report.def_use.{state.kind}")
        )
        return self.join(
            [
                self.cited(start, state.source),
                state.front_end
                and self.cited(self.say("report.def_use.front_end"), state.front_end),
            ],
            "clause",
        )

    def files(self, ranked: Ranked[Place]) -> Markup:
        return self.some(ranked, lambda place: self.file(place.file))

    def unresolved(self, gap: Unresolved) -> Markup:
        what = word(gap.what, self.lang)
        parts = _QUOTED_CODE.split(escape.clip(what, _ONE_LINE))
        said = (self.code(part) if at % 2 else self.text(part) for at, part in enumerate(parts))
        return self.cited(self.markup(" ").join(filter(None, said)), gap.source)

    def check(self, check: Check) -> Markup:
        key = "always" if not check.switch else "on" if check.enabled else "off"
        return self.aside(
            self.code(check.call.function.rpartition(":")[2]),
            self.place(check.call.source),
            self.say(f"report.check.{key}", switch=self.code(check.switch)),
        )

    def embedding(self, each: Embedded) -> Markup:
        said = self.say(
            "report.caveat.embedded", host=self.name(each.host), guest=self.name(each.guest)
        )
        return self.cited(said, each.call.source)

    def quote(self, quote: Quote) -> Markup:
        said = quote.statement
        subject = self.aside(self.name(quote.name), said.option and self.code(said.option))
        text = self.quoted(escape.clip(said.text.say(self.lang), _LONGEST_QUOTE))
        return self.say("report.join.label", label=subject, text=self.cited(text, said.source))

    def outcome(self, word: str) -> Markup:
        return self.text(WORDS[word])

    def tally(self, counts: dict[str, int]) -> Markup:
        return self.join(
            self.say("report.model.count", word=self.outcome(word), n=n)
            for word, n in counts.items()
        )

    def figures(self, changes: Sequence[Change]) -> Markup:
        return self.join(
            (
                self.say(
                    "report.model.figure",
                    name=FIGURE_NAMES[c.figure],
                    before=c.before,
                    after=c.after,
                )
                for c in changes
            ),
            "clause",
        )

    def kernel(self, kernel: str, arches: Sequence[str]) -> Markup:
        return self.say("report.model.kernel", kernel=self.code(kernel), arch=best_known(arches))

    def effect(self, effect: PassEffect) -> Markup:
        if effect.changes:
            return self.aside(
                self.figures(effect.changes), self.kernel(effect.kernel, effect.arches)
            )
        return self.say(
            "report.model.rewrites" if effect.rewrites else "report.model.idle",
            n=len(effect.rewrites),
        )

    def experiment(self, tried: Experiment) -> Markup:
        """The move that was made, and what came of it."""
        dearer = [change for change in tried.changes if change.after > change.before]
        result = self.figures(dearer) if tried.outcome == "costlier" else tried.why
        return self.aside(
            self.say("report.join.label", label=tried.change or Text(""), text=result),
            tried.kernel and self.kernel(tried.kernel, tried.arches),
            tried.also_breaks and self.say("report.model.also", n=len(tried.also_breaks)),
        )

    def pass_run(self, seen: PassRun) -> Markup:
        said = [self.say(f"report.run.{seen.status}")]
        if seen.time:
            milliseconds = f"{seen.time.microseconds / 1000:,.2f}"
            said = [self.say("report.run.time", ms=milliseconds, n=seen.time.runs)]
        if seen.changes is not None:
            changes = (
                self.aside(
                    self.say(f"report.run.{c.kind}", subject=self.code(c.subject), n=c.count),
                    c.match == "none" and self.say("report.run.unforeseen"),
                )
                for c in seen.changes.items
            )
            said.append(
                self.join(changes, more=seen.changes.more) or self.say("report.run.unchanged")
            )
        return self.join(said, "clause")
