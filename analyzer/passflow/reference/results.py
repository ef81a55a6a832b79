"""What a verification found. Plain data: reading it needs neither NumPy nor the passes."""

from typing import Literal, get_args

from passflow.model import Fact, Lang, Message, Place, joined, message
from passflow.wording import word


class Reason(Message, frozen=True):
    """A message in a result. Python callers read it as `.en` or `.zh`."""

    @classmethod
    def of(cls, said: Message) -> "Reason":
        return cls(said.id, said.args)

    def say(self, lang: Lang) -> str:
        return word(self, lang)

    @property
    def en(self) -> str:
        return self.say("en")

    @property
    def zh(self) -> str:
        return self.say("zh")


NOTICE = Reason.of(message("reference.result.notice"))

Outcome = Literal["ok", "fails", "wrong-result", "not-applicable"]
ExperimentOutcome = Literal[
    "fails", "wrong-result", "costlier", "no-effect", "indirect", "not-modelled"
]
NodeState = Literal["same", "created", "deleted", "converted", "changed"]
RewriteKind = Literal["adds", "deletes"]
DependencyKind = Literal["prerequisite", "sequence", "inferred"]

WORDS = {
    word: message(f"reference.outcome.{word}")
    for word in (*get_args(Outcome), *get_args(ExperimentOutcome))
}
"""How each outcome is said."""

COSTS = ("operations", "subgraphs", "ddr_bytes", "peak_bytes", "workspace_bytes")
"""The figures by which one finished program is costlier than another."""
_COUNTS = (
    "buffers",
    "copies",
    "flags",
    "dynamic_tensors",
    "parameters",
    "vector_runs",
    "task_edges",
)
FIGURE_NAMES = {name: message(f"reference.figure.{name}") for name in (*COSTS, *_COUNTS)}

Figures = dict[str, int]
"""A value for each key of FIGURE_NAMES."""


class Change(Fact, frozen=True):
    figure: str
    before: int
    after: int

    @property
    def rise(self) -> float:
        """From -1 (gone) to 1 (new)."""
        return (self.after - self.before) / max(self.after, self.before)

    def text(self) -> Reason:
        name = FIGURE_NAMES[self.figure]
        return Reason.of(
            message("reference.result.change", figure=name, before=self.before, after=self.after)
        )


class Run(Fact, frozen=True):
    """One kernel, compiled and executed for architectures that run the same passes."""

    kernel: str
    arches: tuple[str, ...]
    outcome: Outcome
    failed_in: str | None = None
    """The pass that refused. None if the trouble showed only in the execution."""
    why: Reason | None = None
    """A whole statement, with the place; None if the outcome is ok."""
    figures: Figures = {}
    dearer: tuple[Change, ...] = ()
    """For a changed order that costs more than the tree's own, the costs that differ."""


class Experiment(Fact, frozen=True):
    """What happened when `producer` no longer ran before `consumer`."""

    producer: str
    consumer: str
    kinds: tuple[DependencyKind, ...]
    """Who says that it must: a declared prerequisite or sequence, or inference."""
    outcome: str
    """A Finding."""
    why: Reason
    change: Reason | None = None
    """The move that was made; None if nothing was run."""
    also_breaks: tuple[tuple[str, str], ...] = ()
    """Other (producer, consumer) that no single move could spare. The effect may be theirs."""
    kernel: str | None = None
    """With `arches`, the run that `why` describes."""
    arches: tuple[str, ...] = ()
    failed_in: str | None = None
    changes: tuple[Change, ...] = ()
    """The costs that differ from those of the unchanged order."""
    indirect: bool = False
    """As the outcome "indirect": the same happens when the move stops one place short."""

    @property
    def declared(self) -> bool:
        return self.kinds != ("inferred",)


class Node(Fact, frozen=True, omit_defaults=True):
    """An operation or a tensor. It has the same `kind` and `id` on both sides of a pass."""

    kind: Literal["op", "tensor"]
    id: int
    label: str
    """PyPTO's opcode; or a tensor's name, type, shape and memory."""
    state: NodeState = "same"
    note: str = ""
    """The fields that the pass changes, as they are on this side: `subgraph=1`."""
    inputs: tuple[int, ...] = ()
    outputs: tuple[int, ...] = ()


class Picture(Fact, frozen=True):
    """Part of one kernel's IR, before and after a pass."""

    kernel: str
    arches: tuple[str, ...]
    before: tuple[Node, ...]
    after: tuple[Node, ...]
    ordered: bool = False
    """Each side is a list of instructions in their order, without tensors."""
    more: int = 0
    """How many further operations of the graph were edited."""


class Drift(Fact, frozen=True):
    """A rewrite that only the model of a pass makes, or only its C++."""

    name: str
    only_in: Literal["model", "tree"]
    action: RewriteKind
    opcode: str
    source: Place
    """The line that does it; where the tree does not, the pass."""
    known: bool = False
    """The model leaves it out on purpose."""


class PassEffect(Fact, frozen=True):
    """A pass's figures before and after, on the kernel where it changes them most."""

    name: str
    kernel: str
    arches: tuple[str, ...]
    changes: tuple[Change, ...]
    """Only the figures that differ."""
    rewrites: tuple[str, ...]
    """The kernels whose IR it changes at all."""
    picture: Picture | None = None
    """On one of those kernels."""


class NotModelled(Fact, frozen=True):
    name: str
    why: Reason


class Listing(Fact, frozen=True):
    """A kernel's IR after a pass, or why the compile did not get so far."""

    kernel: str
    arches: tuple[str, ...]
    after: str
    text: str | Message
    modelled: bool = True
    """If not, this is the IR that reaches the pass."""


class Verification(Fact, frozen=True):
    """The result for one order. With "not-applicable" nothing ran, and `runs` say why."""

    outcome: Outcome
    runs: tuple[Run, ...]
    not_modelled: tuple[NotModelled, ...]
    """Passes of the order that were skipped. Nothing here speaks for them."""
    experiments: tuple[Experiment, ...] = ()
    effects: tuple[PassEffect, ...] = ()
    blind: bool = False
    """The order was changed, but only in passes that are not modelled."""
    notice: Reason = NOTICE
    drift: tuple[Drift, ...] | None = None
    """Where the models differ from the passes' C++. None if that was not read."""

    @property
    def trouble(self) -> Run | None:
        """The first run that explains an outcome other than ok."""
        return next((r for r in self.runs if r.outcome == self.outcome != "ok"), None)


def listed(changed: tuple[Change, ...]) -> Reason:
    return Reason.of(joined((change.text() for change in changed), "clause"))


def changes(before: Figures, after: Figures, among: tuple[str, ...] = ()) -> tuple[Change, ...]:
    """The figures that differ, all of them by default."""
    return tuple(Change(f, before[f], after[f]) for f in among or before if before[f] != after[f])


def costlier(before: Run, after: Run) -> tuple[Change, ...]:
    """The costs that differ between two right runs, if they rose on the whole."""
    if before.outcome != "ok" or after.outcome != "ok":
        return ()
    differing = changes(before.figures, after.figures, COSTS)
    return differing if sum(change.rise for change in differing) > 0 else ()
