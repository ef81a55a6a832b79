"""The pipeline: strategies, passes, and the model that holds every fact about a tree."""

from typing import Literal

from msgspec import field

from passflow.model.basics import Fact, Place, Text, Unresolved
from passflow.model.flow import Access, Branch, Call, Embedding, Refusal, Rewrite, State, Step
from passflow.model.option import Option

Stage = Literal["tensor_graph", "tile_graph", "block_graph"]
STAGES: tuple[Stage, ...] = ("tensor_graph", "tile_graph", "block_graph")


class Entry(Fact, frozen=True):
    """One item of a strategy list."""

    name: str = field(name="pass")
    identifier: str
    """What logs and configuration call this entry; nearly always the pass's name."""
    source: Place
    condition: str = ""
    """The preprocessor or `if` condition that the entry stands under."""


class Strategy(Fact, frozen=True):
    """A list of passes as declared, before any filter."""

    entries: tuple[Entry, ...]
    source: Place
    unresolved: tuple[Unresolved, ...] = ()
    """Parts of the list that could not be evaluated: `entries` may lack something."""


class Purpose(Fact, frozen=True):
    """What a pass is for. Without a `source` the wording is passflow's own."""

    text: Text
    source: Place | None = None


class Pass(Fact, frozen=True):
    """A pass class, or a name that a registration, strategy or rule uses as one."""

    registered: bool
    source: Place
    """The class, or the first use of the name where there is no class."""
    stage: Stage | None = None
    class_name: str = ""
    """Qualified with its namespaces; empty where there is no class."""
    own_name: str = ""
    """The name that the constructor gives to the base class."""
    registered_at: Place | None = None
    arches: tuple[str, ...] = ()
    """Empty means all."""
    arches_source: Place | None = None
    requires: tuple[str, ...] = ()
    requires_source: Place | None = None
    sequence: tuple[str, ...] = ()
    sequence_source: Place | None = None

    # The rest is empty in a model of declared facts.
    purposes: tuple[Purpose, ...] = ()
    """Best first."""
    entry_point: Place | None = None
    steps: tuple[Step, ...] = ()
    """The main calls under the entry point, in order; first of all those that run by default."""
    checks: tuple[Call, ...] = ()
    """The pre- and post-checks that the class defines, each at its definition."""
    accesses: tuple[Access, ...] = ()
    rewrites: tuple[Rewrite, ...] = ()
    refusals: tuple[Refusal, ...] = ()
    branches: tuple[Branch, ...] = ()
    files: dict[str, int] = {}
    """How many functions the pass can run in each file under the passes folder."""
    embeds: tuple[Embedding, ...] = ()
    calls: int = 0
    """How many call sites were followed."""
    unresolved: tuple[Unresolved, ...] = ()
    """Calls whose target is unknown; what they touch is missing from `accesses`."""


class Enumerator(Fact, frozen=True):
    """A member of the pass enum, and the pass name that it maps to (if any)."""

    source: Place | None
    """None when it is used but the enum lacks it."""
    name: str | None = None
    name_source: Place | None = None


class Override(Fact, frozen=True):
    """The configuration's section for one entry of one strategy."""

    strategy: str
    identifier: str
    source: Place
    settings: dict[str, bool] = {}
    """Its switches, with keys in lower case."""


class StageStop(Fact, frozen=True):
    """With `compile_stage` set to `stage`, the pass manager stops at this identifier."""

    stage: int
    identifier: str
    source: Place
    before: bool = True
    """Whether it stops before that entry runs, rather than after."""


class Model(Fact, frozen=True):
    """Everything that passflow knows about one tree."""

    strategies: dict[str, Strategy]
    passes: dict[str, Pass]
    default_strategy: str
    default_strategy_source: Place | None = None
    arches: tuple[str, ...] = ()
    """The real architectures; the enum's "unknown" member is not one."""
    enumerators: dict[str, Enumerator] = {}
    pass_defaults: dict[str, bool] = {}
    """The switches of every entry that has no override, with keys in lower case."""
    switches: dict[str, bool] = {}
    """Each option of the configuration that is true or false, by its dotted key."""
    overrides: tuple[Override, ...] = ()
    stage_stops: tuple[StageStop, ...] = ()
    unresolved: tuple[Unresolved, ...] = ()
    """What could not be evaluated outside strategy lists and pass bodies."""

    declared_only: bool = True
    options: dict[str, Option] = {}
    states: dict[str, State] = {}
    refusals: tuple[Refusal, ...] = ()
    """Those of general routines, such as sorting the operations, which many passes share."""
