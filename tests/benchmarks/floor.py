"""The floor: a bare tree-sitter parse, on one core, of the files that a list names."""

import sys
from pathlib import Path

import tree_sitter_cpp
from tree_sitter import Language, Parser

parser = Parser(Language(tree_sitter_cpp.language()))
for name in Path(sys.argv[1]).read_text("utf-8").splitlines():
    parser.parse(Path(name).read_bytes())
