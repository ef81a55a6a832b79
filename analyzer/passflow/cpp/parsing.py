"""C++ text to a syntax tree."""

from functools import cache

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser, Query, QueryCursor

from passflow.resources import data_folder


@cache
def language() -> Language:
    return Language(tree_sitter_cpp.language())


@cache
def _query(name: str) -> Query:
    """A query of `queries/`. Compiling one costs as much as parsing 5,000 lines."""
    return Query(language(), (data_folder("queries") / f"{name}.scm").read_text("utf-8"))


def matches(query: str, node: Node) -> list[dict[str, Node]]:
    """The captures of each match of `queries/<query>.scm` within a node."""
    found = QueryCursor(_query(query)).matches(node)
    return [{name: nodes[0] for name, nodes in captures.items()} for _, captures in found]


def parse(source: bytes) -> Node:
    return Parser(language()).parse(source).root_node
