"""The passes that use an option, a file, a state or any other identifier."""

import re
from collections.abc import Iterable, Iterator, Sequence

from passflow.graph.states import state_uses
from passflow.knowledge import declared, prose
from passflow.lookup.names import functions_named
from passflow.model import Access, Model, Place, message
from passflow.model.words import words
from passflow.topics.corpus import Corpus
from passflow.topics.selection import Chosen, core
from passflow.workspace import Workspace

_MOST_USERS = 8
_MOST_WRITERS = 5
_MOST_READERS = 3
_MOST_MENTIONS = 4
_IN_PASSING = 0.25
"""A pass with less of the main user's mentions of an identifier is not about it."""


def of_option(key: str, corpus: Corpus) -> list[Chosen]:
    """Its readers, and the passes that the docs name beside it; those that are both come first."""
    short = key.rpartition(".")[2]
    if short == declared.STAGE_OPTION:
        return list(_stage_stops(corpus))
    documented = corpus.documented(short)
    readers = corpus.readers.get(key, {})
    # Where many read it, most only call a shared helper that does.
    if len(readers) > _MOST_MENTIONS:
        owners = corpus.ownership.owners
        own = {n: a for n, a in readers.items() if n in documented or owners(a.source.file) == [n]}
        readers = own or readers
    chosen = []
    for name in sorted(readers, key=lambda name: name not in documented):
        access = readers[name]
        how = "option" if access.kind == "config" else "option_member"
        why = message(f"topics.named.{how}", key=key, state=access.state)
        chosen.append(core(name, why, access.source))
    beside = message("topics.named.option_docs", key=key)
    return chosen or [core(name, beside, place) for name, place in documented.items()]


def _stage_stops(corpus: Corpus) -> Iterator[Chosen]:
    for stop in corpus.model.stage_stops:
        if stop.identifier in corpus.passes:
            setting = f"{declared.STAGE_OPTION}={stop.stage}"
            key = "topics.named.stop_before" if stop.before else "topics.named.stop_after"
            yield core(stop.identifier, message(key, setting=setting), stop.source)


def of_file(file: str, corpus: Corpus) -> list[Chosen]:
    base, ownership = file.rpartition("/")[2], corpus.ownership
    owners, chosen = ownership.owners(file), []
    for name in owners if len(owners) <= 1 else ownership.users(file)[:_MOST_USERS]:
        found = corpus.model.passes[name]
        if ownership.is_home(file):
            chosen.append(core(name, message("topics.named.own_file", file=base), found.source))
        else:
            chosen.append(core(name, message("topics.named.file", file=base), Place(file, 1)))
    return chosen


def of_state(states: Sequence[str], question: str, model: Model) -> list[Chosen]:
    """The main writers and readers of the states that one name stands for."""
    mains = {use.main for name, use in state_uses(model, None).items() if name in states}
    own_words = set(words(states[0].rpartition(":")[2])) - {"op"}

    def alike(name: str) -> int:
        return len(own_words.intersection(words(name)))

    def importance(pair: tuple[str, Access]) -> tuple[bool, bool, int, bool, int]:
        name, access = pair
        return (
            name not in mains,
            access.in_check,
            -alike(name),
            access.effect == "test",
            -access.sites,
        )

    direct = sorted(
        (
            (name, access)
            for name, found in model.passes.items()
            if found.registered
            for access in found.accesses
            if access.state in states and access.effect != "copy"
            # A pass that is named after the state means it, by whatever routine.
            if not access.incidental or alike(name) > 1
        ),
        key=importance,
    )
    writers = _first_of_each(pair for pair in direct if pair[1].effect == "originate")
    readers = _first_of_each(pair for pair in direct if pair[1].mode == "read")
    wants_writers = re.search(prose.ASKS_WRITERS, question, re.IGNORECASE)
    wants_readers = re.search(prose.ASKS_READERS, question, re.IGNORECASE)
    if writers and wants_writers and not wants_readers:
        return writers[:_MOST_USERS]
    if wants_readers and not wants_writers:
        return [*readers[: _MOST_USERS - 1], *writers[:1]]
    writers = writers[:_MOST_WRITERS]
    only_read = [reader for reader in readers if all(reader.name != w.name for w in writers)]
    return [*writers, *only_read[:_MOST_READERS]]


def _first_of_each(pairs: Iterable[tuple[str, Access]]) -> list[Chosen]:
    chosen: dict[str, Chosen] = {}
    for name, access in pairs:
        kind = "opcode" if access.kind == "opcode" else "state"
        why = message(f"topics.named.{kind}_{access.mode}", state=access.state)
        chosen.setdefault(name, core(name, why, access.source))
    return list(chosen.values())


def of_function(token: str, workspace: Workspace, corpus: Corpus) -> list[Chosen]:
    """Every pass that can run a function: those in whose files it lies first, then by default."""
    call = f"{token.rpartition(':')[2]}(".encode()
    # The map of functions is slow to load, and most identifiers in a question are no functions.
    if not any(call in (workspace.tree.read(code.file) or b"") for code in corpus.prose.code):
        return []
    code_map = workspace.code_map()
    named = [r for overloads in functions_named(token, code_map.routines()) for r in overloads]
    routines = named[:_MOST_MENTIONS]
    runners = [
        (routine, reached)
        for routine, found in zip(
            routines, code_map.reached([r.source for r in routines]), strict=True
        )
        for reached in found
        if reached.name in corpus.passes
    ]
    runners.sort(
        key=lambda pair: (
            pair[1].name not in corpus.ownership.owners(pair[0].source.file),
            not pair[1].when.by_default,
            len(pair[1].chain),
        )
    )
    chosen: dict[str, Chosen] = {}
    for routine, reached in runners:
        key = "topics.named.function" if reached.when.by_default else "topics.named.function_off"
        source = reached.chain[-1].source if reached.chain else routine.source
        chosen.setdefault(reached.name, core(reached.name, message(key, name=routine.name), source))
    return list(chosen.values())


def of_identifier(name: str, workspace: Workspace, corpus: Corpus) -> list[Chosen]:
    """The few passes whose live code has an identifier or string. Many would say nothing."""
    needle, whole = name.encode(), re.compile(rf"\b{re.escape(name)}\b", re.ASCII)
    files: dict[str, list[tuple[int, str]]] = {}
    for code in corpus.prose.code:
        data = workspace.tree.read(code.file) or b""
        owners = corpus.ownership.owners(code.file)
        if needle in data and (count := len(whole.findall(data.decode(errors="replace")))):
            for owner in owners:
                files.setdefault(owner, []).append((-count, code.file))
    if len(files) > 2 * _MOST_MENTIONS:
        return []

    totals = {owner: -sum(count for count, _ in found) for owner, found in files.items()}
    chosen = []
    for owner in sorted(files, key=lambda owner: -totals[owner])[:_MOST_MENTIONS]:
        places = (_live_use(whole, workspace, file) for _, file in sorted(files[owner]))
        if totals[owner] >= _IN_PASSING * max(totals.values()) and (
            place := next(filter(None, places), None)
        ):
            chosen.append(core(owner, message("topics.named.identifier", name=name), place))
    return chosen


def _live_use(pattern: re.Pattern[str], workspace: Workspace, file: str) -> Place | None:
    code = workspace.code(file)
    found = pattern.search(code)
    return Place(file, code.count("\n", 0, found.start()) + 1) if found else None
