"""The answers of `explain` as terminal text. `text.py` is the way in."""
