"""What a name given to `explain` stands for, in any of its spellings."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Literal

from passflow.errors import PassflowError
from passflow.knowledge import layout
from passflow.lookup.names import NameIndex, last_part
from passflow.model import Fact, Model, joined, listed, message
from passflow.model.words import HAN
from passflow.source.tree import Tree
from passflow.spelling import closest, fold

SubjectKind = Literal["pass", "option", "state", "file", "folder"]

_DUMP = re.compile(r"(?:pass|before|after)_(\d{1,4})(?:_(.+))?", re.IGNORECASE)
_LINE = re.compile(r"(:\d+)+$")
_SENTENCE = re.compile(r"[\n\[]|\A(?=.*\s)[^/]*(?:::|->|\.(?!(?:cpp|h)\b))[^/]*\Z|[.:!;] ")
_LONGEST_NAME = 1000
_MOST_LISTED = 8
_MOST_GUESSES = 3


class Subject(Fact, frozen=True):
    kind: SubjectKind
    name: str
    """As the model spells it. For a dump folder, the pass that it names, if any."""
    index: int | None = None
    """The number of a dump folder."""


def unquoted(typed: str) -> str:
    return typed.strip().strip("`'\"").removesuffix("()")


class SubjectFinder:
    def __init__(self, model: Model, tree: Tree) -> None:
        self._model = model
        self._tree = tree
        self._index = NameIndex(model)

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
                named = next((self._index.passes[s] for s in starts if s in self._index.passes), "")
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
        return [
            Subject("pass", self._index.passes[s]) for s in spellings if s in self._index.passes
        ][:1]

    def _option(self, name: str) -> list[Subject]:
        return [Subject("option", key) for key in self._index.options_named(name)]

    def _state(self, name: str) -> list[Subject]:
        return [Subject("state", state) for state in self._index.states_named(name)]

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
            last = last_part(last)
            known = {last_part(n): n for n in (*also, *model.states, *model.options, *model.passes)}
        guess = closest(last, known)
        containing = [full for short, full in known.items() if fold(last) in fold(short)]
        guesses = [known[guess]] if guess else []
        containing.sort(key=lambda name: name not in model.passes)
        guesses += containing[:_MOST_GUESSES] if last[2:] else []
        said = [message("explain.error.unknown", name=repr(name))]
        if guesses:
            names = joined(map(repr, dict.fromkeys(guesses)), "or")
            said.append(message("explain.error.guess", names=names))
        if model.declared_only:
            said.append(message("explain.error.declared"))
        elif not guesses or (name.isalpha() and name.islower()):  # a plain word may be a topic
            said.append(message("explain.error.question"))
        return PassflowError(joined(said, "sentence"))


def ambiguous(typed: str, meanings: Iterable[str]) -> PassflowError:
    names = listed(meanings, _MOST_LISTED)
    return PassflowError(message("explain.error.ambiguous", typed=repr(typed), names=names))
