"""The lines of the passes' code that break an invariant."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from passflow.cpp.effects.summary import ALWAYS, Event
from passflow.cpp.effects.symbolic import New, Var
from passflow.cpp.symbols import Named
from passflow.errors import PassflowError
from passflow.extract.flow.objects import HELD_DEPTH, Bodies, Follower, ObjectPath
from passflow.extract.flow.state_names import Meaning, StateNames, keys_of, parts_of
from passflow.model import Place, listed, message
from passflow.model.invariant import NEW, Invariant, Omission


class ObjectSite(NamedTuple):
    """A line, and the object that it creates or writes."""

    function: int
    line: int
    guard: int
    names: tuple[ObjectPath, ...]


class Lack(NamedTuple):
    """The site to report, and the callers that have the object after it."""

    site: ObjectSite
    callers: tuple[int, ...] = ()


class InvariantCheck:
    def __init__(self, bodies: Bodies, names: StateNames, invariant: Invariant) -> None:
        self._bodies, self._names, self._invariant = bodies, names, invariant
        survey = self._survey = bodies.survey
        self._wanted = [meaning for name in invariant.also for meaning in names.meanings(name)]
        self._homes = {meaning: names.homes(meaning) for meaning in self._wanted}
        self._code = {name: set(functions) for name, functions in survey.functions.items()}
        self._followers: dict[Named, Follower | None] = {}

    def verify(self) -> None:
        """Refuse an invariant that names what the tree lacks, or that nothing could keep."""
        names, invariant = self._names, self._invariant
        for name in invariant.also:
            if not names.meanings(name):
                raise names.refusal(name, False)
        for name in invariant.when:
            # It would stand for the list that it adds the object to, which nobody means.
            if built := names.built_by(name):
                raise PassflowError(message("invariants.error.builder", name=name, built=built))
            if not (classes := self._classes(name)):
                raise names.refusal(name, True)
            if not any(map(self._follower, classes)):
                holders = listed(dict.fromkeys(cls.name for cls in classes))
                also = listed(invariant.also)
                raise PassflowError(message("invariants.error.apart", holders=holders, also=also))

    def _classes(self, trigger: str) -> list[Named]:
        names, fields = self._names, self._survey.program.ir.fields
        if trigger.startswith(NEW):
            return names.entities(trigger.removeprefix(NEW))
        homes = sorted(home for each in names.meanings(trigger) for home in names.homes(each))
        return [owner for home in homes if (owner := fields[home].owner)]

    def _follower(self, cls: Named) -> Follower | None:
        """None for a class whose objects have none of `also`: there is nothing to ask of them."""
        if cls not in self._followers:
            away = {m: self._names.distance(cls, homes) for m, homes in self._homes.items()}

            def counts(event: Event, depth: int) -> bool:
                # What an object has itself, a neighbour's does not make up for.
                return any(
                    depth <= (HELD_DEPTH if steps else 0) and self._supplies(event, meaning)
                    for meaning, steps in away.items()
                )

            can_have = not away or any(steps is not None for steps in away.values())
            self._followers[cls] = Follower(self._bodies, counts) if can_have else None
        return self._followers[cls]

    def _supplies(self, event: Event, meaning: Meaning) -> bool:
        if event.about == "attribute":  # a key that is not known is a loop that copies them all
            return bool(meaning.key) and not {meaning.key, ""}.isdisjoint(keys_of(event.key))
        is_piece = not event.whole and bool(parts_of(event))
        if event.state == meaning.state:
            return not (meaning.whole and is_piece)
        return _writes(event, meaning) or (event.state in self._homes[meaning] and not is_piece)

    def omissions(self) -> list[Omission]:
        found: dict[tuple[int, int], Omission] = {}
        for trigger in self._invariant.when:
            for cls, subject, site in self._sites(trigger):
                follower = self._follower(cls)
                for lack in self._lacks(follower, site, ()) if follower else ():
                    at = lack.site.function, lack.site.line
                    if at not in found and self._checked_for(lack.site.function):
                        found[at] = self._omission(trigger, subject, site, lack)
        return sorted(found.values(), key=lambda omission: omission.source)

    def _omission(self, trigger: str, subject: str, origin: ObjectSite, lack: Lack) -> Omission:
        functions = self._survey.program.functions

        def located(site: ObjectSite) -> tuple[Place, str]:
            function = functions[site.function]
            return Place(function.file, function.facts.line + site.line), function.label

        passes = tuple(sorted(self._checked_for(lack.site.function)))
        callers = tuple(dict.fromkeys(functions[caller].label for caller in lack.callers))
        return Omission(*located(lack.site), trigger, subject, passes, located(origin)[0], callers)

    def _passes(self, function: int) -> list[str]:
        return [name for name, functions in self._code.items() if function in functions]

    def _checked_for(self, function: int) -> list[str]:
        wanted = self._invariant.passes
        return [name for name in self._passes(function) if not wanted or name in wanted]

    @cached_property
    def _functions(self) -> list[int]:
        return [function for function in self._bodies.of_passes if self._checked_for(function)]

    def _sites(self, trigger: str) -> Iterator[tuple[Named, str, ObjectSite]]:
        """Each with the class of its object, and what it creates or writes."""
        if trigger.startswith(NEW):
            classes = {c.name: c for b in self._classes(trigger) for c in (b, *b.descendants())}
            for function in self._functions:
                for made, guard in _creations(self._bodies, function).items():
                    if made.cls in classes:
                        site = ObjectSite(function, made.line, guard, (ObjectPath(made),))
                        yield classes[made.cls], made.cls, site
            return
        meanings, ir = self._names.meanings(trigger), self._survey.program.ir
        for function in self._functions:
            for write in self._bodies[function].writes:
                event = write.event
                written = next((each for each in meanings if _writes(event, each)), None)
                if written and write.holders and not write.is_initial:
                    site = ObjectSite(function, event.line, event.guard, tuple(write.holders))
                    if owner := ir.fields[event.state or min(ir.attribute_maps)].owner:
                        yield owner, written.state or self._survey.key_name(written.key), site

    def _lacks(self, follower: Follower, site: ObjectSite, visiting: tuple[int, ...]) -> list[Lack]:
        """Where the object ends up without `also`, in this function and in those that call it."""
        bodies, function = self._bodies, site.function
        fate = follower.follow(function, site.names, site.guard)
        if fate.is_written or self._is_written_later(follower, function, fate.names):
            return []
        own = [name for name in fate.names if type(name.root) is not Var]
        above: dict[tuple[int, int], list[Lack]] = {}
        for caller, edge, arguments in bodies.callers.get(function, ()):
            if caller != function and caller not in visiting:
                names = tuple(bodies.in_caller(edge, arguments, own))
                call = ObjectSite(caller, edge.line, edge.guard, names)
                lacks = (
                    self._lacks(follower, call, (*visiting, function)) if names else [Lack(call)]
                )
                above.setdefault((caller, edge.line), []).extend(lacks)
        lacks = [lack for each in above.values() for lack in each]
        # If some callers mend it, that is the callers' job.
        if not all(above.values()) or self._is_factory(site, own, [caller for caller, _ in above]):
            return lacks
        callers = (f for lack in lacks for f in (lack.site.function, *lack.callers))
        return [Lack(site, tuple(dict.fromkeys(callers)))]

    def _is_factory(
        self, site: ObjectSite, names: Sequence[ObjectPath], callers: Sequence[int]
    ) -> bool:
        """Whether a function returns a new object for several callers to finish.

        One that puts the object in the graph does its own work, unless passes share it.
        """
        program, made = self._survey.program, site.names[0].root
        if len(callers) < 2 or type(made) is not New:
            return False
        if ObjectPath(made) not in self._bodies[site.function].results:
            return False
        is_operation = any(map(program.ir.opcode_field, self._names.entities(made.cls)))
        is_in_graph = is_operation or any(name.fields for name in names)
        return not is_in_graph or len({tuple(self._passes(caller)) for caller in callers}) > 1

    def _is_written_later(
        self, follower: Follower, function: int, names: Sequence[ObjectPath]
    ) -> bool:
        """Whether it is kept in a member or a global, and the same pass mends it from there."""
        code = [self._code[name] for name in self._passes(function)]
        kept = [name for name in names if type(name.root) is Var]
        for name in kept:
            for user in self._bodies.users.get(name.root, ()):
                is_seen = user == function and name in names
                if not is_seen and any(user in functions for functions in code):
                    fate = follower.enter(user, name)
                    if fate.is_written:
                        return True
                    kept += [n for n in fate.names if type(n.root) is Var and n not in kept]
        return False


def _writes(event: Event, meaning: Meaning) -> bool:
    if event.about == "attribute":
        return bool(meaning.key) and meaning.key in keys_of(event.key)
    return meaning.state in (event.state, *parts_of(event))


def _creations(bodies: Bodies, function: int) -> dict[New, int]:
    """The objects that a function makes itself or has the library make, each with its guard."""
    body = bodies[function]
    found: dict[New, int] = {}
    for write in body.writes:
        made = write.event.holder
        if type(made) is New and write.is_initial:
            builder = write.event.trail[0][0]
            is_own = bodies.survey.program.functions[builder].name == made.cls
            if is_own or made.cls in _classes(bodies[builder].leaving):
                found.setdefault(made, write.event.guard)
    named = [path for write in body.writes if not write.is_initial for path in write.holders]
    named += [*body.results, *(value for value, _ in body.links if not value.fields)]
    borrowed = set()
    for edge, arguments in body.calls:
        named += [path for each in arguments.values() for path in each]
        for cls in _classes(bodies[edge.callee].leaving):
            if bodies.is_client(edge.callee):
                borrowed.add(New(cls, edge.line))
            else:
                found.setdefault(New(cls, edge.line), edge.guard)
    inner = {write.event.holder for write in body.writes if write.is_initial}
    for path in named:
        if type(path.root) is New and path.root not in inner:
            found.setdefault(path.root, ALWAYS)
    return {made: guard for made, guard in found.items() if made not in borrowed}


def _classes(objects: Iterable[object]) -> list[str]:
    return sorted({made.cls for made in objects if type(made) is New})
