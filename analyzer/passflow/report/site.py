"""All that the site says of one tree."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from msgspec import structs

from passflow.graph.what_if import Judge
from passflow.history import History, read_history
from passflow.knowledge.prose import table
from passflow.lint import LintResult, run_lint
from passflow.model import Fact, Lang, Text, message
from passflow.progress import Progress, silent
from passflow.reference import Verification, verify_passes
from passflow.report.build import build_report, origin_of
from passflow.report.contents import Report
from passflow.report.facts import Origin
from passflow.report.view import PipelineView
from passflow.source.workers import Job
from passflow.topics import select_passes
from passflow.workspace import Workspace


class Scenario(Fact, frozen=True):
    slug: str
    question: str
    title: str
    aliases: tuple[str, ...] = ()
    """What else it is called, so that a search in the other language finds it."""
    report: Report | None = None
    """None if no pass of this tree matches."""


class SiteContents(NamedTuple):
    view: PipelineView
    judge: Judge
    lang: Lang
    origin: Origin
    scenarios: tuple[Scenario, ...]
    lint: LintResult
    verification: Verification | None
    history: History | None


def build_site(
    view: PipelineView,
    workspace: Workspace,
    lang: Lang,
    *,
    verify: bool = True,
    history: bool = True,
    progress: Progress = silent,
) -> SiteContents:
    model = view.model
    # In a worker, which also keeps NumPy's threads out of this process, so that it may fork.
    verifying = (
        Job(partial(verify_passes, model, None, view.arch, workspace), Verification)
        if verify
        else None
    )
    past = read_history(workspace, progress) if history else None
    progress(message("site.progress.lint"), 0, 1)
    lint = run_lint(workspace, model)
    progress(message("site.progress.verify"), 0, 1)
    verification = verifying.result() if verifying else None

    scenarios = list(_asked(workspace.settings.scenarios, lang))
    for at, scenario in enumerate(scenarios):
        progress(message("site.progress.scenarios"), at, len(scenarios))
        selection = select_passes(scenario.question, workspace, model)
        if selection.core:
            tried = verification and concerning(verification, selection.core)
            report = build_report(view, selection, workspace, lang=lang, verification=tried)
            scenarios[at] = structs.replace(scenario, report=report)
    judge, origin = Judge(model, view.arch), origin_of(workspace)
    return SiteContents(view, judge, lang, origin, tuple(scenarios), lint, verification, past)


def _asked(own: Sequence[str], lang: Lang) -> Iterator[Scenario]:
    for slug, known in table("scenarios").items():
        title = Text(known["en"], known["zh"])
        yield Scenario(slug, known["question"], title.say(lang), (title.en, title.zh))
    for at, question in enumerate(dict.fromkeys(filter(None, map(str.strip, own))), 1):
        yield Scenario(f"own-{at}", question, question)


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
