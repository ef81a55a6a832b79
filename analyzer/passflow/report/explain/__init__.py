"""The answers of `passflow explain`: a module for each kind. `dispatch.py` chooses the kind."""
