"""Outside the passes: what the front end sets, what the back end reads, what the IR refuses."""

from collections.abc import Iterator, Sequence

from passflow.cpp import ast
from passflow.cpp.effects.evaluation import Defaults
from passflow.cpp.effects.program import body_of
from passflow.cpp.effects.propagation import Boundary, EntryPoint, Unconditional
from passflow.cpp.effects.summary import Edge
from passflow.cpp.effects.terms import Terms
from passflow.cpp.effects.worlds import Worlds
from passflow.extract.flow.hits import Hit
from passflow.extract.flow.reach import Reach
from passflow.extract.flow.refusals import refusals_of
from passflow.extract.flow.roots import in_back_end, is_loader, is_printer
from passflow.extract.flow.survey import Survey
from passflow.knowledge import flow
from passflow.model import Mode, Place, Refusal


def _reach(survey: Survey, entries: Sequence[int], defaults: Defaults, stops: Boundary) -> Reach:
    worlds = Worlds(survey.model.arches)
    run = Unconditional(survey.summaries, worlds, defaults, map(EntryPoint, entries), None, stops)
    return Reach(survey, run)


def _hits(
    survey: Survey, entries: Sequence[int], defaults: Defaults, mode: Mode
) -> Iterator[tuple[Hit, Place, bool]]:
    """Each with its place, and whether that is in one of the IR's own classes; nearest first."""
    program = survey.program

    def stops(caller: int, edge: Edge) -> bool:
        callee = program.functions[edge.callee]
        return program.is_client(callee.file) or is_printer(callee) or is_loader(callee)

    reach = _reach(survey, entries, defaults, stops)
    for id in reach.tree(entries, reach.run.worlds.all, general=True):
        owner = program.functions[id].owner
        for hit in reach.hits.of(id, mode=mode) if id in reach.run.reach else ():
            part = hit.part
            yield (
                hit,
                reach.place(id, hit.event.line),
                bool(owner and owner.role) or bool(part and hit.created),
            )


def front_end_origins(survey: Survey, defaults: Defaults) -> dict[str, Place]:
    """For each state that the front end originates, its most direct place."""
    found: dict[str, tuple[tuple[object, ...], Place]] = {}
    for hit, place, in_the_ir in _hits(survey, survey.front_end, defaults, "write"):
        _, state, _, effect = hit.key
        if effect == "originate":
            rank = hit.function in survey.users, in_the_ir, len(hit.event.trail)
            if state not in found or rank < found[state][0]:
                found[state] = rank, place
    return {state: place for state, (_, place) in found.items()}


def back_end_reads(survey: Survey, defaults: Defaults) -> dict[str, Place]:
    """For each state that the back end reads, its most direct place there."""
    found: dict[str, tuple[tuple[object, ...], Place]] = {}
    for hit, place, _ in _hits(survey, survey.back_end, defaults, "read"):
        _, state, _, effect = hit.key
        if effect != "copy" and in_back_end(place.file):
            rank = (
                not place.file.startswith(flow.BACK_END_FOLDERS[0]),
                effect != "use",
                len(hit.event.trail),
            )
            if state not in found or rank < found[state][0]:
                found[state] = rank, place
    return _opcodes_named(survey) | {state: place for state, (_, place) in found.items()}


def _opcodes_named(survey: Survey) -> dict[str, Place]:
    """The back end makes no operations, so it names an opcode to handle it: in a table, say."""
    found: dict[str, Place] = {}
    prefix = f"{flow.OPCODE_ENUM}::"
    for id in survey.back_end:
        function = survey.program.functions[id]
        body = body_of(function) if prefix.encode() in function.facts.body else None
        for name in ast.outermost(ast.Name, body):
            if name.name.startswith(prefix):
                found.setdefault(name.name, survey.place(id, name.line))
    return found


def general_refusals(survey: Survey, defaults: Defaults) -> tuple[tuple[int, Refusal], ...]:
    """Those of the general routines and their callees, each with its function."""
    general = [id for id in survey.users if survey.is_shared(id)]
    reach = _reach(survey, general, defaults, lambda caller, edge: False)
    terms = Terms(reach.run, survey.key_name)
    functions = [id for id in survey.users if id in reach.run.reach]
    return tuple((id, refusal) for id in functions for refusal in refusals_of(reach, terms, id))
