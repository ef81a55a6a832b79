"""C++ text to a syntax tree."""

from functools import cache

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser, Query

from passflow.resources import data_folder


@cache
def language() -> Language:
    return Language(tree_sitter_cpp.language())


@cache
def query(name: str) -> Query:
    """A query of `queries/`. Compiling one costs as much as parsing 5,000 lines."""
    return Query(language(), (data_folder("queries") / f"{name}.scm").read_text("utf-8"))


def parse(source: bytes) -> Node:
    return Parser(language()).parse(source).root_node
