"""The reference pipeline: a small tile compiler and machine that run a tree's pass order.

Importing this package is cheap. NumPy and the passes load only when something must be run.
"""

from passflow.reference.entry import ir_after, verify_changes, verify_order, verify_passes
from passflow.reference.results import (
    FIGURE_NAMES,
    NOTICE,
    WORDS,
    Change,
    Experiment,
    Listing,
    Node,
    NotModelled,
    PassEffect,
    Picture,
    Run,
    Verification,
    listed,
)

__all__ = [
    "FIGURE_NAMES",
    "NOTICE",
    "WORDS",
    "Change",
    "Experiment",
    "Listing",
    "Node",
    "NotModelled",
    "PassEffect",
    "Picture",
    "Run",
    "Verification",
    "ir_after",
    "listed",
    "verify_changes",
    "verify_order",
    "verify_passes",
]
