"""The declared model, with what its passes do. Each part is cached under all that it depends on."""

import hashlib
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import msgspec
from msgspec import structs

from passflow.cpp.effects.changes import foundation
from passflow.cpp.nesting import on_a_deep_stack
from passflow.extract.flow import ends
from passflow.extract.flow.describe import describe
from passflow.extract.flow.embeddings import embeddings
from passflow.extract.flow.gaps import unparsed
from passflow.extract.flow.incidental import GeneralRoutines
from passflow.extract.flow.roots import option_values
from passflow.extract.flow.states import describe_states
from passflow.extract.flow.stored import Inferred, StoredModel, unpacked
from passflow.extract.flow.survey import Survey
from passflow.knowledge import flow
from passflow.model import Option, Pass, Place, Refusal, Unresolved, message
from passflow.progress import Progress
from passflow.source.cache import Cache
from passflow.source.packing import pack
from passflow.source.workers import on_all_cores

_WORTH_A_WORKER = 3000
"""Functions still to evaluate, counted once for each pass."""
_encode = msgspec.msgpack.encode


class _Result(NamedTuple):
    packed: bytes
    key_names: dict[str, str]
    """What the attributes' keys were called. Which keys matter is known only afterwards, and a
    constant anywhere in the tree can give one another name."""


class _Task(NamedTuple):
    key: str
    size: int
    work: Callable[[], object]


def link(
    survey: Survey,
    options: Mapping[str, Option],
    overrides: Mapping[str, str],
    cache: Cache,
    progress: Progress,
) -> StoredModel:
    model = survey.model
    values_for = partial(option_values, model, options, overrides, survey.overruled)
    values = values_for()
    general, common = (
        GeneralRoutines(survey, values.get),
        (foundation(survey.program), model.arches),
    )

    digest = _digester(survey)

    def task(work: Callable[[], object], functions: list[int], *more: object) -> _Task:
        return _Task(digest(functions, (common, values, more)), len(functions), work)

    tasks = []
    for name, root in survey.roots.items():
        own = values_for(name)
        entries = [entry.function for entry in root.entries()]
        work = partial(describe, survey, root, own.get, general)
        tasks.append(
            task(work, survey.functions[name], own, root.cls.qualified, root.arches, entries)
        )
    shared = survey.summaries.reachable(id for id in survey.users if id in survey.shared)
    named = [zlib.crc32(survey.program.functions[id].facts.body) for id in survey.back_end]
    of_passes_too = sorted(survey.users.keys() & survey.front_end_functions)
    for end, functions, entries in (
        (ends.front_end_origins, survey.front_end_functions, [*survey.front_end, *of_passes_too]),
        (ends.back_end_reads, survey.back_end_functions, survey.back_end),
        (ends.general_refusals, shared, []),
    ):
        tasks.append(
            task(partial(end, survey, values.get), functions, end.__name__, entries, named)
        )
    *described, front_end, back_end, refused = _results(survey, tasks, cache, progress)
    bulk = dict(zip(survey.roots, described, strict=True))
    inferred: dict[str, Inferred] = {name: unpacked(data) for name, data in bulk.items()}
    accesses = (access for each in inferred.values() for access in each.accesses)
    outline = structs.replace(
        model,
        passes=_passes(survey, inferred),
        states=describe_states(survey, accesses, unpacked(front_end), unpacked(back_end)),
        refusals=_with_passes(survey, unpacked(refused)),
    )
    return StoredModel(outline, bulk)


def _digester(survey: Survey) -> Callable[[Iterable[int], object], str]:
    """Digests functions' summaries, where they stand, and what the whole tree decides of them."""
    stored, defined = survey.summaries.valid, survey.program.functions
    every = {*survey.users, *survey.front_end_functions, *survey.back_end_functions}
    marks = {
        id: _encode(
            (id, stored[id].digest, (f := defined[id].facts).line, f.parameters, f.template)
        )
        for id in every
    }
    roles = survey.general, survey.dispatchers, survey.shared, survey.overrides & every
    for role, ids in enumerate(roles):
        for id in ids:
            marks[id] += _encode(role)

    def digest(functions: Iterable[int], more: object) -> str:
        return hashlib.sha256(_encode(([*map(marks.__getitem__, functions)], more))).hexdigest()

    return digest


@on_a_deep_stack
def _results(survey: Survey, tasks: list[_Task], cache: Cache, progress: Progress) -> list[bytes]:
    """Packed: from the cache, or worked out on all cores."""
    found = {
        task.key: known.packed
        for task in tasks
        if (known := cache.get("inferred", task.key, _Result))
        and all(survey.key_name(text) == name for text, name in known.key_names.items())
    }
    missing = sorted((task for task in tasks if task.key not in found), key=lambda task: -task.size)

    def work(at: int) -> bytes:
        packed = pack(missing[at].work())
        cache.put("inferred", missing[at].key, _Result(packed, survey.key_names))
        return packed

    def tell(done: int) -> None:
        progress(message("flow.progress.evaluating"), done, len(missing))

    workers = sum(task.size for task in missing) // _WORTH_A_WORKER
    results = on_all_cores(work, len(missing), bytes, workers, tell)
    found |= zip((task.key for task in missing), results, strict=True)
    return [found[task.key] for task in tasks]


def _passes(survey: Survey, inferred: Mapping[str, Inferred]) -> dict[str, Pass]:
    embedded = embeddings(
        survey.program, {name: each.first_calls for name, each in inferred.items()}
    )
    passes = dict(survey.model.passes)
    for name, declared in survey.model.passes.items():
        if name in inferred:
            found, entry = inferred[name], survey.roots[name].entry
            passes[name] = structs.replace(
                declared,
                entry_point=Place(entry.file, entry.facts.line),
                checks=found.checks,
                files=found.files,
                embeds=embedded[name],
                calls=found.calls,
                unresolved=(*found.unresolved, *unparsed(survey, name, found.files)),
            )
        elif declared.registered:
            said = message("declared.gap.no_body", name=flow.ENTRY_POINT)
            passes[name] = structs.replace(
                declared, unresolved=(Unresolved(said, declared.source, "body"),)
            )
    return passes


def _with_passes(survey: Survey, refusals: Sequence[tuple[int, Refusal]]) -> tuple[Refusal, ...]:
    callers: dict[int, list[str]] = {id: [] for id, _ in refusals}
    for name, functions in survey.functions.items():
        for id in callers.keys() & functions:
            callers[id].append(name)
    return tuple(structs.replace(refusal, passes=tuple(callers[id])) for id, refusal in refusals)
