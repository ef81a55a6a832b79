"""What `record` and `bisect` say of the compiles that they ran."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from shlex import join

from passflow.model import Lang, Message, joined, message
from passflow.render.runs.phrases import change_lines, in_a_row, say
from passflow.render.terminal import wrap
from passflow.runs.driver.bisection import Bisection, Trial
from passflow.runs.driver.recorder import CONSOLE, Recording
from passflow.wording import word

_MOST_NAMED = 3


def recording_text(made: Recording, last_lines: Sequence[str], lang: Lang) -> str:
    ended = say("record.ended", lang, how=word(made.exit.summary, lang), folder=made.folder)
    console = Path(made.folder, CONSOLE).as_posix()
    output = [say("record.output", lang, file=console), *(f"  | {line}" for line in last_lines)]
    return "\n".join([ended, *output] if last_lines else [ended])


def trial_line(number: int, trial: Trial) -> Message:
    names = trial.disabled
    key = "none" if not names else "few" if len(names) <= _MOST_NAMED else "many"
    off = message(f"runs.bisect.off_{key}", names=joined(names[:_MOST_NAMED]), n=len(names))
    if trial.outcome == "succeeds":
        return message("runs.bisect.good_trial", number=f"{number:>3}", off=off)
    outcome, how = (
        message(f"runs.outcome.{trial.outcome if names else 'fails'}"),
        trial.exit.summary,
    )
    if trial.failed_in:
        how = message("runs.bisect.in_pass", how=how, name=trial.failed_in)
    if trial.lacked and trial.outcome == "cannot-compile":
        how = message("runs.bisect.lacked", how=how, name=trial.lacked)
    return message("runs.bisect.trial", number=f"{number:>3}", off=off, outcome=outcome, how=how)


def bisection_text(found: Bisection, folder: str, options: Sequence[str], lang: Lang) -> str:
    """`options` name the tree, for the commands that are offered."""
    names = in_a_row(found.passes, lang)
    verdict = say(f"bisect.{found.verdict}", lang, names=names, n=len(found.passes))
    blocks = [[verdict, say("bisect.compiles", lang, n=len(found.trials), folder=folder)]]
    if found.verdict == "not-repeatable":
        last = found.trials[-1]
        twins = ((n, t) for n, t in enumerate(found.trials, 1) if {*t.disabled} == {*last.disabled})
        blocks.append([word(trial_line(number, trial), lang) for number, trial in twins])
    blocks.append(list(_left_on(found, lang)))
    if found.passes:
        wrong, right = found.trials[0].folder, found.trials[-1].folder
        offer = join(["passflow", "verify", "--run", wrong, "--against", right, *options])
        blocks.append([say("bisect.compare", lang), f"  {offer}"] if found.changes else [])
    for name in found.passes:
        changes = found.changes.get(name)
        key = "no_dumps" if changes is None else "changed" if changes else "idle"
        key = "failed_in" if name == found.trials[0].failed_in else key
        lines = change_lines(changes or (), lang, "  ", places=True)
        blocks.append([say(f"bisect.{key}", lang, name=name), *lines])
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _left_on(found: Bisection, lang: Lang) -> Iterator[str]:
    for key, names in (("kept", found.kept), ("indispensable", found.indispensable)):
        yield from wrap(in_a_row(names, lang), say(f"bisect.{key}", lang))
    if found.verdict == "not-found" and found.kept:
        yield say("bisect.also", lang)
