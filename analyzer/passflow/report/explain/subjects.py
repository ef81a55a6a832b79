"""What a name given to `explain` stands for, in any of its spellings."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Literal

from passflow.errors import PassflowError, closest
from passflow.knowledge import layout, prose, runs
from passflow.model import Fact, Model, joined, listed, message
from passflow.model.words import HAN
from passflow.source.tree import Tree
from passflow.topics.usage import fold

Kind = Literal["pass", "option", "state", "file", "folder"]

_DUMP = re.compile(r"(?:pass|before|after)_(\d{1,4})(?:_(.+))?", re.IGNORECASE)
_LINE = re.compile(r"(:\d+)+$")
_SENTENCE = re.compile(r"[\n\[]|\A(?=.*\s)[^/]*(?:::|->|\.(?!(?:cpp|h)\b))[^/]*\Z|[.:!;] ")
_LONGEST_NAME = 1000
_MOST_LISTED = 8


class Subject(Fact, frozen=True):
    kind: Kind
    name: str
    """As the model spells it. For a dump folder, the pass that it names, if any."""
    index: int | None = None
    """The number of a dump folder."""


def unquoted(typed: str) -> str:
    return typed.strip().strip("`'\"").removesuffix("()")


def _last(name: str) -> str:
    return re.split(r"::|\.|->", name)[-1]


class SubjectFinder:
    def __init__(self, model: Model, tree: Tree) -> None:
        self._model = model
        self._tree = tree

    def find(self, typed: str, strictly: bool = False) -> list[Subject]:
        """Everything of the first kind that `typed` can mean.

        `strictly` is for what may be a sentence, which is not the name that it ends with.
        """
        name = unquoted(typed).replace("\\", "/").rstrip("/")
        if not fold(name) or len(name) > _LONGEST_NAME:
            return []
        if strictly and (HAN.search(name.rpartition("/")[2]) or _SENTENCE.search(name)):
            return []
        for find in (self._exact, self._folder, self._file, self._pass, self._option, self._state):
            if found := find(name):
                return found
        return self._file(name + ".cpp") or self._file(name + ".h")

    def _exact(self, name: str) -> list[Subject]:
        if name in self._model.passes:
            return [Subject("pass", name)]
        return [Subject("option", name)] if name in self._model.options else []

    def _folder(self, name: str) -> list[Subject]:
        for part in name.split("/"):
            if found := _DUMP.fullmatch(part):
                # A dump file has the function's name after the pass's.
                words = (found[2] or "").partition(".")[0].split("_")
                starts = (fold("".join(words[:end])) for end in range(len(words), 0, -1))
                named = next((self._passes[s] for s in starts if s in self._passes), "")
                return [Subject("folder", named, int(found[1]))] if named or not found[2] else []
        return []

    def _file(self, name: str) -> list[Subject]:
        path = "/" + _LINE.sub("", name).removeprefix("./").lower()
        if not path.endswith(layout.CPP_SUFFIXES):
            return []
        files = [f for f in self._files if f"/{f.lower()}".endswith(path)]
        files = files or [f for f in self._files if path.endswith(f"/{f.lower()}")]
        return [Subject("file", file) for file in files]

    def _pass(self, name: str) -> list[Subject]:
        folded = fold(name.rpartition("::")[2])
        spellings = (folded, folded.removesuffix("pass"), folded.removeprefix("pass"))
        return [Subject("pass", self._passes[s]) for s in spellings if s in self._passes][:1]

    def _option(self, name: str) -> list[Subject]:
        folded, options = fold(_last(name).removeprefix("KEY_")), self._model.options
        keys = [key for key in options if fold(key) == fold(name)] or [
            key
            for key, option in options.items()
            if folded and folded in (fold(_last(key)), fold(option.member))
        ]
        return [Subject("option", key) for key in keys]

    def _state(self, name: str) -> list[Subject]:
        states, last = self._model.states, _last(name)
        if name in states:
            return [Subject("state", name)]
        stems = [last.removeprefix(verb) for verb in prose.ACCESSOR_VERBS]
        opcode = prose.OPCODE_PREFIX + runs.OPCODE_SPELLINGS.get(last, last)
        plain, opcodes = [[last], stems], [[opcode]]
        for spellings in opcodes + plain if last.isupper() else plain + opcodes:
            wanted = set(map(fold, spellings)) - {""}
            found = [n for n, s in states.items() if wanted & {fold(_last(n)), fold(s.key)}]
            scoped = [n for n in found if fold(n) == fold(name)]
            if found:
                return [Subject("state", n) for n in scoped or found]
        dumped = (members for key, members in runs.FIELDS.items() if name in (key, _last(key)))
        return [Subject("state", n) for members in dumped for n in members if n in states]

    @cached_property
    def _passes(self) -> dict[str, str]:
        model = self._model
        pairs = [
            *((_last(s), n) for n, p in model.passes.items() for s in (p.class_name, p.own_name)),
            *((key, each.name or "") for key, each in model.enumerators.items()),
            *((e.identifier, e.name) for s in model.strategies.values() for e in s.entries),
            *((name, name) for name in model.passes),
        ]
        return {fold(spelt): name for spelt, name in pairs if spelt and name in model.passes}

    @cached_property
    def _files(self) -> list[str]:
        folders = (layout.SOURCES, layout.PUBLIC_HEADERS)
        return [f for folder in folders for f in self._tree.files(folder, layout.CPP_SUFFIXES)]

    def unknown(self, typed: str, also: Iterable[str] = ()) -> PassflowError:
        """`also` are further names that it may misspell."""
        model, name = self._model, unquoted(typed)
        if not fold(name) or len(name) > _LONGEST_NAME:
            return PassflowError(message("explain.error.no_name"))
        last = _DUMP.sub(r"\2", _LINE.sub("", name).rpartition("/")[2])
        if last.endswith(layout.CPP_SUFFIXES):
            known = {file.rpartition("/")[2]: file.rpartition("/")[2] for file in self._files}
        else:
            last = _last(last)
            known = {_last(n): n for n in (*also, *model.states, *model.options, *model.passes)}
        guess = closest(last, known)
        containing = [full for short, full in known.items() if fold(last) in fold(short)]
        guesses = [known[guess]] if guess else []
        guesses += sorted(containing, key=lambda n: n not in model.passes)[:3] if last[2:] else []
        said = [message("explain.error.unknown", name=repr(name))]
        if guesses:
            names = joined(map(repr, dict.fromkeys(guesses)), "or")
            said.append(message("explain.error.guess", names=names))
        if model.declared_only:
            said.append(message("explain.error.declared"))
        elif not guesses:
            said.append(message("explain.error.question"))
        return PassflowError(joined(said, "sentence"))


def ambiguous(typed: str, meanings: Iterable[str]) -> PassflowError:
    names = listed(meanings, _MOST_LISTED)
    return PassflowError(message("explain.error.ambiguous", typed=repr(typed), names=names))
