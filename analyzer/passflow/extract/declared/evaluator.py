"""The evaluator, put together, and the ways to start it."""

from tree_sitter import Node

from passflow.extract.declared import calls, syntax, variables
from passflow.extract.declared.expressions import EXPRESSIONS
from passflow.extract.declared.machine import Frame, Machine, Slot
from passflow.extract.declared.program import Program
from passflow.extract.declared.statements import STATEMENTS
from passflow.extract.declared.units import Definition
from passflow.extract.declared.values import Items, Value, When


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
