"""The inferred facts of one pass, in the model's terms."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import filterfalse

from msgspec import structs

from passflow.cpp.effects.evaluation import Defaults
from passflow.cpp.effects.feasibility import argument_tests
from passflow.cpp.effects.propagation import Boundary, EntryPoint, Propagation, Way, propagate
from passflow.cpp.effects.symbolic import Const, Key
from passflow.cpp.effects.terms import Terms
from passflow.extract.flow.accesses import CodePart, accesses_of, strongest
from passflow.extract.flow.gaps import gaps_of
from passflow.extract.flow.hits import AccessKey, Hit
from passflow.extract.flow.incidental import (
    Below,
    GeneralRoutines,
    boundary,
    entries_into,
    is_usual,
)
from passflow.extract.flow.outline import Outline
from passflow.extract.flow.reach import CallTree, Reach
from passflow.extract.flow.refusals import refusals_of
from passflow.extract.flow.rewrites import rewrites_of
from passflow.extract.flow.roots import PassRoot
from passflow.extract.flow.stored import Inferred
from passflow.extract.flow.survey import Survey
from passflow.model import Access, Call


def run_pass(survey: Survey, root: PassRoot, defaults: Defaults, stops: Boundary) -> Propagation:
    built = [cls.qualified for cls in root.cls.lineage]
    return propagate(survey.summaries, root.arches, defaults, root.entries(), built, stops)


def describe(
    survey: Survey, root: PassRoot, defaults: Defaults, general: GeneralRoutines
) -> Inferred:
    run = run_pass(survey, root, defaults, boundary(survey))
    reach, terms = Reach(survey, run), Terms(run, survey.key_name)
    entry, every = [root.entry.id], run.worlds.all
    hits = {id: list(reach.hits.of(id)) for id in run.reach}
    if any(
        hit.created and hit.key[0] == "opcode"
        for id in reach.tree(entry, every)
        for hit in hits.get(id, ())
    ):
        reach.shun(survey.dispatchers)  # it only has its own new operations completed
    reach.shun({id for id in run.reach if reach.is_of_one_class(id)})
    own, whole = reach.tree(entry, every), reach.tree(entry, every, general=True)
    checks = {check.id: reach.tree([check.id], every) for check in root.checks}
    checked = [id for id in reach.tree(list(checks), every) if id not in own]

    usual = reach.tree(entry, every, general=True, usual=True)
    direct: list[Hit] = []
    incidental: list[Hit] = []
    for function in whole:
        for hit in hits.get(function, ()):
            if any(reach.is_of_one_class(callee) for callee, _ in hit.event.trail):
                continue
            is_direct = function in own and not _is_general(survey, hit)
            if is_direct:
                direct.append(hit)
            elif function in usual and is_usual(reach, hit):
                incidental.append(hit)
    direct = _with_carried_over(direct)
    found = accesses_of(reach, terms, CodePart(entry), direct)
    # A helper that the work calls too may do more with a check's arguments.
    of_checks = (
        hit
        for id in reach.tree(list(checks), every)
        for hit in hits[id]
        if not _is_general(survey, hit)
        and (id not in own or argument_tests(hit.rows, hit.event.guard))
    )
    more = accesses_of(
        reach, terms, CodePart(entry, True), (h for h in incidental if h.key not in found)
    )
    ways_in = _ways_in(reach, entry, whole)
    below = list(general.below((start, start.function in usual) for start in ways_in))
    found = _of_routines(reach, ways_in, below) | more | found
    in_check = CodePart(list(checks), in_check=True)
    found |= accesses_of(reach, terms, in_check, (hit for hit in of_checks if hit.key not in found))

    rewrites = rewrites_of(reach, terms, entry, direct)
    outline = Outline(reach, root.entry.id, direct, rewrites)
    unshared = [id for id in own if not survey.is_shared(id)]
    refusals = [refusal for id in unshared for refusal in refusals_of(reach, terms, id)]
    for id in filterfalse(survey.is_shared, checked):
        check = next(each.name for each in root.checks if id in checks[each.id])
        refusals += refusals_of(reach, terms, id, check)
    worked = dict.fromkeys((*whole, *(id for _, _, routine in below for id in routine.functions)))
    gaps = [gap for id in whole if id in run.reach for gap in gaps_of(reach, id)]
    gaps += [gap for _, _, routine in below for gap in routine.gaps]
    files = Counter(reach.functions[id].file for id in {*worked, *checked} if reach.is_client(id))
    return Inferred(
        outline.steps(terms),
        tuple(strongest(found)),
        tuple(rewrite for _, rewrite in rewrites),
        tuple(refusals),
        outline.branches(),
        tuple(Call(check.label, reach.place(check.id, 0)) for check in root.checks),
        dict(sorted(files.items())),
        sum(survey.summaries[id].calls for id in worked),
        tuple(sorted({gap.source: gap for gap in gaps}.values(), key=lambda gap: gap.source)),
        tuple(
            (id, way.caller, way.edge.line)
            for id, way in whole.items()
            if way and reach.is_client(id)
        ),
    )


def _with_carried_over(hits: list[Hit]) -> list[Hit]:
    """To look for an attribute, keep its key, and set that on a new object, is to copy it."""
    sought = {hit.key[1] for hit in hits if hit.key[2] == "read"}
    return [
        hit._replace(key=("attribute", hit.key[1], "write", "copy"))
        if hit.created
        and (hit.key[0], hit.key[3]) == ("attribute", "originate")
        and hit.key[1] in sought
        and not isinstance(hit.event.key, Const | Key)
        else hit
        for hit in hits
    ]


def _is_general(survey: Survey, hit: Hit) -> bool:
    """Whether a general routine does it, even if with the caller's arguments."""
    trail = hit.event.trail if hit.key[0] in ("field", "config") else ()
    return any(callee in survey.general for callee, _ in trail)


def _ways_in(reach: Reach, entry: Sequence[int], whole: CallTree) -> dict[EntryPoint, list[Way]]:
    """The general routines that were not entered, each with the calls that lead to it.

    First those that run by default, and then in the order of the code: the IR may well remember
    that it has sorted the graph, and do nothing the next time.
    """
    run = reach.run
    stopped = (id for id in whole if id in reach.survey.general and run.stopped_calls(id))
    starts = (start for id in stopped for start in entries_into(run, id))
    found = {start: ways for start in starts if (ways := reach.ways_to_boundary(start, entry))}

    def rank(start: EntryPoint) -> tuple[int, list[int]]:
        chips = (found[start][-1].worlds & run.worlds.default).bit_count()
        return -chips, [way.edge.line for way in found[start]]

    return {start: found[start] for start in sorted(found, key=rank)}


def _of_routines(
    reach: Reach, ways_in: Mapping[EntryPoint, list[Way]], below: Sequence[Below]
) -> dict[AccessKey, Access]:
    found: dict[AccessKey, Access] = {}
    run = reach.run
    for start, chain, routine in below:
        for key, (calls, function, line, created) in routine.accesses.items():
            if key not in found:
                whole = (*map(reach.call, ways_in[start]), *chain, *calls)
                in_passes = [c.source for c in whole if reach.program.is_client(c.source.file)]
                source = reach.place(function, line) if reach.is_client(function) else in_passes[-1]
                kind, state, mode, effect = key
                when = structs.replace(run.worlds.condition(ways_in[start][-1].worlds), more=1)
                found[key] = Access(
                    state, kind, mode, effect, source, whole,
                    incidental=True, when=when, created=created,
                )  # fmt: skip
            elif found[key].created and not created:
                found[key] = structs.replace(found[key], created=False)
    return found
