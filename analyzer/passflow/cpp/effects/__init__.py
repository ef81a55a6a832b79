"""What each function does to an IR, and under which conditions. docs/inference.md has the rules.

Bottom up, each function is summarised once in terms of its parameters: `summary.py` is the
result, `summaries.py` orders and reuses the work, and `statements.py` down to `frame.py` do it.
Top down, `propagation.py` then evaluates the summaries that some entry points reach, for every
architecture and option value at once (`worlds.py`).
"""
