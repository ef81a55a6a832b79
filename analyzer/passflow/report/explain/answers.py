"""What `explain` answers. In JSON, `kind` tells the answers apart."""

from passflow.graph.edges import DeclaredDependency
from passflow.graph.flows import Flow
from passflow.graph.hazards import AntiDependency
from passflow.graph.opcode_gaps import OpcodeGap, Sibling
from passflow.model import Access, Fact, Finding, Place, State
from passflow.report.description import Description
from passflow.report.facts import (
    Embedded,
    OptionUse,
    PassAccess,
    PassDependency,
    Position,
    Profile,
    Ranked,
)


class Answer(Fact, frozen=True, tag_field="kind"):
    pass


class PassAnswer(Answer, frozen=True, tag="pass"):
    profile: Profile
    violations: tuple[Finding, ...]
    files: Ranked[Place]
    description: Description | None = None


class Occupant(Fact, frozen=True):
    name: str
    position: Position


class FolderAnswer(Answer, frozen=True, tag="folder"):
    """Declared: the passes whose dump folder has this index."""

    index: int
    named: str
    """The pass in the folder's name, if it has one."""
    occupants: tuple[Occupant, ...]


class OptionAnswer(Answer, frozen=True, tag="option"):
    steering: OptionUse
    asked: str = ""
    """The pass that the question was about."""


class LikeAnswer(Answer, frozen=True, tag="like"):
    """The code that handles one of the opcodes `like`, and not `opcode`."""

    opcode: str
    like: tuple[str, ...]
    siblings: tuple[Sibling, ...]
    """Why those were chosen, if the user named none."""
    gaps: tuple[OpcodeGap, ...]
    exists: bool = True
    """Whether any code names the opcode yet."""
    guess: str = ""
    """If not, the one that its name is nearest to."""


class StateAnswer(Answer, frozen=True, tag="state"):
    """Inferred: who touches a state, each group in the order of the compile."""

    state: State
    main: str | None
    writers: Ranked[PassAccess]
    readers: Ranked[PassAccess]
    copiers: Ranked[PassAccess]
    indirect: Ranked[PassAccess]
    """Passes that touch it only in a check or a general IR routine, or that no compile runs."""
    options: tuple[str, ...]
    """The options that fill it."""
    like: LikeAnswer | None = None


class AroundAnswer(Answer, frozen=True, tag="pass-and-state"):
    """Inferred: a state as one pass meets it and leaves it. The nearest passes come first."""

    name: str
    scheduled: bool
    state: State
    main: str | None
    written_before: Ranked[PassAccess]
    own: tuple[Access, ...]
    read_after: Ranked[PassAccess]
    written_after: Ranked[PassAccess]


class Runner(Fact, frozen=True):
    name: str
    source: Place
    """The pass's class if the file is its own, else a call that leads into the file if known."""
    functions: int
    """How many of the file's functions it can run; 0 outside the passes folder."""
    own: bool


class FileAnswer(Answer, frozen=True, tag="file"):
    file: str
    runners: Ranked[Runner]
    complete: bool
    """False outside the passes folder, where only calls on the way to shared state are kept."""
    declares: tuple[str, ...]
    """The passes that a strategy, rule or registration in this file names."""


class PairAnswer(Answer, frozen=True, tag="pair"):
    """Why `first` runs before `second`. They stand in the order of the compile."""

    first: Profile
    second: Profile
    together: bool
    """Whether one compile runs both."""
    swapped: bool
    """They were asked for the other way round."""
    path: tuple[DeclaredDependency, ...]
    """Declared: a shortest chain of rules from `first` to `second`."""
    contrary: tuple[DeclaredDependency, ...]
    """Declared: a chain of rules that wants the opposite order."""
    flows: Ranked[Flow]
    """Inferred: what `first` hands to `second`."""
    hazard: AntiDependency | None
    """Inferred: what `second` changes after `first` has read it."""
    relay: tuple[PassDependency, ...]
    """Inferred: where it hands over nothing, a chain of needs through other passes."""
    embedded: tuple[Embedded, ...]
