"""The reference pipeline's results as terminal text and as JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any

from passflow.model import Lang, Message, joined, listed, message
from passflow.reference import (
    NOTICE,
    WORDS,
    Experiment,
    Listing,
    Run,
    Verification,
    results,
)
from passflow.reference.results import Drift
from passflow.render.document import document, in_both_languages
from passflow.render.terminal import padding, wrap
from passflow.report.verification import experiments_by_outcome, verdict_of
from passflow.wording import word

_COLUMNS = ("operations", "subgraphs", "ddr_bytes", "peak_bytes")
_MOST_ALSO_BROKEN = 2


def verification_document(
    labelled: Sequence[tuple[str, Verification]], listings: Sequence[Listing]
) -> dict[str, Any]:
    """Each reason is given in both languages."""
    found = [{"label": label, **in_both_languages(each)} for label, each in labelled]
    return {"results": found, **document({"ir": listings}, "en")}


def verification_text(
    found: Verification, tree: str | None, change: str, lang: Lang, stage: int = 0
) -> str:
    """One order in full. No `tree` means the sample; `change` is the edit to its order, if any."""
    about: list[str | Message] = [tree or _text("sample"), change]
    about += [_text("stage", stage=stage)] * (stage > 0)
    title = _text("title", tree=joined(filter(None, about)))
    groups = experiments_by_outcome(found)
    verdict = verdict_of(found)
    if verdict == WORDS["ok"] and found.not_modelled:
        verdict = _text("except", verdict=verdict, n=len(found.not_modelled))
    lines = [word(_label(title, verdict), lang)]
    if found.blind:
        lines += _wrap(_text("blind"), lang, "! ")
    if groups:
        tally = joined(f"{word(WORDS[key], lang)} {len(group)}" for key, group in groups.items())
        lines += _wrap(_text("experiments", tally=tally), lang)
    if drifted := [each.name for each in found.drift or () if not each.known]:
        lines += _wrap(_text("drifted", passes=joined(dict.fromkeys(drifted))), lang, "! ")
    lines += ["", *_wrap(NOTICE, lang)]
    for arches in dict.fromkeys(run.arches for run in found.runs):
        lines += ["", word(_text("kernels", arches=joined(arches)), lang)]
        lines += _table([run for run in found.runs if run.arches == arches], lang)
    if groups:
        lines += ["", word(_text("details"), lang)]
    for outcome, group in groups.items():
        lines += ["", f"  {word(WORDS[outcome], lang)}"]
        lines += (line for each in group for line in _experiment(each, lang))
    return "\n".join([*lines, *_drift(found.drift, lang), *_skipped([found], lang)])


def orders_text(labelled: Sequence[tuple[str, Verification]], lang: Lang) -> str:
    """Many orders, a line for each."""
    lines = []
    for label, found in labelled:
        line = word(_label(label, verdict_of(found)), lang)
        if (run := found.trouble) and run.why:
            line += f" [{_where(run.kernel, run.arches, lang)}] {word(run.why, lang)}"
        elif run := next((run for run in found.runs if run.dearer), None):
            costs = word(results.listed(run.dearer), lang)
            line += f" [{_where(run.kernel, run.arches, lang)}] {costs}"
        elif found.blind:
            line += f" ({word(_text('blind'), lang)})"
        lines.append(line)
    counts = Counter(word(verdict_of(found), lang) for _, found in labelled)
    lines += ["", word(joined(f"{verdict} {n}" for verdict, n in counts.most_common()), lang)]
    skipped = _skipped([found for _, found in labelled], lang)
    return "\n".join([*lines, *_wrap(NOTICE, lang), *skipped])


def listings_text(listings: Sequence[Listing], lang: Lang) -> str:
    lines: list[str | Message] = []
    for each in listings:
        lines.append(
            _text("listing", where=_where(each.kernel, each.arches, lang), name=each.after)
        )
        if not each.modelled:
            lines.append(_text("listing_unmodelled", name=each.after))
        lines += (each.text, "")
    return "\n".join(word(line, lang) for line in lines[:-1])


def _table(runs: list[Run], lang: Lang) -> Iterator[str]:
    if any(run.outcome == "ok" for run in runs):
        heads = word(_text("heads"), lang).split("|")
        yield " " * 13 + "".join(padding(head, 12) + head for head in heads)
    for run in runs:
        start, outcome = f"  {run.kernel:<11}", WORDS[run.outcome]
        if run.why:
            said = run.why if run.outcome == "fails" else _label(outcome, run.why)
            yield from _wrap(said, lang, start)
            continue
        figures = "".join(f"{run.figures[name]:>12,}" for name in _COLUMNS)
        yield f"{start}{figures}  {word(outcome, lang)}"
        if run.dearer:
            yield from _wrap(
                _label(WORDS["costlier"], results.listed(run.dearer)), lang, " " * len(start)
            )


def _experiment(experiment: Experiment, lang: Lang) -> Iterator[str]:
    kinds = word(joined(map(_text, experiment.kinds)), lang)
    yield f"    {experiment.producer} -> {experiment.consumer}  ({kinds})"
    if experiment.indirect or (experiment.outcome == "not-modelled" and not experiment.declared):
        return
    indent = " " * 8
    if experiment.change is None:
        yield from _wrap(experiment.why, lang, indent)
    elif experiment.kernel:
        where = _where(experiment.kernel, experiment.arches, lang)
        yield f"{indent}{word(experiment.change, lang)} [{where}]"
        yield from _wrap(experiment.why, lang, indent)
        if others := [f"{producer} -> {consumer}" for producer, consumer in experiment.also_breaks]:
            shown, rest = others[:_MOST_ALSO_BROKEN], len(others) - _MOST_ALSO_BROKEN
            pairs = joined([*shown, _text("more", n=rest)] if rest > 0 else shown)
            yield from _wrap(_text("also", pairs=pairs), lang, indent)


def _drift(drift: Sequence[Drift] | None, lang: Lang) -> list[str]:
    if drift is None:
        return ["", *_wrap(_text("drift_unread"), lang)]
    new = [each for each in drift if not each.known]
    lines = ["", *_wrap(_text("drift" if new else "no_drift"), lang)]
    for name, of_pass in groupby(new, attrgetter("name")):
        lines.append(f"  {name}")
        for (side, action, place), same in groupby(
            of_pass, attrgetter("only_in", "action", "source")
        ):
            opcodes = joined(each.opcode for each in same)
            said = message(f"reference.drift.{side}_{action}", opcode=opcodes, place=place)
            lines += _wrap(said, lang, " " * 4)
    if known := len(drift) - len(new):
        lines += _wrap(_text("drift_known", n=known), lang)
    return lines


def _skipped(every: Sequence[Verification], lang: Lang) -> list[str]:
    by_reason: dict[Message, dict[str, None]] = {}
    for skipped in (each for found in every for each in found.not_modelled):
        by_reason.setdefault(skipped.why, {})[skipped.name] = None
    lines = (_text("skipped", passes=joined(names), why=why) for why, names in by_reason.items())
    return [part for line in lines for part in ("", *_wrap(line, lang))]


def _where(kernel: str, arches: tuple[str, ...], lang: Lang) -> str:
    return word(joined((kernel, listed(arches, most=2))), lang)


def _text(key: str, **values: str | int | Message) -> Message:
    return message(f"reference.text.{key}", **values)


def _label(label: str | Message, text: Message) -> Message:
    return _text("label", label=label, text=text)


def _wrap(said: Message, lang: Lang, start: str = "") -> list[str]:
    return wrap(word(said, lang), start)
