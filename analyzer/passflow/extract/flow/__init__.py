"""State flow: what each pass's code reads and writes of the shared IR.

Each file is reduced to facts (declarations.py, bodies.py), which are cached by content. Those are
linked (symbols.py, types.py, ir.py), each function that a pass reaches is summarised once
(statements.py, expressions.py, calls.py, library.py), and the summaries are gathered for each pass
(reach.py, passes.py). docs/inference.md gives the rules.
"""
