"""Which of the statements of a pass's purpose serve a reader."""

from collections.abc import Sequence

from passflow.knowledge import prose
from passflow.model import Lang, Purpose
from passflow.report.facts import Profile

# In columns, of which a Chinese character takes two.
_SHORTEST = 32
_ONE_LINE = 130


def headline(profile: Profile, lang: Lang) -> Purpose | None:
    """The tree's purpose if it is one telling line, else ours.

    A line of the maintainers' notes loses to ours too: those are vaguer than the code's comments.
    """

    def drawback(purpose: Purpose) -> tuple[bool, bool, bool, bool]:
        text = _readable(purpose, lang)
        poor = not _tells(text, profile.name) or _columns(text) > _ONE_LINE
        poor = poor or bool(purpose.source and purpose.source.file.startswith(prose.NOTES))
        ours, foreign = purpose.source is None, lang == "zh" and not purpose.text.zh
        return not text, poor and not ours, ours, foreign

    return min(profile.purposes, key=drawback, default=None)


def worth_reading(profile: Profile, lang: Lang) -> Sequence[Purpose]:
    """The tree's purposes, and ours too unless one of them serves the reader."""
    serving = [p for p in profile.purposes if p.source and _tells(_readable(p, lang), profile.name)]
    return serving or profile.purposes


def _readable(purpose: Purpose, lang: Lang) -> str:
    """Those who read Chinese reports read English comments too, but not the reverse."""
    return purpose.text.say("zh") if lang == "zh" else purpose.text.en


def _tells(text: str, name: str) -> bool:
    """Whether it does more than repeat the pass's name."""
    return _columns(text) >= _SHORTEST and text.count(name) < 2


def _columns(text: str) -> int:
    return sum(1 if each.isascii() else 2 for each in text)
