"""Small models with accesses."""

from passflow.model import Access, Place, State
from tests.helpers import toy_model

_EFFECTS = {
    "+": ("write", "originate"),
    "=": ("write", "copy"),
    "-": ("write", "remove"),
    "<": ("read", "use"),
    "?": ("read", "test"),
}


def flow_model(touches, passes=None, front_end=()):
    """flow_model({"A": "+x", "B": "<x"}): A originates x, then B uses it. OP_... are opcodes."""
    kinds = {
        word[1:]: "opcode" if word[1:].startswith("OP_") else "field"
        for words in touches.values()
        for word in words.split()
    }
    facts = {
        name: {
            "accesses": tuple(
                Access(
                    word[1:],
                    kinds[word[1:]],
                    *_EFFECTS[word[0]],
                    Place(f"{name}.cpp", line),
                    sites=words.split().count(word),
                )
                for line, word in enumerate(words.split(), 1)
            )
        }
        | (passes or {}).get(name, {})
        for name, words in touches.items()
    }
    states = {
        name: State(name, kind, front_end=Place("front.cpp", 1) if name in front_end else None)
        for name, kind in kinds.items()
    }
    return toy_model(" ".join(touches), facts, states=states, declared_only=False)
