"""The state flow of a whole tree."""

from collections.abc import Callable, Mapping

from msgspec import structs

from passflow.cpp.nesting import recursion_limit
from passflow.extract.flow.facts import FileFacts
from passflow.extract.flow.files import in_passes
from passflow.extract.flow.front_end import front_end_origins
from passflow.extract.flow.general import general_routines
from passflow.extract.flow.outline import embeddings, steps
from passflow.extract.flow.passes import Describer
from passflow.extract.flow.program import Program
from passflow.extract.flow.reach import Reach, reach
from passflow.extract.flow.states import KeyNames, describe_states
from passflow.extract.flow.symbols import Named
from passflow.knowledge import flow
from passflow.model import Model, Pass, Place, Unresolved, message
from passflow.progress import Progress

# A summary waits for its callees, so the stack grows with the longest chain of calls.
# Since Python 3.11 such frames take no C stack.
_STACK_FRAMES = 200_000

FrontEnd = Callable[[], Mapping[str, Place]]
"""Gives what the front end names. It is asked late, since another core may be working on it."""


def link(
    model: Model, files: Mapping[str, FileFacts], front_end: FrontEnd, progress: Progress
) -> Model:
    """The declared model, with what its registered passes read and write."""
    with recursion_limit(_STACK_FRAMES):
        return _link(model, files, front_end, progress)


def _link(
    model: Model, files: Mapping[str, FileFacts], front_end: FrontEnd, progress: Progress
) -> Model:
    registered = {name: found for name, found in model.passes.items() if found.registered}
    program = Program(files, [(p.class_name, p.source.file) for p in registered.values()])
    classes: dict[str, Named] = {}
    reaches: dict[str, Reach] = {}
    passes = dict(model.passes)
    for done, (name, declared) in enumerate(registered.items()):
        progress("Following calls", done, len(registered))
        cls = program.symbols.class_at(declared.class_name, declared.source.file)
        entries = cls.overloads(flow.ENTRY_POINT) if cls else []
        if cls and entries and entries[0].facts.body:
            classes[name], reaches[name] = cls, reach(program, cls, entries)
        else:
            missing = Unresolved(
                message("declared.gap.no_body", name=flow.ENTRY_POINT), declared.source, "body"
            )
            passes[name] = structs.replace(declared, unresolved=(missing,))
    scanned = front_end()
    general, names = general_routines(reaches, scanned), KeyNames(program)
    describer, embedded = Describer(program, general, names), embeddings(reaches)
    damaged = {path: facts for path, facts in files.items() if facts.unparsed and in_passes(path)}
    for name, reached in reaches.items():
        described = describer.describe(passes[name], classes[name], reached)
        passes[name] = structs.replace(
            described,
            steps=steps(reached),
            embeds=embedded[name],
            unresolved=described.unresolved + _unparsed(described, reached, damaged),
        )
    functions = {summary.function for r in reaches.values() for summary in r.callers}
    of_the_ir = {function for function in general if not function.in_passes}
    origins = front_end_origins(program, scanned, of_the_ir, functions, names)
    states = describe_states(program, passes.values(), names, origins)
    return structs.replace(model, passes=passes, states=states)


def _unparsed(
    described: Pass, reached: Reach, damaged: Mapping[str, FileFacts]
) -> tuple[Unresolved, ...]:
    """The parse errors in the pass's files, and in those that may define something it calls."""
    if not damaged:
        return ()
    bodies = b"".join(summary.function.facts.body for summary in reached.callers)
    return tuple(
        Unresolved(message("declared.gap.unparsed"), Place(path, line), "body")
        for path, facts in damaged.items()
        if path in described.files or any(name.encode() in bodies for name in facts.maybe_lost)
        for line in facts.unparsed
    )
