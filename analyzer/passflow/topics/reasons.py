"""The wording of why a pass matches a question's words."""

import re

from passflow.model import Model
from passflow.topics.corpus import Field, Match
from passflow.topics.selection import Chosen, core
from passflow.topics.terms import Term

_WHERE: dict[Field, tuple[str, str]] = {
    "name": ("its name", "名称"),
    "purpose": ("its stated purpose", "仓库对它的说明"),
    "summary": ("passflow's summary of it", "passflow 对它的概括"),
    "folder": ("its folder, {}", "所在目录 {} "),
    "file": ("its file {}", "源文件名 {} "),
    "option": ("its option {}", "它读取的选项 {} 的说明"),
    "docs": ("the docs on it", "相关文档"),
    "code": ("its code ({})", "代码（{}）"),
    "comment": ("its comments", "注释"),
    "message": ("its log messages", "日志文本"),
}
_MOST_TERMS = 4


def ranked_reason(name: str, matches: list[tuple[Term, Match]], model: Model) -> Chosen:
    """Says where the strongest terms show, and cites the best place other than the name."""
    best = sorted(matches, key=lambda pair: -pair[1].strength)[:_MOST_TERMS]
    best = [pair for pair in best if pair[1].strength >= 0.3 * best[0][1].strength]
    by_place: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for term, match in best:
        subject = match.source.lines.texts[match.row]
        if match.source.field == "file":
            subject = match.source.file.rpartition("/")[2]
        en, zh = (where.format(subject) for where in _WHERE[match.source.field])
        by_place.setdefault((en, zh), []).append(_quoted(term, match))

    english = "; ".join(
        f"{', '.join(en for en, _ in said)} in {where[0]}" for where, said in by_place.items()
    )
    chinese = "；".join(
        f"{where[1]}中有{'、'.join(zh for _, zh in said)}" for where, said in by_place.items()
    )
    cited = [match.place for _, match in best if match.source.field != "name" and match.place]
    named = any(match.source.field == "name" for _, match in best)
    source = cited[0] if cited else model.passes[name].source if named else None
    return core(name, f"Matches {english}.", f"{chinese}。", source)


def _quoted(term: Term, match: Match) -> tuple[str, str]:
    """The word as the text spells it, with the question's word if that is another."""
    spaced = r"[\W_]*".join(map(re.escape, match.word.split()))
    spelt = re.search(spaced, match.source.lines.texts[match.row], re.IGNORECASE)
    word = spelt[0] if spelt else match.word
    if word[:3].lower() == term.said[:3] or match.word in term.said:
        return f"“{word}”", f"“{word}”"
    return f"“{word}” (for “{term.said}”)", f"“{word}”（对应“{term.said}”）"
