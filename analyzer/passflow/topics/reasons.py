"""The wording of why a pass matches a question's words."""

import re

from passflow.model import Model
from passflow.topics.corpus import Field, Match
from passflow.topics.selection import Chosen, core
from passflow.topics.terms import Term

_WHERE: dict[Field, tuple[str, str]] = {
    "name": ("its name has", "名称含"),
    "purpose": ("its stated purpose has", "仓库中的用途说明提到"),
    "summary": ("passflow's summary of it has", "passflow 的概括提到"),
    "folder": ("its folder {} has", "所在目录 {} 含"),
    "file": ("its file name {} has", "源文件名 {} 含"),
    "option": ("its option {} is about", "所读选项 {} 涉及"),
    "docs": ("the docs on it have", "相关文档提到"),
    "code": ("{} in its code has", "代码中的 {} 含"),
    "comment": ("its comments have", "注释提到"),
    "message": ("its log messages have", "日志提到"),
}
_MOST_TERMS = 4


def ranked_reason(name: str, matches: list[tuple[Term, Match]], model: Model) -> Chosen:
    """Says where the strongest terms show, and cites the best place other than the name."""
    best = sorted(matches, key=lambda pair: -pair[1].strength)[:_MOST_TERMS]
    best = [pair for pair in best if pair[1].strength >= 0.3 * best[0][1].strength]
    shown = [pair for pair in matches if pair in best]  # in the question's order

    by_place: dict[tuple[str, ...], list[str]] = {}
    for _, match in sorted(shown, key=lambda pair: list(_WHERE).index(pair[1].source.field)):
        subject = match.source.lines.texts[match.row]
        if match.source.field == "file":
            subject = match.source.file.rpartition("/")[2]
        where = tuple(wording.format(subject) for wording in _WHERE[match.source.field])
        by_place.setdefault(where, []).append(f"“{_as_spelt(match)}”")
    asked = list(dict.fromkeys(f"“{term.said}”" for term, _ in shown))
    english = "; ".join(f"{where[0]} {', '.join(said)}" for where, said in by_place.items())
    chinese = "；".join(f"{where[1]}{''.join(said)}" for where, said in by_place.items())

    cited = [match.place for _, match in best if match.source.field != "name" and match.place]
    named = any(match.source.field == "name" for _, match in best)
    source = cited[0] if cited else model.passes[name].source if named else None
    en, zh = f"Matches {', '.join(asked)}: {english}.", f"匹配{''.join(asked)}：{chinese}。"
    return core(name, en, zh, source)


def _as_spelt(match: Match) -> str:
    spaced = r"[\W_]*".join(map(re.escape, match.word.split()))
    spelt = re.search(spaced, match.source.lines.texts[match.row], re.IGNORECASE)
    return spelt[0] if spelt else match.word
