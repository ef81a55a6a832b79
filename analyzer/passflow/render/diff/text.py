"""The comparison of two trees, for a terminal and as Markdown."""

from typing import NamedTuple

from markupsafe import Markup

from passflow.graph.diff import Diff
from passflow.model import Lang
from passflow.render.diff.diagrams import edge_diagrams, order_diagrams
from passflow.render.diff.words import sections, size_sentence
from passflow.render.formatter import Links
from passflow.render.phrases import Phrases
from passflow.spelling import short_commit


class Revision(NamedTuple):
    """One of the two trees."""

    revision: str | None
    """As the user wrote it; None for the files on disk."""
    commit: str | None
    links: Links = Links()


def diff_text(
    diff: Diff, old: Revision, new: Revision, lang: Lang, everything: bool = False
) -> str:
    # Told of no files, a formatter writes whole paths, which a terminal can open.
    fmt = Phrases(lang, plain=True, everything=everything)
    lines = [_title(old, new, fmt), *_summary(diff, fmt)]
    for section in sections(diff, fmt, fmt, everything):
        lines += [Markup(), section.title, *(Markup(f"  {line}") for line in section.lines)]
    return "\n".join(map(str, lines))


def diff_markdown(
    diff: Diff, old: Revision, new: Revision, lang: Lang, everything: bool = False
) -> str:
    from passflow.render.markdown import render

    old_fmt, fmt = (Phrases(lang, diff, side.links, everything=everything) for side in (old, new))
    order = order_diagrams(diff, fmt)
    return render(
        "diff.md.j2",
        fmt,
        title=_title(old, new, fmt),
        lead=_summary(diff, fmt),
        sections=sections(diff, old_fmt, fmt, everything),
        pictures=order or edge_diagrams(diff, fmt),
        legend=fmt.say("diff.phrase.legend_order" if order else "diff.phrase.legend_edges"),
    )


def _title(old: Revision, new: Revision, fmt: Phrases) -> Markup:
    def named(side: Revision) -> Markup:
        if side.revision is None or side.commit is None:
            return fmt.say("diff.phrase.disk")
        short = fmt.code(short_commit(side.commit))
        if side.commit.startswith(side.revision):
            return short
        return fmt.aside(fmt.code(side.revision), short)

    return fmt.say("diff.phrase.title", old=named(old), new=named(new))


def _summary(diff: Diff, fmt: Phrases) -> list[Markup]:
    said = []
    if diff.is_empty:
        said.append(
            fmt.say("diff.phrase.none_declared" if diff.declared_only else "diff.phrase.none")
        )
    if any(size.renumbered or size.before != size.after for size in diff.sizes):
        said += [size_sentence(size, fmt) for size in diff.sizes]
    if diff.arch:
        said.append(fmt.say("diff.phrase.arch", arch=diff.arch))
    if diff.declared_only:
        said.append(fmt.say("diff.phrase.declared"))
    return said
