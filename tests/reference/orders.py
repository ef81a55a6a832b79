"""Orders of the modelled passes, and a way to run them without a tree."""

from passflow.reference import catalog
from passflow.reference.chip import Chip
from passflow.reference.plan import ArchGroup, PassSpec, Plan
from passflow.reference.runner import Runner

ORDER = [name for name in catalog.MODULES if name != "SplitK"]
RUNNER = Runner()


def steps(names, checked=False):
    return tuple(PassSpec(name, checked, checked) for name in names)


def run(names, kernel, coupled=False, checked=False):
    target = ArchGroup(("arch",), Chip(coupled), steps(names, checked))
    return RUNNER.run(Plan((target,)), target, kernel)


def without(*names):
    return [name for name in ORDER if name not in names]


def moved(name, before):
    names = without(name)
    names.insert(names.index(before), name)
    return names
