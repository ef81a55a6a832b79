"""Compute once what a subgraph computes several times."""

from passflow.reference.ir import Program
from passflow.reference.rewriting import merge_equal, remove_dead_ops


def run(program: Program) -> None:
    merge_equal(program, lambda op: True)
    remove_dead_ops(program)
