"""What the docs say about passes: sentences to quote, and claims that the code contradicts."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from passflow.extract.prose import read_prose
from passflow.extract.words import in_its_language, sentences
from passflow.graph.order import arch_groups, effective_order, strategy_order, timeline
from passflow.knowledge import layout, prose
from passflow.model import Model, Place, Text
from passflow.model.prose import Claim, Disagreement, Statement
from passflow.source.cache import Cache
from passflow.source.tree import Tree
from passflow.topics.corpus import Corpus

_VALUE = re.compile(prose.VALUE_WORDS, re.IGNORECASE)
_USE = re.compile(prose.USE_WORDS, re.IGNORECASE)
# A sentence that points outside itself cannot be quoted alone, and a table row is no sentence.
_NOT_QUOTABLE = re.compile(r"如下|下面|以下|[:：]$|\|")
_CELL_LABEL = re.compile(r"^.*\|\s*|^(?:含义|说明)：")
_SENTENCE_LENGTHS = range(12, 260)
_MOST_STATEMENTS = 3


def statements(
    passes: Iterable[str], tree: Tree, model: Model, cache: Cache, *, docs: Sequence[Path] = ()
) -> dict[str, tuple[Statement, ...]]:
    """For each pass, the tree's sentences on its value and typical use: a few of each, best first."""
    found: dict[str, list[Statement]] = {name: [] for name in passes}
    if model.declared_only:
        return dict.fromkeys(found, ())
    corpus = Corpus(model, read_prose(tree, model, cache, docs))
    for name, said in found.items():
        for purpose in model.passes[name].purposes:
            if purpose.source:
                said += _quotable(purpose.text.say("en"), purpose.source, "")
    for passage in sorted(corpus.prose.passages, key=lambda passage: passage.tie == "nearby"):
        # The rest of a maintainer's note is advice on debugging, whatever words it uses.
        is_note = passage.file.startswith(prose.NOTES) or bool(passage.sources)
        subjects = set(corpus.subjects(passage))
        if (
            len(subjects) == 1
            and subjects <= found.keys()
            and (passage.tie == "goal" or not is_note)
        ):
            option = passage.options[0] if passage.options else ""
            for line, text in zip(passage.lines.numbers, passage.lines.texts, strict=True):
                found[min(subjects)] += _quotable(text, Place(passage.file, line), option)

    def best(said: list[Statement], kind: str) -> list[Statement]:
        distinct = {s.text: s for s in reversed(said) if s.kind == kind}
        return [s for s in dict.fromkeys(said) if distinct.get(s.text) == s][:_MOST_STATEMENTS]

    return {name: (*best(said, "value"), *best(said, "use")) for name, said in found.items()}


def _quotable(text: str, place: Place, option: str) -> Iterator[Statement]:
    for whole in sentences(text):
        sentence = _CELL_LABEL.sub("", whole)
        if len(sentence) in _SENTENCE_LENGTHS and not _NOT_QUOTABLE.search(sentence):
            if _USE.search(sentence):
                yield Statement("use", in_its_language(sentence), place, option)
            elif _VALUE.search(sentence):
                yield Statement("value", in_its_language(sentence), place, option)


def disagreements(
    tree: Tree,
    model: Model,
    cache: Cache,
    *,
    passes: Iterable[str] | None = None,
    docs: Sequence[Path] = (),
) -> list[Disagreement]:
    """The claims of the docs that the code contradicts, on `passes` or else on every pass."""
    if model.declared_only:
        return []
    wanted = set(model.passes if passes is None else passes)
    judge = _Judge(tree, model)
    claims = (c for c in read_prose(tree, model, cache, docs).claims if c.subject in wanted)
    return list(dict.fromkeys(found for claim in claims if (found := judge.of(claim))))


