"""Findings about a tree, or about what a change brings to it."""

from passflow.lint.registry import RULES
from passflow.lint.result import Base, Coverage, LintResult
from passflow.lint.run import run_lint

__all__ = ["RULES", "Base", "Coverage", "LintResult", "run_lint"]
