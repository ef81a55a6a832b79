"""The answer of `passflow impact`."""

from passflow.graph.diff_behaviours import BehaviourChange
from passflow.model import Call, Fact, Message, Place
from passflow.model.condition import Condition, OptionTest
from passflow.model.unit_test import ChosenTest

FIRST_TESTS = 5
"""How many test files the one filter runs."""


class RunningPass(Fact, frozen=True):
    """A pass that can run a target."""

    name: str
    by_default: bool
    """The target can run in it with every option at its default, on one of `arches`."""
    arches: tuple[str, ...]
    """Those in question on which some setting of the options lets the target run."""
    options: tuple[OptionTest, ...]
    """Those that decide: first what must hold, then what would each switch it on."""
    when: Condition
    scheduled: bool
    """A compile runs the pass: it is in one of the compile's strategies, and not disabled."""
    in_check: bool
    """Only its pre- or post-check gets there."""
    chain: tuple[Call, ...]


class Target(Fact, frozen=True):
    target: str
    """As it was given; for a change, a changed file or the first changed line of a function."""
    function: str | None
    """None where it stands for a file, and `Class::*` for a class."""
    source: Place
    passes: tuple[RunningPass, ...]
    """First those that run it by default, each group in the order of the compile."""


class NewOpcode(Fact, frozen=True):
    """An opcode that a change adds, or that passes now meet where they never did."""

    opcode: str
    source: Place
    emitted_by: str = ""
    like: tuple[str, ...] = ()
    """The opcode whose place it takes, or else those that it is most often named with."""
    unhandled: tuple[Place, ...] = ()
    """The sets, tables, switches and conditions that name one of those, and not this one."""


class HelperChange(Fact, frozen=True):
    """These passes begin, or cease, to run any code of a source file that other passes run."""

    file: str
    gained: bool
    passes: tuple[str, ...]


class Impact(Fact, frozen=True):
    targets: tuple[Target, ...]
    changes: tuple[BehaviourChange, ...]
    """Against a base, what the passes do differently; otherwise what the targets do."""
    opcodes: tuple[NewOpcode, ...]
    tests: tuple[ChosenTest, ...]
    gtest_filter: str
    """It runs the first few of `tests`."""
    arches: tuple[str, ...]
    """Those in question."""
    arch: str | None
    """The one that was asked for."""
    revision: str | None
    base: str | None = None
    pipeline_changed: bool = False
    """The order, a rule or an option's default changed too, which `diff` describes."""
    notices: tuple[Message, ...] = ()
    deleted: tuple[str, ...] = ()
    """The C++ files that only the base has. They are no targets."""
    helpers: tuple[HelperChange, ...] = ()
