"""Frozen facts about one tree, each with its place. No I/O."""

from passflow.model.basics import Fact, Lang, Place, Text, Unresolved
from passflow.model.finding import Finding, Related, Severity
from passflow.model.flow import Access, Call, Effect, Embedding, Mode, State, StateKind
from passflow.model.message import Message, joined, listed, message
from passflow.model.option import Option, Setter
from passflow.model.pipeline import (
    STAGES,
    Entry,
    Enumerator,
    Model,
    Override,
    Pass,
    Purpose,
    Stage,
    StageStop,
    Strategy,
)

__all__ = [
    "STAGES",
    "Access",
    "Call",
    "Effect",
    "Embedding",
    "Entry",
    "Enumerator",
    "Fact",
    "Finding",
    "Lang",
    "Message",
    "Mode",
    "Model",
    "Option",
    "Override",
    "Pass",
    "Place",
    "Purpose",
    "Related",
    "Setter",
    "Severity",
    "Stage",
    "StageStop",
    "State",
    "StateKind",
    "Strategy",
    "Text",
    "Unresolved",
    "joined",
    "listed",
    "message",
]
