"""The impact of named code, or of a change."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from passflow.graph.behaviours import behaviours
from passflow.graph.diff import compare, renamed
from passflow.graph.diff_behaviours import (
    BehaviourChange,
    behaviour_changes,
    change_at,
    ranked,
    with_parties,
)
from passflow.graph.order import chosen_arches
from passflow.graph.renames import renames
from passflow.graph.test_choice import ReadTests, choose_tests, edited_first, gtest_filter
from passflow.impact.changed import ChangedFiles, changed_code, changed_spots
from passflow.impact.facts import FIRST_TESTS, Impact, Target
from passflow.impact.helpers import helper_changes
from passflow.impact.opcodes import new_opcodes
from passflow.impact.runners import target_of
from passflow.impact.targets import TargetCode, named_spot
from passflow.model import Model, Place
from passflow.model.unit_test import ChangedCode, ChosenTest
from passflow.source.changes import line_mover
from passflow.source.workers import Job
from passflow.workspace import Workspace


def impact_of_targets(workspace: Workspace, named: Sequence[str], arch: str | None) -> Impact:
    read_tests = workspace.unit_tests()
    model = workspace.model()
    arches = chosen_arches(model, arch)
    arch = arch and arches[0]
    code = workspace.code_map()
    spots = [named_spot(workspace.tree, model, code, target) for target in named]
    targets = tuple(target_of(model, code, spot, arch) for spot in spots)
    done = with_parties(model, list(_done_at(model, spots, targets, arch)), arch)
    tests = _tests(model, targets, read_tests)
    notices = tuple(dict.fromkeys(spot.notice for spot in spots if spot.notice))
    return Impact(
        targets,
        tuple(ranked(done)),
        (),
        tests,
        gtest_filter(tests[:FIRST_TESTS]),
        arches,
        arch,
        workspace.tree.commit,
        notices=notices,
    )


def impact_of_change(base: Workspace, workspace: Workspace, arch: str | None) -> Impact:
    read_tests = workspace.unit_tests()
    comparing = Job(lambda: changed_code(base.tree, workspace.tree), ChangedFiles)
    old, model = base.model(), workspace.model()
    edited, deleted, own_tests = comparing.result()
    arches = chosen_arches(model, arch)
    arch = arch and arches[0]
    spots = changed_spots(base, workspace, edited)
    found = (target_of(model, workspace.code_map(), spot, arch) for spot in spots)
    targets = tuple(sorted(found, key=_rank))
    earlier = renamed(old, renames(old, model))
    changes = behaviour_changes(earlier, model, arch, line_mover(base.tree, workspace.tree))
    tests = edited_first(_tests(model, targets, read_tests), read_tests({*own_tests}))
    return Impact(
        targets,
        tuple(changes),
        tuple(new_opcodes(base, workspace, earlier, changes)),
        tests,
        gtest_filter(tests[:FIRST_TESTS]),
        arches,
        arch,
        workspace.tree.commit,
        base.tree.commit,
        _pipeline_changed(old, model, arch),
        deleted=deleted,
        helpers=helper_changes(earlier, model, arch),
    )


def _rank(target: Target) -> tuple[bool, ...]:
    is_usual = any(runner.by_default for runner in target.passes)
    return not target.passes, not is_usual, target.function is None


def _pipeline_changed(old: Model, new: Model, arch: str | None) -> bool:
    was, now = old.options, new.options
    has_other_default = any(was[key].default != now[key].default for key in was.keys() & now)
    declared = (structs.replace(model, declared_only=True) for model in (old, new))
    return has_other_default or not compare(next(declared), next(declared), arch).is_empty


def _done_at(
    model: Model, spots: Sequence[TargetCode], targets: Sequence[Target], arch: str | None
) -> Iterator[BehaviourChange]:
    """What the targets' functions change in the graph by their own lines."""
    for name in dict.fromkeys(runner.name for target in targets for runner in target.passes):
        for behaviour in behaviours(model.passes[name]).values():
            sites = (s for s in behaviour.sites if s.when.is_possible(arch))
            inside = (s for s in sites if any(_holds(spot, s.source) for spot in spots))
            if behaviour.verb not in ("reads", "tests", "refuses") and (site := next(inside, None)):
                yield change_at(name, "present", behaviour, site)


def _holds(spot: TargetCode, place: Place) -> bool:
    if not spot.routines:
        return place.file == spot.source.file
    return any(
        r.source.file == place.file and r.first <= place.line <= r.last for r in spot.routines
    )


def _tests(
    model: Model, targets: Sequence[Target], read_tests: ReadTests
) -> tuple[ChosenTest, ...]:
    changed = [
        ChangedCode(
            target.source,
            target.function or "",
            tuple(runner.name for runner in target.passes),
            tuple(
                dict.fromkeys(
                    call.function
                    for runner in (target.passes if target.function else ())
                    for call in runner.chain
                )
            ),
        )
        for target in targets
    ]
    return tuple(choose_tests(model, changed, read_tests)) if changed else ()
