"""The reference pipeline's results as terminal text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from passflow.model import Lang
from passflow.reference import NOTICE, WORDS, Experiment, Listing, Run, Verification, listed
from passflow.render.terminal import padding, say, wrap

_COLUMNS = ("operations", "subgraphs", "ddr_bytes", "peak_bytes")
_TELLING_FIRST = ("fails", "wrong-result", "costlier", "no-effect", "indirect", "not-modelled")


def verification_text(
    found: Verification, tree: str | None, change: str, lang: Lang, stage: int = 0
) -> str:
    """One order in full. No `tree` means the sample; `change` is the edit to its order, if any."""
    about = [tree or say("model.sample", lang), change]
    about += [say("model.stage", lang, stage=stage)] * (stage > 0)
    title = say("model.title", lang, tree=_join(filter(None, about), lang))
    groups = _grouped(found.experiments, lang)
    lines = [say("join.label", lang, label=title, text=_verdict(found, lang))]
    if found.blind:
        lines += wrap(say("model.blind", lang), "! ")
    if groups:
        tally = _join((f"{word} {len(group)}" for word, group in groups.items()), lang)
        lines += wrap(say("model.experiments", lang, tally=tally))
    lines += ["", *wrap(NOTICE.say(lang))]
    for arches in dict.fromkeys(run.arches for run in found.runs):
        lines += ["", say("model.kernels", lang, arches=_join(arches, lang))]
        lines += _table([run for run in found.runs if run.arches == arches], lang)
    if groups:
        lines += ["", say("model.details", lang)]
    for word, group in groups.items():
        lines += ["", f"  {word}", *(line for each in group for line in _experiment(each, lang))]
    return "\n".join([*lines, *_skipped([found], lang)])


def orders_text(labelled: Sequence[tuple[str, Verification]], lang: Lang) -> str:
    """Many orders, a line for each."""
    lines = []
    for label, found in labelled:
        line = say("join.label", lang, label=label, text=_verdict(found, lang))
        if (run := found.trouble) and run.why:
            line += f" [{_where(run.kernel, run.arches)}] {run.why.say(lang)}"
        elif run := next((run for run in found.runs if run.dearer), None):
            line += f" [{_where(run.kernel, run.arches)}] {listed(run.dearer).say(lang)}"
        elif found.blind:
            line += f" ({say('model.blind', lang)})"
        lines.append(line)
    counts = Counter(_verdict(found, lang) for _, found in labelled)
    lines += ["", _join((f"{word} {n}" for word, n in counts.most_common()), lang)]
    skipped = _skipped([found for _, found in labelled], lang)
    return "\n".join([*lines, *wrap(NOTICE.say(lang)), *skipped])


def listings_text(listings: Sequence[Listing]) -> str:
    return "\n\n".join(
        f"# {_where(each.kernel, each.arches)}, after {each.after}\n{each.text}"
        for each in listings
    )


def _verdict(found: Verification, lang: Lang) -> str:
    """A bare "ok" would hide a cost, or pass off a change that the model cannot see as tested."""
    if found.outcome == "ok" and found.blind:
        return say("model.unverified", lang)
    dearer = found.outcome == "ok" and any(run.dearer for run in found.runs)
    return WORDS["costlier" if dearer else found.outcome].say(lang)


def _table(runs: list[Run], lang: Lang) -> Iterator[str]:
    if any(run.outcome == "ok" for run in runs):
        heads = say("model.heads", lang).split("|")
        yield " " * 13 + "".join(padding(head, 12) + head for head in heads)
    for run in runs:
        start, word = f"  {run.kernel:<11}", WORDS[run.outcome].say(lang)
        if run.why:
            why = run.why.say(lang)
            said = why if run.outcome == "fails" else say("join.label", lang, label=word, text=why)
            yield from wrap(said, start)
            continue
        yield start + "".join(f"{run.figures[name]:>12,}" for name in _COLUMNS) + f"  {word}"
        if run.dearer:
            word, costs = WORDS["costlier"].say(lang), listed(run.dearer).say(lang)
            yield from wrap(say("join.label", lang, label=word, text=costs), " " * len(start))


def _grouped(experiments: Sequence[Experiment], lang: Lang) -> dict[str, list[Experiment]]:
    return {
        WORDS[word].say(lang): group
        for word in _TELLING_FIRST
        if (group := [e for e in experiments if word == ("indirect" if e.indirect else e.outcome)])
    }


def _experiment(experiment: Experiment, lang: Lang) -> Iterator[str]:
    kinds = _join((say(f"model.{kind}", lang) for kind in experiment.kinds), lang)
    yield f"    {experiment.producer} -> {experiment.consumer}  ({kinds})"
    if experiment.indirect or (experiment.outcome == "not-modelled" and not experiment.declared):
        return
    if experiment.change is None:
        yield from wrap(experiment.why.say(lang), " " * 8)
    elif experiment.kernel:
        where = _where(experiment.kernel, experiment.arches)
        yield f"        {experiment.change.say(lang)} [{where}]"
        yield from wrap(experiment.why.say(lang), " " * 8)
        if others := [f"{producer} -> {consumer}" for producer, consumer in experiment.also_breaks]:
            rest = [say("model.more", lang, n=len(others) - 2)] if others[2:] else []
            yield from wrap(say("model.also", lang, pairs=_join(others[:2] + rest, lang)), " " * 8)


def _skipped(results: Sequence[Verification], lang: Lang) -> list[str]:
    names = dict.fromkeys(skipped.name for found in results for skipped in found.not_modelled)
    return ["", *wrap(say("model.skipped", lang, passes=_join(names, lang)))] if names else []


def _where(kernel: str, arches: tuple[str, ...]) -> str:
    return f"{kernel}, {arches[0]}" + (f"+{len(arches) - 1}" if arches[1:] else "")


def _join(items: Iterable[str], lang: Lang) -> str:
    return say("join.list", lang).join(items)