class _Judge:
    """Checks claims. Where the model has doubts of its own, it lets them stand."""

    def __init__(self, tree: Tree, model: Model) -> None:
        self._tree = tree
        self._model = model
        self._order = timeline(model)
        self._is_whole = not any(strategy.unresolved for strategy in model.strategies.values())

    def of(self, claim: Claim) -> Disagreement | None:
        name, value = claim.subject, claim.value
        found = self._model.passes[name]
        if name not in self._order:
            return None

        def wrong(en: str, zh: str, code: Place, *others: str) -> Disagreement:
            return Disagreement(Text(en, zh), claim.source, code, (name, *others), claim.kind)

        if claim.kind in ("after", "before", "requires") and value in self._order:
            first, second = (name, value) if claim.kind == "before" else (value, name)
            if not self._can_precede(first, second):
                return wrong(
                    f"The docs put {first} before {second}, but it runs after it.",
                    f"文档称 {first} 在 {second} 之前，实际在其之后执行。",
                    self._entries(first)[0][1],
                    value,
                )
            if (
                claim.kind == "requires"
                and value not in found.requires
                and not self._model.unresolved
            ):
                return wrong(
                    f"The docs call {value} a hard prerequisite of {name}, but no rule declares it.",
                    f"文档称 {name} 硬依赖 {value}，但依赖规则中没有声明。",
                    found.requires_source or found.source,
                    value,
                )
        elif claim.kind == "stage" and found.stage and found.stage not in value.split():
            said = value.replace(" ", "/")
            return wrong(
                f"The docs put {name} in the {said} stage, but its code lies in {found.stage}.",
                f"文档称 {name} 属于 {said} 阶段，其代码实际位于 {found.stage}。",
                found.source,
            )
        elif claim.kind == "file" and not self._tree_has(value):
            return wrong(
                f"The docs list {value} as a source file of {name}, but there is no such file.",
                f"文档称 {value} 是 {name} 的源文件，但该文件不存在。",
                found.source,
            )
        elif (
            claim.kind == "folder"
            and found.class_name
            and f"/{value}/" not in f"/{found.source.file}"
        ):
            folder = found.source.file.rpartition("/")[0]
            return wrong(
                f"The docs place {name} in {value}, but it lies in {folder}.",
                f"文档称 {name} 位于 {value}，实际位于 {folder}。",
                found.source,
            )
        elif claim.kind == "index" and self._is_whole:
            indices = self._indices(name)
            if indices and int(value) not in indices:
                now = [f"Pass_{index:02d} ({', '.join(on)})" for index, on in indices.items()]
                return wrong(
                    f"An example in the docs shows Pass_{value}_{name}; here it is {' or '.join(now)}.",
                    f"文档示例中的目录为 Pass_{value}_{name}，当前序号为 {' 或 '.join(now)}。",
                    self._entries(name)[0][1],
                )
        elif claim.kind == "stop":
            for stop in self._model.stage_stops:
                if stop.identifier == name and stop.before:
                    return wrong(
                        f"The docs say that compile stage {stop.stage} ends after {name}, but it ends before {name} runs.",
                        f"文档称 compile_stage={stop.stage} 在 {name} 之后终止，实际在它执行之前就已终止。",
                        stop.source,
                    )
        return None

    def _entries(self, name: str) -> list[tuple[tuple[int, int], Place]]:
        """Each run of a pass in one compile: when, and its entry."""
        strategies = (self._model.strategies[s] for s in strategy_order(self._model))
        return [
            ((i, j), entry.source)
            for i, strategy in enumerate(strategies)
            for j, entry in enumerate(strategy.entries)
            if entry.name == name
        ]

    def _can_precede(self, first: str, second: str) -> bool:
        return self._entries(first)[0][0] < self._entries(second)[-1][0]

    def _tree_has(self, path: str) -> bool:
        def within(folder: str) -> bool:
            return any(f"/{file}".endswith(f"/{path}") for file in self._tree.files(folder))

        return within(layout.PASSES) or within(layout.SOURCES) or within(layout.PUBLIC_HEADERS)

    def _indices(self, name: str) -> dict[int, list[str]]:
        indices: dict[int, list[str]] = {}
        for group in arch_groups(self._model):
            for strategy in self._model.strategies:
                for slot in effective_order(self._model, strategy, group[0]):
                    if slot.name == name:
                        on = indices.setdefault(slot.index, [])
                        on += [arch for arch in group if arch not in on]
        return indices
