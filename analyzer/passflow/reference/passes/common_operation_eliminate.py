"""Compute once what a subgraph computes several times."""

from passflow.reference.ir import Program
from passflow.reference.rewriting import merge_equal, sweep


def run(program: Program) -> None:
    merge_equal(program, lambda op: True)
    sweep(program)
