"""All that the site says of one tree."""

from itertools import groupby
from typing import NamedTuple

from msgspec import structs

from passflow.graph.order import Slot, compile_order
from passflow.history import History, read_history
from passflow.knowledge.scenarios import COMMON
from passflow.lint import LintResult, run_lint
from passflow.model import Fact, Lang, Stage
from passflow.progress import Progress, silent
from passflow.reference import Verification, verify_passes
from passflow.report.atlas import Atlas
from passflow.report.build import build_report, origin_of
from passflow.report.facts import Origin, Report
from passflow.settings import Settings
from passflow.source.cache import Cache
from passflow.source.tree import Tree
from passflow.topics import select_passes
from passflow.workspace import Workspace


class Scenario(Fact, frozen=True):
    slug: str
    title: str
    aliases: tuple[str, ...]
    """What else it is called, so that a search in the other language finds it."""
    report: Report | None
    """None if no pass of this tree matches."""


class Column(Fact, frozen=True):
    """A stretch of one compile within one stage."""

    stage: Stage | None
    slots: tuple[Slot, ...]


class Site(NamedTuple):
    atlas: Atlas
    lang: Lang
    origin: Origin
    scenarios: tuple[Scenario, ...]
    lint: LintResult
    verification: Verification | None
    history: History | None


def build_site(
    atlas: Atlas,
    tree: Tree,
    cache: Cache,
    settings: Settings,
    lang: Lang,
    *,
    verify: bool = True,
    history: bool = True,
    progress: Progress = silent,
) -> Site:
    model, workspace = atlas.model, Workspace(tree, cache)
    # First, while this process has one thread and may fork: NumPy starts more.
    past = read_history(workspace, progress) if history else None
    progress("Checking the rules", 0, 1)
    lint = run_lint(tree, model, settings, cache=cache)
    progress("Running the reference pipeline", 0, 1)
    verification = verify_passes(model, None, atlas.arch, cache) if verify else None

    asked: list[tuple[str, str, tuple[str, ...]]]
    asked = [(s.slug, s.question, (s.zh, s.en) if lang == "zh" else (s.en, s.zh)) for s in COMMON]
    own = dict.fromkeys(filter(None, (question.strip() for question in settings.scenarios)))
    asked += [(f"own-{at}", question, (question,)) for at, question in enumerate(own, 1)]
    scenarios = []
    for done, (slug, question, (title, *aliases)) in enumerate(asked):
        progress("Answering the scenarios", done, len(asked))
        selection = select_passes(question, workspace, model)
        report = None
        if selection.core:
            tried = verification and concerning(verification, selection.core)
            report = build_report(atlas, selection, workspace, lang=lang, verification=tried)
        scenarios.append(Scenario(slug, title, tuple(aliases), report))
    return Site(atlas, lang, origin_of(workspace), tuple(scenarios), lint, verification, past)


def concerning(found: Verification, names: tuple[str, ...]) -> Verification:
    """What a verification of these passes alone would have found."""
    return structs.replace(
        found,
        experiments=tuple(
            e for e in found.experiments if e.producer in names or e.consumer in names
        ),
        effects=tuple(effect for effect in found.effects if effect.name in names),
        not_modelled=tuple(skipped for skipped in found.not_modelled if skipped.name in names),
    )


def pipeline(atlas: Atlas, arch: str) -> list[Column]:
    """One whole compile, stage by stage."""
    runs = groupby(compile_order(atlas.model, arch), lambda s: atlas.model.passes[s.name].stage)
    return [Column(stage, tuple(slots)) for stage, slots in runs]
