"""From a model to what the reference pipeline is asked to do. Results depend on nothing else."""

from passflow.graph.order import chosen_arches, compile_order, runs_on, switch
from passflow.graph.schedule import Schedule
from passflow.model import Fact, Model
from passflow.reference import catalog
from passflow.reference.chip import Chip
from passflow.reference.results import DependencyKind


class PassSpec(Fact, frozen=True):
    name: str
    pre_check: bool = False
    post_check: bool = False
    acts: bool = True
    """False if an option of the tree makes it return at once."""


class ArchGroup(Fact, frozen=True):
    """Architectures that the model cannot tell apart, and the passes that run on them."""

    arches: tuple[str, ...]
    chip: Chip
    steps: tuple[PassSpec, ...]

    @property
    def passes(self) -> list[str]:
        return [step.name for step in self.steps]


class ModelDependency(Fact, frozen=True):
    """That `producer` must run before `consumer`."""

    producer: str
    consumer: str
    kinds: tuple[DependencyKind, ...]


class Plan(Fact, frozen=True):
    targets: tuple[ArchGroup, ...]
    absent: tuple[str, ...] = ()
    """Modelled passes that the tree does not have, under any of their names."""
    stopped: bool = False
    """A compile stage ends the order early, so what is left may still be a graph."""

    @property
    def passes(self) -> list[str]:
        """All that run anywhere, in the order of the target that runs most."""
        targets = sorted(self.targets, key=lambda target: -len(target.steps))
        return list(dict.fromkeys(name for target in targets for name in target.passes))

    def by_arch(self, modelled_only: bool = False) -> dict[str, list[str]]:
        return {
            arch: [name for name in target.passes if name in catalog.MODULES or not modelled_only]
            for target in self.targets
            for arch in target.arches
        }


def plan_for(model: Model, arch: str | None = None, stage: int = 0) -> Plan:
    groups: dict[tuple[Chip, tuple[PassSpec, ...]], list[str]] = {}
    for name in chosen_arches(model, arch):
        # A tree that cannot split mixed leaves does not make them either.
        chip = Chip(
            name in catalog.COUPLED_ARCHES and runs_on(model, catalog.SPLITS_MIXED_LEAVES, name)
        )
        steps = tuple(
            PassSpec(
                slot.name,
                switch(model, slot.strategy, slot.identifier, "pre_check"),
                switch(model, slot.strategy, slot.identifier, "post_check"),
                catalog.acts(slot.name, model.switches),
            )
            for slot in Schedule(compile_order(model, name, stage)).slots.values()
        )
        groups.setdefault((chip, steps), []).append(name)
    present = {module for name, module in catalog.MODULES.items() if name in model.passes}
    return Plan(
        tuple(ArchGroup(tuple(arches), *key) for key, arches in groups.items()),
        tuple(name for name, module in catalog.MODULES.items() if module not in present),
        stopped=stage > 0,
    )


def dependencies_of(model: Model) -> tuple[ModelDependency, ...]:
    """The declared prerequisites and sequences; in a full model, the inferred orders too."""
    kinds: dict[tuple[str, str], dict[DependencyKind, None]] = {}

    def add(producer: str, consumer: str, kind: DependencyKind) -> None:
        if producer != consumer:
            kinds.setdefault((producer, consumer), {})[kind] = None

    for name, rules in model.passes.items():
        for producer in rules.requires:
            add(producer, name, "prerequisite")
    for rules in model.passes.values():
        for pair in zip(rules.sequence, rules.sequence[1:], strict=False):
            add(*pair, "sequence")
    if not model.declared_only:
        from passflow.graph.anti_dependencies import anti_dependencies
        from passflow.graph.flows import dependencies

        for dependency in dependencies(model):
            if dependency.strength == "needs":
                add(dependency.producer, dependency.consumer, "inferred")
        for anti in anti_dependencies(model):
            if anti.particular:
                add(anti.first, anti.second, "inferred")
    return tuple(ModelDependency(*pair, tuple(found)) for pair, found in kinds.items())
