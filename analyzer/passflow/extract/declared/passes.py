"""The passes of the model: every registration with its class, and the classes that have none."""

from collections.abc import Callable, Iterator, Mapping

from msgspec import structs

from passflow.cpp.constants import values
from passflow.cpp.constants.program import Program, base_names
from passflow.cpp.constants.sources import Trail
from passflow.cpp.units import Definition
from passflow.extract.declared import classes
from passflow.extract.declared.registrations import Registration
from passflow.knowledge import layout
from passflow.model import STAGES, Fact, Pass, Place, Stage, Unresolved, message
from passflow.source.workers import Job


class PassClass(Fact, frozen=True):
    facts: Pass
    unresolved: tuple[Unresolved, ...]
    is_concrete: bool
    """It could be registered as it is, and is not just a base for others."""

    @property
    def name(self) -> str:
        return self.facts.class_name.rpartition("::")[2]


class _Survey(Fact, frozen=True):
    classes: tuple[PassClass, ...]
    trail: Trail


def start_survey(program: Program) -> Callable[[], tuple[PassClass, ...]]:
    """Start to read the pass classes, which is half the work, and return what waits for them."""

    def survey() -> _Survey:
        found = classes.pass_classes(program)
        values.check_length(len(found), Place(layout.PASS_MANAGER, 1))
        bases = {base[-1] for each in found for base in base_names(each.node) if base}
        described = tuple(
            _describe(
                program, each, each.name not in bases and classes.is_concrete(program, each, found)
            )
            for each in found
        )
        return _Survey(described, program.sources.trail)

    # Later revisions are quicker here, where the headers that they share stay parsed.
    result = Job(survey, _Survey).result if program.is_first else survey

    def wait() -> tuple[PassClass, ...]:
        done = result()
        program.sources.trail.extend(done.trail)
        return done.classes

    return wait


def declared_passes(
    program: Program,
    registered: Mapping[str, Registration],
    surveyed: tuple[PassClass, ...],
    unresolved: list[Unresolved],
) -> Iterator[tuple[str, Pass]]:
    taken = set(registered)
    for name, registration in registered.items():
        place, found = registration.source, _class_of(program, registration, surveyed)
        if found is None:
            what = message("declared.gap.no_class", name=name)
            unresolved.append(Unresolved(what, place))
            yield name, Pass(True, place, registered_at=place)
        else:
            taken.add(found.name)
            unresolved += found.unresolved
            yield name, structs.replace(found.facts, registered=True, registered_at=place)
    # A class with the name of a registered one is its twin in another namespace, not a pass.
    for unused in surveyed:
        if unused.name not in taken and unused.is_concrete:
            taken.add(unused.name)
            yield unused.name, unused.facts


def _class_of(
    program: Program, registration: Registration, surveyed: tuple[PassClass, ...]
) -> PassClass | None:
    _, name, unit, scope = registration
    # Nearly always it is the one class of that name in the namespace around the registration.
    qualified = "::".join(scope + name)
    plain = [found for found in surveyed if found.facts.class_name == qualified]
    if len(plain) == 1:
        return plain[0]
    found = program.type_named(name, unit, scope)
    return _describe(program, found, True) if found and found.kind == "class" else None


def _describe(program: Program, found: Definition, is_concrete: bool) -> PassClass:
    built = classes.construct(program, found)
    # An error in the header is often only tree-sitter's trouble with `= {}`.
    damage = found.unit.damage if found.unit.root.has_error else []
    facts = Pass(
        registered=False,
        source=found.place,
        stage=_stage(found.unit.path),
        class_name="::".join(found.full_name),
        own_name=built.own_name,
        arches=built.arches,
        arches_source=built.arches_source,
    )
    return PassClass(facts, (*built.unresolved, *damage), is_concrete)


def _stage(path: str) -> Stage | None:
    folder = path.removeprefix(f"{layout.PASSES}/").partition("/")[0]
    return next((stage for stage in STAGES if stage == layout.STAGE_FOLDERS.get(folder)), None)
