"""The site's pages as Markdown, and its navigation."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import yaml  # type: ignore[import-untyped, unused-ignore]

from passflow.graph.order import strategy_order
from passflow.history import History
from passflow.lint import RULES
from passflow.model import message
from passflow.progress import Progress, silent
from passflow.reference import FIGURE_NAMES, Verification
from passflow.render import escape
from passflow.render.findings.common import summary
from passflow.render.markdown import render
from passflow.render.site import state_map
from passflow.render.site.addresses import Addresses
from passflow.render.site.builder import Navigation, Pages
from passflow.render.site.phrases import SitePhrases
from passflow.render.site.shares import in_shares
from passflow.report import executed, site_order, site_pipeline, site_states
from passflow.report.facts import Profile
from passflow.report.notes import explained
from passflow.report.profile import profile
from passflow.report.site import SiteContents
from passflow.report.site_passes import pass_page
from passflow.source.forge import Forge, Linker
from passflow.source.workers import in_worker
from passflow.wording import word

_LONGEST_TITLE = 60
# For each template: the theme's side bars that its page does without, and its weight in a search.
_LAYOUTS: dict[str, tuple[list[str], float]] = {
    "home": (["navigation", "toc"], 0.2),
    "passes": ([], 0.2),
    "pass": ([], 3),
    "strategy": (["toc"], 0.4),
    "scenarios": (["toc"], 0.2),
    "scenario": ([], 1),
    "map": (["navigation", "toc"], 1),
    "states": ([], 0.7),
    "options": ([], 2),
    "findings": (["navigation"], 0.5),
    "verification": (["navigation"], 0.3),
    "history": (["navigation"], 0.3),
}


def site_pages(
    site: SiteContents, forge: Forge | None, place: Linker, progress: Progress = silent
) -> Pages:
    return _Writer(site, forge, place, progress).pages()


class _Writer:
    def __init__(
        self, site: SiteContents, forge: Forge | None, place: Linker, progress: Progress
    ) -> None:
        self._site, self._forge, self._progress = site, forge, progress
        self._view = view = site.view
        self._states = site_states.written_states(view)
        self._addresses = Addresses(
            sorted(view.model.passes, key=view.time),
            dict.fromkeys((*strategy_order(view.model), *view.model.strategies)),
            {u.state.name: f"state/{kind}.md" for kind, uses in self._states.items() for u in uses},
            view.model.options,
            place,
        )
        self._profiles = {name: profile(view, name) for name in self._addresses.passes}
        # All that a list of passes cites. Looking through whole profiles for it would be slow.
        self._headlines = [(p.purposes, p.source, p.arches_source) for p in self._profiles.values()]
        self._markdown: dict[str, str] = {}

    def pages(self) -> Pages:
        site = self._site
        sections: dict[str, str | Navigation] = {
            "home": self._home(),
            "passes": self._passes(),
            "strategies": list(self._strategies()),
            "scenarios": list(self._scenarios()),
            "state": [] if site.view.model.declared_only else list(self._state()),
            "findings": self._findings(),
            "verification": self._verification(site.verification) if site.verification else [],
            "history": self._history(site.history) if site.history else [],
        }
        navigation = [(self._say(f"site.nav.{key}"), to) for key, to in sections.items() if to]
        name = self._say("site.site.sample" if site.origin.sample else "site.site.name")
        return Pages(name, site.lang, navigation, self._markdown)

    def _say(self, id: str) -> str:
        return word(message(id), self._site.lang)

    def _phrases(self, path: str, about: object) -> SitePhrases:
        return SitePhrases(self._site.lang, about, path, self._addresses, self._forge)

    def _write(
        self,
        path: str,
        template: str,
        tags: Sequence[str] = (),
        about: object = None,
        **values: object,
    ) -> str:
        """A search finds the page by its `tags` too, which only the results show.

        `about` holds all that the page cites, if that is much less than `values`.
        """
        hide, boost = _LAYOUTS[template]
        meta = {"hide": hide, "search": {"boost": boost}, "tags": list(map(escape.line, tags))}
        head = yaml.safe_dump({key: v for key, v in meta.items() if v}, allow_unicode=True)
        body = render(
            f"site/{template}.md.j2",
            self._phrases(path, about or values),
            site=self._site,
            **values,
        )
        self._markdown[path] = f"---\n{head}---\n\n{body}"
        return path

    def _home(self) -> str:
        lint = self._site.lint
        return self._write(
            "index.md",
            "home",
            compiles=site_pipeline.compiles(self._view, lint),
            serious=site_pipeline.open_findings(lint),
            tally=summary(lint, self._site.lang),
        )

    def _passes(self) -> Navigation:
        paths = self._addresses.passes
        for written in in_shares(self._pass_pages, list(paths), dict[str, str]):
            self._markdown |= written
        groups = {
            self._say("site.passes.idle" if key == "idle" else f"report.stage.{key}"): members
            for key, members in site_pipeline.passes_by_stage(self._profiles).items()
        }
        return [
            ("", self._write("passes/index.md", "passes", about=self._headlines, groups=groups)),
            *((title, [(p.name, paths[p.name]) for p in each]) for title, each in groups.items()),
        ]

    def _pass_pages(self, names: Sequence[str]) -> dict[str, str]:
        paths = self._addresses.passes
        for done, name in enumerate(names):
            if not in_worker():
                self._progress(message("site.progress.pages"), done, len(names))
            page = pass_page(self._site, self._profiles[name])
            self._write(paths[name], "pass", list(_tags(page.profile)), page=page)
        return {paths[name]: self._markdown[paths[name]] for name in names}

    def _strategies(self) -> Iterator[tuple[str, str]]:
        paths = self._addresses.strategies
        for name in sorted(paths, key=lambda name: name != self._view.model.default_strategy):
            page = site_pipeline.strategy_page(self._view, name)
            about, profiles = (page, self._view.model.stage_stops, self._headlines), self._profiles
            yield (
                name,
                self._write(paths[name], "strategy", (), about, page=page, profiles=profiles),
            )

    def _scenarios(self) -> Iterator[tuple[str, str]]:
        yield "", self._write("scenarios/index.md", "scenarios")
        for each in self._site.scenarios:
            if each.report:
                path, title = f"scenarios/{each.slug}.md", each.title
                self._write(path, "scenario", each.aliases, title=title, report=each.report)
                yield escape.clip(title, _LONGEST_TITLE), path

    def _state(self) -> Iterator[tuple[str, str]]:
        view, path = self._view, "state/index.md"
        rows, fmt = site_states.state_map(view), self._phrases(path, ())
        stages = {name: view.model.passes[name].stage for name in view.order}
        table, legend = state_map.state_map(rows, stages, fmt), state_map.legend(fmt)
        counts = {kind: len(uses) for kind, uses in self._states.items()}
        yield "", self._write(path, "map", rows=rows, picture=table, legend=legend, counts=counts)
        for kind, uses in self._states.items():
            groups = site_states.by_owner(view, uses)
            path = self._write(f"state/{kind}.md", "states", kind=kind, groups=groups)
            yield self._say(f"site.kind.{kind}"), path
        options = [explained(view, use) for use in view.options.values()]
        path = self._write("state/options.md", "options", options=options)
        yield self._say("site.kind.config"), path

    def _findings(self) -> str:
        lint, history = self._site.lint, self._site.history
        origins = {
            (each.violation.rule, each.violation.source): each
            for each in (history.origins if history else ())
        }
        return self._write(
            "findings.md",
            "findings",
            tally=summary(lint, self._site.lang),
            by_rule=site_pipeline.findings_by_rule(lint),
            accepted=lint.accepted,
            rules=RULES,
            origins=origins,
        )

    def _verification(self, found: Verification) -> str:
        names = self._view.order
        return self._write(
            "verification.md",
            "verification",
            trial=executed.trial(self._view, found, names, names),
            outcomes=site_order.outcomes(found.experiments),
            runs=found.runs,
            figure_names=FIGURE_NAMES,
        )

    def _history(self, history: History) -> str:
        runs = groupby(history.events, lambda event: event.commit.date[:7])
        months = [(month, list(events)) for month, events in runs]
        return self._write("history.md", "history", origins=history.origins, months=months)


def _tags(found: Profile) -> Iterator[str]:
    """Its dump folders, and what it does in both languages."""
    yield from (f"{each.dump_folder} · {', '.join(each.arches)}" for each in found.positions)
    ours = (purpose.text for purpose in found.purposes if not purpose.source)
    yield from (said for text in ours for said in (text.en, text.zh) if said)
