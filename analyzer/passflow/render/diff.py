"""The comparison of two trees, for a terminal and as Markdown."""

from typing import NamedTuple

from markupsafe import Markup

from passflow.graph.diff import Diff
from passflow.model import Lang
from passflow.render.diff_diagrams import edge_diagrams, order_diagrams
from passflow.render.diff_words import BOOKS, sections, size_sentence
from passflow.render.pen import Links
from passflow.render.phrases import Phrases


class End(NamedTuple):
    """One of the two trees."""

    revision: str | None
    """As the user wrote it; None for the files on disk."""
    commit: str | None
    links: Links = Links()


def diff_text(diff: Diff, old: End, new: End, lang: Lang, everything: bool = False) -> str:
    # Told of no files, a pen writes whole paths, which a terminal can open.
    pen = Phrases(lang, plain=True, books=BOOKS)
    lines = [_title(old, new, pen), *_summary(diff, pen)]
    for section in sections(diff, pen, pen, everything):
        lines += [Markup(), section.title, *(Markup(f"  {line}") for line in section.lines)]
    return "\n".join(map(str, lines))


def diff_markdown(diff: Diff, old: End, new: End, lang: Lang, everything: bool = False) -> str:
    from passflow.render.markdown import render

    old_pen, pen = (Phrases(lang, diff, end.links, books=BOOKS) for end in (old, new))
    order = order_diagrams(diff, pen)
    return render(
        "diff.md.j2",
        pen,
        title=_title(old, new, pen),
        lead=_summary(diff, pen),
        sections=sections(diff, old_pen, pen, everything),
        pictures=order or edge_diagrams(diff, pen),
        legend=pen.t("diff.legend_order" if order else "diff.legend_edges"),
    )


def _title(old: End, new: End, pen: Phrases) -> Markup:
    def named(end: End) -> Markup:
        if end.revision is None or end.commit is None:
            return pen.t("diff.disk")
        short = pen.code(end.commit[:9])
        if end.commit.startswith(end.revision):
            return short
        return pen.aside(pen.code(end.revision), short)

    return pen.t("diff.title", old=named(old), new=named(new))


def _summary(diff: Diff, pen: Phrases) -> list[Markup]:
    said = []
    if diff.is_empty:
        said.append(pen.t("diff.none_declared" if diff.declared_only else "diff.none"))
    if any(size.renumbered or size.before != size.after for size in diff.sizes):
        said += [size_sentence(size, pen) for size in diff.sizes]
    if diff.arch:
        said.append(pen.t("diff.arch", arch=diff.arch))
    if diff.declared_only:
        said.append(pen.t("diff.declared"))
    return said
