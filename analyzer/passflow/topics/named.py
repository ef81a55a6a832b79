"""What a question names outright: passes, dump folders, files, options, states, identifiers."""

import re
from dataclasses import dataclass, field

from passflow import spelling
from passflow.graph.order import arch_groups, effective_order
from passflow.knowledge import layout
from passflow.lookup.names import NameIndex, last_part
from passflow.model import Message, joined, message
from passflow.model.words import words
from passflow.spelling import fold
from passflow.topics import usage
from passflow.topics.corpus import Corpus
from passflow.topics.glossary import Glossary
from passflow.topics.ownership import unit
from passflow.topics.selection import MOST_CORE, Chosen, core
from passflow.workspace import Workspace

_TOKEN = re.compile(r"[A-Za-z_]\w*(?:(?:::|[./-])\w+)*", re.ASCII)
_IDENTIFIER = re.compile(r"[A-Za-z0-9]_|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|::|^[A-Z][A-Z0-9]{3,}$")
_INDEX = re.compile(
    r"(?<![a-z])pass_(\d{1,3})(?!\d|_[a-z])|第 ?(\d{1,3}) ?[个号] ?pass", re.IGNORECASE
)
_MOST_TOKENS = 60
_MOST_LOOKUPS = 6
_LONGEST_NAME = 9
_SHORTEST_PLAIN_STATE = 9
_SHORTEST_TYPO = 8
"""A shorter word that is nearly a name is as often an ordinary one."""


@dataclass
class NamedThings:
    passes: list[Chosen] = field(default_factory=list)
    """Those of a pass, file or option that the question names."""
    users: list[Chosen] = field(default_factory=list)
    """Those that touch a state or identifier that it names; a log line is full of these."""
    options: list[str] = field(default_factory=list)
    states: list[str] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)
    rest: str = ""
    """The question without what was recognised."""


class NameReader:
    def __init__(self, workspace: Workspace, corpus: Corpus, glossary: Glossary) -> None:
        self._glossary = glossary
        self._workspace = workspace
        self._corpus = corpus
        self._model = corpus.model
        self._index = NameIndex(corpus.model)

    def read(self, question: str, *, look_in_code: bool) -> NamedThings:
        named = NamedThings()
        for found in _INDEX.finditer(question):
            named.passes += self._at_index(int(found[1] or found[2]))
        named.rest = _INDEX.sub(" pass ", question)
        lookups = _MOST_LOOKUPS if look_in_code else 0
        for token in list(dict.fromkeys(_TOKEN.findall(named.rest)))[:_MOST_TOKENS]:
            known = (
                self._option(token, named) or self._file(token, named) or self._pass(token, named)
            )
            if not known and lookups and _IDENTIFIER.search(token):
                lookups -= 1
                known = self._in_code(token, named)
            elif not known and len(token) >= _SHORTEST_PLAIN_STATE and token.isalpha():
                known = self._is_coined(token) and self._state(token, named)
            if known or (len(token) >= _SHORTEST_TYPO and self._misspelt(token, named)):
                whole = rf"(?<!\w){re.escape(token)}(?!\w)(?: ?= ?[\w\"'-]+)?"
                named.rest = re.sub(whole, " pass ", named.rest, flags=re.ASCII)
        return named

    def spelt_out(self, text: str) -> list[str]:
        """The passes whose whole names stand in a text, in any case and with any separators."""
        said, found, at = words(text), [], 0
        while at < len(said):
            runs = (
                "".join(said[at:end]) for end in range(min(len(said), at + _LONGEST_NAME), at, -1)
            )
            if name := next(
                (self._index.passes[run] for run in runs if run in self._index.passes), None
            ):
                found.append(name)
            at += 1
        return [name for name in found if not any(name != o and name in o for o in found)]

    def _pass(self, token: str, named: NamedThings) -> bool:
        names = (
            self.spelt_out(token) if "-" not in token or fold(token) in self._index.passes else []
        )
        for name in names:
            found = self._model.passes[name]
            if found.registered:
                named.passes.append(core(name, message("topics.named.name"), found.source))
            else:
                named.notes.append(message("topics.note.unregistered", name=name))
        return bool(names)

    def _at_index(self, index: int) -> list[Chosen]:
        model = self._model
        groups = arch_groups(model) if model.default_strategy in model.strategies else []
        arches: dict[str, list[str]] = {}
        slots = {}
        for group in groups:
            for slot in effective_order(model, model.default_strategy, group[0])[index : index + 1]:
                arches.setdefault(slot.name, []).extend(group)
                slots[slot.name] = slot
        return [
            core(
                name,
                message("topics.named.index", folder=slot.dump_folder, arches=joined(arches[name])),
                slot.source,
            )
            for name, slot in slots.items()
        ]

    def _option(self, token: str, named: NamedThings) -> bool:
        if token not in self._model.options and not _IDENTIFIER.search(last_part(token)):
            return False
        keys = self._index.options_named(token)
        users = [c for key in keys for c in usage.of_option(key, self._corpus)]
        named.options += keys
        named.passes += users
        if keys and not users:
            named.notes.append(message("topics.note.unread_option", key=keys[0]))
        return bool(keys)

    def _file(self, token: str, named: NamedThings) -> bool:
        base = token.rpartition("/")[2]
        if base.endswith(layout.CPP_SUFFIXES):
            base = unit(base)
        elif "_" not in base or fold(base) in self._index.passes:
            return False
        files = [
            f
            for s in reversed(layout.CPP_SUFFIXES)
            for f in self._corpus.files_named.get(base + s, ())
        ]
        files = [file for file in files if file.endswith(token)] or files
        users = usage.of_file(files[0], self._corpus) if files else []
        named.passes += users
        return bool(users)

    def _is_coined(self, token: str) -> bool:
        """Whether a word in lower case can be an identifier, such as `memoryrange`."""
        return not self._glossary.longest(words(token))[1]

    def _state(self, token: str, named: NamedThings) -> bool:
        meant = self._index.states_named(token)
        states = [state for state in meant if self._model.states[state].kind != "config"]
        users = usage.of_state(states, named.rest, self._model) if states else []
        named.states += states
        named.users += users
        return bool(users)

    def _in_code(self, token: str, named: NamedThings) -> bool:
        if token.isupper() and token.isalnum():  # an opcode, or else an acronym such as BF16
            return self._is_coined(token) and self._state(token, named)
        if self._state(token, named):
            return True
        if runners := usage.of_function(token, self._workspace, self._corpus):
            named.users += runners
            if len(runners) > MOST_CORE:
                named.notes.append(message("topics.note.many_runners", name=token, n=len(runners)))
            return True
        users = usage.of_identifier(re.split(r"::|[./-]", token)[-1], self._workspace, self._corpus)
        named.users += users
        return bool(users)

    def _misspelt(self, token: str, named: NamedThings) -> bool:
        last = re.sub(r"(?i)^pass_\d+_", "", last_part(token))
        right = spelling.english(fold(last), [*self._index.passes, *self._index.options])
        if not right or self._corpus.occurrences(last) > 2:
            return False
        is_pass = right in self._index.passes
        meant = self._index.passes[right] if is_pass else self._index.options[right][0]
        named.notes.append(read_as(last, meant))
        return self._pass(meant, named) if is_pass else self._option(meant, named)


def read_as(typed: str, meant: str) -> Message:
    return message("topics.note.read_as", typed=typed, meant=meant)
