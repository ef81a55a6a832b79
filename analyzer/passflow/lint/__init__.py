"""Findings about a tree, or about what a change brings to it."""

from passflow.lint.registry import RULES
from passflow.lint.result import Base, Coverage, LintResult
from passflow.lint.run import is_unreadable, read_and_lint, run_lint

__all__ = ["RULES", "Base", "Coverage", "LintResult", "is_unreadable", "read_and_lint", "run_lint"]
