"""The site's pages as Markdown, and its navigation."""

from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from passflow.graph.lineup import lineup
from passflow.graph.order import strategy_order
from passflow.history import History
from passflow.lint import RULES
from passflow.model import STAGES
from passflow.progress import Progress, silent
from passflow.reference import FIGURE_NAMES, Verification
from passflow.render import escape
from passflow.render.findings.common import summary
from passflow.render.markdown import render
from passflow.render.pen import Pen
from passflow.render.site import state_map
from passflow.render.site.addresses import Addresses
from passflow.render.site.builder import Navigation, Pages
from passflow.render.site.pen import BOOKS, SitePen
from passflow.report import executed, site_states
from passflow.report.atlas import Atlas
from passflow.report.facts import Step
from passflow.report.handovers import life
from passflow.report.profile import profile
from passflow.report.site import Site, pipeline
from passflow.report.site_passes import pass_page
from passflow.source.forge import Forge, Linker

_LONGEST_TITLE = 60


def site_pages(
    site: Site, forge: Forge | None, place: Linker, progress: Progress = silent
) -> Pages:
    return _Writer(site, forge, place, progress).pages()


class _Writer:
    def __init__(self, site: Site, forge: Forge | None, place: Linker, progress: Progress) -> None:
        self._site, self._forge, self._progress = site, forge, progress
        self._atlas = atlas = site.atlas
        self._whole = Atlas(atlas.model, atlas.arch, everything=True)
        self._states = site_states.written_states(atlas)
        self._addresses = Addresses(
            sorted(atlas.model.passes, key=atlas.time),
            dict.fromkeys((*strategy_order(atlas.model), *atlas.model.strategies)),
            {u.state.name: f"state/{kind}.md" for kind, uses in self._states.items() for u in uses},
            atlas.model.options,
            place,
        )
        self._profiles = {name: profile(atlas, name) for name in self._addresses.passes}
        self._words = Pen(site.lang, plain=True, books=BOOKS)
        self._markdown: dict[str, str] = {}

    def pages(self) -> Pages:
        site = self._site
        sections: dict[str, str | Navigation] = {
            "home": self._home(),
            "passes": self._passes(),
            "strategies": list(self._strategies()),
            "scenarios": list(self._scenarios()),
            "state": [] if site.atlas.model.declared_only else list(self._state()),
            "findings": self._findings(),
            "verification": self._verification(site.verification) if site.verification else [],
            "history": self._history(site.history) if site.history else [],
        }
        navigation = [(self._say(f"nav.{key}"), to) for key, to in sections.items() if to]
        name = self._say("site.sample" if site.origin.sample else "site.name")
        return Pages(name, site.lang, navigation, self._markdown)

    def _say(self, key: str) -> str:
        return str(self._words.t(key))

    def _pen(self, path: str, about: object) -> SitePen:
        return SitePen(self._site.lang, about, path, self._addresses, self._forge)

    def _write(self, path: str, template: str, about: object, **values: object) -> str:
        """`about` holds all that the page may cite."""
        pen = self._pen(path, about)
        self._markdown[path] = render(f"site/{template}.md.j2", pen, site=self._site, **values)
        return path

    def _home(self) -> str:
        atlas, lint = self._atlas, self._site.lint
        serious = [found for found in lint.findings if found.severity != "note"]
        return self._write(
            "index.md",
            "home",
            serious,
            pipelines={a: pipeline(atlas, a) for group in atlas.arch_groups for a in group},
            serious=serious,
            flagged={name for f in serious if f.severity == "error" for name in f.passes[:1]},
            tally=summary(lint, self._site.lang),
        )

    def _passes(self) -> Navigation:
        profiles, paths = self._profiles, self._addresses.passes
        for done, (name, path) in enumerate(paths.items()):
            self._progress("Writing the pages", done, len(paths))
            page = pass_page(self._site, name)
            self._write(path, "pass", page, page=page)
        groups = {
            self._say(f"stage.{stage or 'unknown'}"): [
                each for each in profiles.values() if each.positions and each.stage == stage
            ]
            for stage in (*STAGES, None)
        }
        groups[self._say("passes.idle")] = [p for p in profiles.values() if not p.positions]
        groups = {title: members for title, members in groups.items() if members}
        index = self._write("passes/index.md", "passes", profiles, groups=groups)
        return [
            ("", index),
            *((title, [(p.name, paths[p.name]) for p in each]) for title, each in groups.items()),
        ]

    def _strategies(self) -> Iterator[tuple[str, str]]:
        atlas, model = self._atlas, self._atlas.model
        paths = self._addresses.strategies
        for name in sorted(paths, key=lambda name: name != model.default_strategy):
            (listed,) = lineup(model, name, atlas.arch, 0).strategies
            steps = [
                Step(
                    row.entry.name,
                    row.stage,
                    core=False,
                    only=tuple(row.indices) if len(row.indices) < len(atlas.arches) else (),
                    disabled=row.disabled,
                )
                for row in listed.rows
                if not row.dropped
            ]
            sources = {row.entry.source for row in listed.rows}
            broken = [found for found in atlas.violations if found.source in sources]
            yield (
                name,
                self._write(
                    paths[name],
                    "strategy",
                    (listed, broken, self._profiles),
                    listed=listed,
                    steps=steps,
                    broken=broken,
                    profiles=self._profiles,
                    compile=strategy_order(model),
                ),
            )

    def _scenarios(self) -> Iterator[tuple[str, str]]:
        yield "", self._write("scenarios/index.md", "scenarios", ())
        for each in self._site.scenarios:
            if each.report:
                path = f"scenarios/{each.slug}.md"
                self._write(path, "scenario", each, scenario=each, report=each.report)
                yield escape.clip(each.title, _LONGEST_TITLE), path

    def _state(self) -> Iterator[tuple[str, str]]:
        atlas, path = self._atlas, "state/index.md"
        rows, pen = site_states.state_map(atlas), self._pen(path, ())
        stages = {name: atlas.model.passes[name].stage for name in atlas.order}
        yield (
            "",
            self._write(
                path,
                "map",
                (),
                rows=rows,
                picture=rows and state_map.state_map_svg(rows, stages, pen),
                legend=state_map.legend(pen),
                states=self._states,
            ),
        )
        for kind, uses in self._states.items():
            lives = [life(self._whole, use) for use in uses]
            owners = groupby(lives, lambda each: site_states.owner(each.state.name))
            groups = {owner: list(same) for owner, same in owners}
            path = self._write(f"state/{kind}.md", "states", lives, kind=kind, groups=groups)
            yield self._say(f"kind.{kind}"), path
        options = list(atlas.steering.values())
        yield (
            self._say("kind.config"),
            self._write("state/options.md", "options", options, options=options),
        )

    def _findings(self) -> str:
        lint, history = self._site.lint, self._site.history
        origins = {
            (each.violation.rule, each.violation.source): each
            for each in (history.origins if history else ())
        }
        by_rule = {
            rule: [found for found in lint.findings if found.rule == rule]
            for rule in dict.fromkeys(found.rule for found in lint.findings)
        }
        return self._write(
            "findings.md",
            "findings",
            lint,
            tally=summary(lint, self._site.lang),
            by_rule=by_rule,
            rules=RULES,
            origins=origins,
        )

    def _verification(self, found: Verification) -> str:
        names = self._atlas.order
        direct = tuple(tried for tried in found.experiments if not tried.indirect)
        trial = executed.trial(self._whole, replace(found, experiments=direct), names, names)
        return self._write(
            "verification.md",
            "verification",
            (),
            trial=trial,
            direct=direct,
            hidden=[tried for tried in found.experiments if tried.indirect],
            runs=found.runs,
            figure_names=FIGURE_NAMES,
        )

    def _history(self, history: History) -> str:
        runs = groupby(history.events, lambda event: event.commit.date[:7])
        months = [(month, list(events)) for month, events in runs]
        return self._write("history.md", "history", history.origins, months=months)
