"""What each pass is for: as the tree states it, and then in passflow's own words."""

import re
from collections.abc import Iterator

from passflow.extract.prose import doc_files
from passflow.knowledge import layout
from passflow.model import Model, Pass, Place, Purpose
from passflow.model.prose import own_purposes
from passflow.source.tree import Tree

_BRIEF = re.compile(r"[\\@]brief\b.*?(?=\n[\s*]*(?:\n|[\\@]\w)|\*/)", re.DOTALL)
_HEAD_END = re.compile(r"^[ \t]*(?:#[ \t]*include|namespace|class)\b", re.MULTILINE)
_NOT_A_PURPOSE = re.compile(r"(?:TODO|FIXME|NOLINT|clang-format)\b|.*[;{}]$")
_ABOUT_THE_FILE = re.compile(r"(?:Contains|Implementation of|This file|Declar|Defin)\w*\b")
_LIST_START = re.compile(r"\d[\d.]*[.、) ]|[\\@]\w|.{0,12}[:：]$")
_HEADING_OR_ROW = re.compile(r"\n(?:#[^\n]*|\|[^|\n]*\|[^|\n]*)")
_LONGEST = 240


def purpose_files(tree: Tree, model: Model) -> list[str]:
    """Every file that `read_purposes` looks at."""
    own = {file for found in model.passes.values() for file in _own_files(found)}
    return [*sorted(own), *doc_files(tree)]


def purposes_key(tree: Tree, model: Model) -> str:
    """Like a fingerprint of `purpose_files`, but it outlasts an edit to the body of a source."""
    own = [_own_files(found) for found in model.passes.values()]
    heads = [_head(tree, file) for files in own for file in files[1:]]
    whole = (*(file for files in own for file in files[:1]), *doc_files(tree))
    return repr((tree.fingerprint(whole), heads))


def read_purposes(tree: Tree, model: Model) -> dict[str, tuple[Purpose, ...]]:
    """The purposes of each pass, best first: class comment, docs, file comment, and ours."""
    from passflow.extract.prose.docs import stated_goals  # not on a cache hit
    from passflow.model.words import in_its_language

    in_docs: dict[str, list[tuple[Place, str]]] = {}
    names = frozenset(model.passes)
    for file in doc_files(tree):
        text = tree.text(file) or ""
        heads = "".join(_HEADING_OR_ROW.findall(f"\n{text}"))
        if not names.isdisjoint(re.findall(r"[A-Z][A-Za-z0-9]+", heads)):
            for name, line, goal in stated_goals(text, names):
                in_docs.setdefault(name, []).append((Place(file, line), goal))

    purposes = {}
    for name, found in model.passes.items():
        stated = [*_class_comment(tree, found), *in_docs.get(name, ()), *_briefs(tree, found)]
        by_text: dict[str, Purpose] = {}
        for place, text in stated:
            if line_of_text := _one_line(text, name):
                by_text.setdefault(line_of_text, Purpose(in_its_language(line_of_text), place))
        best_first = sorted(by_text, key=lambda text: bool(_ABOUT_THE_FILE.match(text)))
        purposes[name] = (*(by_text[text] for text in best_first), *own_purposes(name))
    return purposes


def _own_files(found: Pass) -> list[str]:
    """The file of the class, and the source file of the same name."""
    if not found.class_name:
        return []
    stem = found.source.file.rpartition(".")[0]
    sources = (stem + s for s in layout.CPP_SUFFIXES if s not in layout.CPP_HEADERS)
    return list(dict.fromkeys([found.source.file, *sources]))


def _class_comment(tree: Tree, found: Pass) -> Iterator[tuple[Place, str]]:
    """The comment that ends on the line above the class."""
    if not found.class_name:
        return
    above = (tree.text(found.source.file) or "").split("\n")[: found.source.line - 1]
    start = len(above)
    if above and above[-1].rstrip().endswith("*/"):
        start = next((i for i in reversed(range(start)) if "/*" in above[i]), start)
        if start < len(above) and not above[start].lstrip().startswith("/*"):
            return  # it remarks on the code before it
    else:
        while start and above[start - 1].lstrip().startswith("//"):
            start -= 1
    yield from _opening(found.source.file, "\n".join(above[start:]), start + 1)


def _briefs(tree: Tree, found: Pass) -> Iterator[tuple[Place, str]]:
    for file in _own_files(found):
        head = _head(tree, file)
        if brief := _BRIEF.search(head):
            yield from _opening(file, brief[0], head.count("\n", 0, brief.start()) + 1)


def _head(tree: Tree, file: str) -> str:
    """What stands before a file's code."""
    text = tree.text(file) or ""
    end = _HEAD_END.search(text)
    return text[: end.start()] if end else ""


def _opening(file: str, comment: str, line: int) -> Iterator[tuple[Place, str]]:
    """A comment's text up to its first gap or list, without a title such as `Name:`."""
    from passflow.extract.prose.code import comment_lines

    kept: list[tuple[int, str]] = []
    for number, said in comment_lines(comment, line):
        if kept and (number > kept[-1][0] + 1 or _LIST_START.match(said)):
            break
        if not re.fullmatch(r"\w+ ?[:：]|[\\@]\w.*", said, re.ASCII):
            kept.append((number, said))
    if kept:
        yield Place(file, kept[0][0]), " ".join(said for _, said in kept)


def _one_line(text: str, name: str) -> str:
    """The first sentence, or nothing if it says no more than the name does."""
    from passflow.model.words import HAN, sentences, words

    text = re.sub(rf"^{re.escape(name)}\s*[:：]\s*", "", " ".join(text.split()))
    first = next(iter(sentences(text)), "")
    news = set(words(first)) - {*words(name), name.lower(), "pass", "the", "class"}
    if _NOT_A_PURPOSE.match(first) or (len(news) < 2 and not HAN.search(first)):
        return ""
    return first if len(first) <= _LONGEST else first[: _LONGEST - 1] + "…"
