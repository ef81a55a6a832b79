"""When a line of a pass can run. A condition is necessary, and need not be sufficient."""

from typing import Literal

from passflow.model.basics import Fact, Place

Relation = Literal["in", "not-in", "present", "absent", "<", "<=", ">", ">="]


class OptionTest(Fact, frozen=True):
    """An option has one of these values, or with `negated` none of them."""

    option: str
    """Its dotted key. A key that the configuration file lacks stands as the code spells it."""
    values: tuple[str, ...]
    """As JSON."""
    negated: bool = False
    bound: Literal["", "at_least", "at_most"] = ""
    """If it is set, `values` holds that one bound of an integer."""


class Term(Fact, frozen=True, omit_defaults=True):
    """One test of the graph that the code has passed on its way.

    Where it could be read as a test of one state, `relation` and `values` say what is so here:
    for opcodes, `in` is a match list and `not-in` a skip list. Otherwise only the code is known.
    """

    kind: Literal["opcode", "state", "code"]
    source: Place
    code: str
    """The test as written, perhaps cut short."""
    holds: bool = True
    """Whether that code is true here, rather than false."""
    subject: str = ""
    """The object that is tested, starting from its variable: `op.iOperand[0]`."""
    own: bool = False
    """Whether that variable is the very object that the effect acts on."""
    path: tuple[str, ...] = ()
    """The fields that lead from the variable to the object."""
    state: str = ""
    relation: Relation = "in"
    values: tuple[str, ...] = ()


class Condition(Fact, frozen=True):
    """Within the architectures that the pass supports. The default value means "always"."""

    by_default: bool = True
    """Whether it can hold on some architecture with every option at its default."""
    off_on: tuple[str, ...] = ()
    """The architectures on which it cannot hold with every option at its default."""
    never_on: tuple[str, ...] = ()
    """Those of them on which no options help."""
    options: tuple[OptionTest, ...] = ()
    """Each of these must hold. The defaults may well satisfy them."""
    enabled_by: tuple[OptionTest, ...] = ()
    """Where it is off by default, any one of these changes turns it on."""
    terms: tuple[Term, ...] = ()
    """Tests that every way here has passed, the outermost first."""
    more: int = 0
    """How many further such tests are not listed."""

    def is_default(self, arch: str | None = None) -> bool:
        return self.by_default and arch not in self.off_on

    def is_possible(self, arch: str | None = None) -> bool:
        return arch not in self.never_on


ALWAYS = Condition()
