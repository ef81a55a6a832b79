"""The comparison of two trees. `text.py` is the way in."""
