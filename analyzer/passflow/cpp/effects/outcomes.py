"""A test that has been evaluated, and going on where it holds or fails."""

from typing import Literal, NamedTuple

from passflow.cpp import ast
from passflow.cpp.effects import symbolic
from passflow.cpp.effects.frame import Frame
from passflow.cpp.effects.summary import Origin
from passflow.cpp.effects.symbolic import Const, Expr


class Outcome(NamedTuple):
    """A test that has been evaluated. If it is `a && b` or `a || b`, with those as its `parts`."""

    test: ast.Test
    expr: Expr | None
    states: tuple[Origin, ...]
    is_relay: bool
    """It only asks whether a callee has failed."""
    is_and: bool = True
    parts: tuple["Outcome", ...] = ()


def assume(frame: Frame, outcome: Outcome, holds: bool, is_check: bool = False) -> bool:
    """Go on where a test has come out so. False, and nothing is done, if it cannot have."""
    expr = outcome.expr if holds else symbolic.negation(outcome.expr)
    if type(expr) is Const and expr.kind == "number":
        return bool(expr.value)
    if outcome.parts and outcome.is_and == holds:
        is_possible = all(assume(frame, part, holds, is_check) for part in outcome.parts)
        if is_possible and outcome.is_relay and not is_check:
            frame.guards.push("check")  # the other parts alone do not lead here
        return is_possible
    is_check = is_check or (outcome.is_relay and not outcome.parts)
    if not is_check or (expr is not None and expr.flags & (symbolic.STATIC | symbolic.OPCODE)):
        kind: Literal["check", "test"] = "check" if is_check else "test"
        text, line = outcome.test.text, outcome.test.line
        if type(outcome.test.code) is ast.Not:
            text, holds = _unbracketed(text[1:].strip()), not holds
        frame.guards.push(kind, expr, text, holds, frame.function.id, line, outcome.states)
    return True


def _unbracketed(text: str) -> str:
    return text[1:-1] if text.startswith("(") and text.endswith(")") else text
