"""The evaluator, put together, and the ways to start it."""

from tree_sitter import Node

from passflow.cpp import syntax
from passflow.cpp.constants import calls, variables
from passflow.cpp.constants.expressions import EXPRESSIONS
from passflow.cpp.constants.machine import Frame, Machine, Slot
from passflow.cpp.constants.program import Program
from passflow.cpp.constants.statements import STATEMENTS
from passflow.cpp.constants.values import Items, Value, When
from passflow.cpp.units import Definition


def new_machine(program: Program) -> Machine:
    expressions = EXPRESSIONS | {"call_expression": calls.call}
    return Machine(program, expressions, STATEMENTS | {"field_initializer": initialize_member})


def call_function(m: Machine, function: Definition, *given: Value, when: When = ()) -> Value:
    with m.inside(Frame(function.unit, function.scope, entered=when)):
        return calls.invoke(m, [function], [Slot([value]) for value in given], function.node)


def initialize_member(m: Machine, node: Node) -> None:
    """One item of a constructor's initializer list."""
    if hook := m.hooks.get(node.type):
        hook(m, node)
        return
    name, *_, initial = syntax.parts(node) * 2
    slot = variables.named(m, syntax.path(name))
    if slot is not None:
        kind = "vector" if isinstance(slot.value, Items) else ""
        variables.assign(m, slot, variables.construct(m, kind, node, initial))
