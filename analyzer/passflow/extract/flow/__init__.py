"""What each pass does to the shared IR, and when. docs/inference.md gives the rules.

`cpp/effects` does the analysis. Here are PyPTO's entry points (roots.py), the summarising of all
that they reach (survey.py), and the model's facts from that (describe.py and what it calls).
"""
