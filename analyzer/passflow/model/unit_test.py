"""What the unit tests use, and which of them bear on a change."""

from passflow.model.basics import Fact, Message, Place


class Use(Fact, frozen=True, array_like=True):
    """How many cases of a suite use a name, themselves or through helpers in their file."""

    cases: int
    line: int
    """That of the first use."""


class Suite(Fact, frozen=True):
    """The cases of one file that have the same suite name."""

    name: str
    pattern: str
    """What selects it in a `--gtest_filter`."""
    line: int
    cases: int
    calls: dict[str, Use]
    """`Class::Method` where the file shows the class, and otherwise the name alone."""
    types: dict[str, Use]
    """The other names in camel case. Nearly all are classes."""
    scheduled: dict[str, Use]
    """The enumerators of passes, or else the strings, in cases that register a strategy."""


class UnitTestFile(Fact, frozen=True):
    """It depends on the file's bytes alone."""

    includes: dict[str, int] = {}
    """Each header as it is written, with its line."""
    suites: tuple[Suite, ...] = ()


class ChangedCode(Fact, frozen=True):
    """A changed place, with what is known of who runs it."""

    source: Place
    function: str = ""
    """The function around it, with its class. Empty outside functions: the file then counts."""
    passes: tuple[str, ...] = ()
    callers: tuple[str, ...] = ()
    """The functions through which those passes get there, each with its class."""


class ChosenTest(Fact, frozen=True):
    """A test file that is worth running for a change."""

    file: str
    suites: tuple[str, ...]
    """Those that bear on the change, best first."""
    gtest_filter: str
    reason: Message
    source: Place
    """The line of the test that shows `reason`."""
