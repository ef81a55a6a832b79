"""What `explain` answers to a log line, an error code, a function or a question."""

from typing import Literal

from passflow.model import Call, Condition, Fact, Message, Place, Purpose, Refusal, State, Term
from passflow.model.code_map import Reached, Routine
from passflow.model.diagnostics import ErrorCode, LogStatement
from passflow.report.explain.answers import Answer
from passflow.report.facts import PassAccess, Position, Ranked
from passflow.topics.log_lines import Fit

Basis = Literal["test", "function", "pass"]
"""Why a state is named: the violated test reads it; or the message speaks of it, and the function
around it reads it, or the pass needs it."""


class NextStep(Fact, frozen=True):
    command: str
    why: Message


class Setters(Fact, frozen=True):
    """Inferred: who writes a state before the pass `before`, its main originator first."""

    state: str
    before: str
    writers: Ranked[PassAccess]
    front_end: Place | None = None
    basis: Basis = "pass"
    alike: int = 0
    """For an opcode, how many others the same line creates. Nothing says which one matters."""


class Diagnosis(Fact, frozen=True):
    """A statement that prints, and what is inferred of it."""

    statement: LogStatement
    function: str
    passes: Ranked[Reached]
    """Those that can run it. If the log names one of them, that one alone."""
    terms: tuple[Term, ...] = ()
    """What its function has found of the graph by then, if it is a refusal."""
    passes_on: str = ""
    """The function whose failure it only reports."""
    setters: tuple[Setters, ...] = ()


class LogAnswer(Answer, frozen=True, tag="log"):
    found: Diagnosis
    fit: Fit
    logged_at: Place | None
    """The place that the log gives, if the statement is elsewhere in this tree."""
    named: str
    """The pass that the log names."""
    positions: tuple[Position, ...]
    code: ErrorCode | None
    others: Ranked[LogStatement]
    """Those that fit as well."""
    lines: int
    """How many lines were given. The answer is for the first error, or else for the last line."""
    refusals: Ranked[Refusal]
    """Where the line only says that a pass failed: what that pass refuses."""
    next: tuple[NextStep, ...]


class CodeAnswer(Answer, frozen=True, tag="error-code"):
    code: ErrorCode
    aliases: tuple[str, ...]
    """The other enumerators with this value, which nothing raises."""
    raised: Ranked[Diagnosis]
    by_pass: Ranked[tuple[str, int]]
    """How many of the places lie in each pass's code."""
    next: tuple[NextStep, ...]


class FunctionAnswer(Answer, frozen=True, tag="function"):
    routine: Routine
    overloads: tuple[Place, ...]
    comment: str
    passes: Ranked[Reached]
    callers: Ranked[Call]
    """The calls that lead to it in the first of `passes`, the nearest first."""
    makes: Ranked[tuple[str, str, Place]]
    """The action, the opcode or state, and the line."""
    errors: Ranked[LogStatement]
    next: tuple[NextStep, ...]


class Suspect(Fact, frozen=True):
    name: str
    source: Place
    positions: tuple[Position, ...]
    needs: tuple[Setters, ...]
    loops: Ranked[Place]
    """For a hang: the loops in its own files that run until a condition holds."""
    refusals: Ranked[Refusal]


class Stretch(Fact, frozen=True):
    """Declared: on these architectures, the pass that was asked about and its neighbour."""

    arches: tuple[str, ...]
    folders: tuple[str, ...]
    leaves_strategy: bool = False
    """Whether a strategy ends or starts there, so that code outside the passes runs too."""


class SymptomAnswer(Answer, frozen=True, tag="symptom"):
    symptom: str
    side: str
    stretches: tuple[Stretch, ...]
    suspects: Ranked[Suspect]
    next: tuple[NextStep, ...]


class PassAction(Fact, frozen=True):
    name: str
    action: str
    source: Place
    when: Condition
    others: tuple[str, ...] = ()
    """For a conversion, the opcodes on its other side."""
    more: int = 0
    """At how many further places the pass does so."""


class WhoAnswer(Answer, frozen=True, tag="who"):
    """Inferred: the passes that do one thing to a state or an opcode."""

    state: State
    action: str
    actions: Ranked[PassAction]
    next: tuple[NextStep, ...]
    dead_code: Ranked[tuple[str, Place]] = Ranked()
    """For a deletion: the passes that remove dead operations once the opcode is in the graph."""


class Candidate(Fact, frozen=True):
    name: str
    purpose: Purpose | None
    why: Message
    source: Place | None


class TopicAnswer(Answer, frozen=True, tag="topic"):
    passes: Ranked[Candidate]
    next: tuple[NextStep, ...]


class ShortAnswer(Answer, frozen=True, tag="short"):
    """A question that comes down to a name or two. A terminal shows the start of their answer."""

    answer: Answer
    next: tuple[NextStep, ...]
