"""Small models with accesses, rewrites and refusals."""

from passflow.model import Access, Place, State
from passflow.model.condition import Condition, Term
from passflow.model.flow import Refusal, Rewrite
from tests.helpers import toy_model

_EFFECTS = {
    "+": ("write", "originate"),
    "=": ("write", "copy"),
    "-": ("write", "remove"),
    "<": ("read", "use"),
    "!": ("read", "use"),
    "?": ("read", "test"),
}
OPCODE = "Operation::opcode_"
OFF = Condition(by_default=False)


def flow_model(touches, passes=None, front_end=(), unset=(), how=None):
    """flow_model({"A": "+x", "B": "<x"}): A originates x, then B uses it. OP_... are opcodes.

    With "!x" a pass also refuses where x is absent. The states in `unset` start at -1.
    `how` has further fields of an access, under "A+x".
    """
    kinds = {
        word[1:]: "opcode" if word[1:].startswith("OP_") else "field"
        for words in touches.values()
        for word in words.split()
    }
    facts = {}
    for name, words in touches.items():
        lines = [
            (Place(f"{name}.cpp", line), w[0], w[1:]) for line, w in enumerate(words.split(), 1)
        ]
        accesses = (
            Access(s, kinds[s], *_EFFECTS[sign], at, **(how or {}).get(name + sign + s, {}))
            for at, sign, s in lines
        )
        refusals = (
            refusal(at, Term("state", at, "", state=s, relation="absent"), message=f"no {s}")
            for at, sign, s in lines
            if sign == "!"
        )
        facts[name] = {"accesses": tuple(accesses), "refusals": tuple(refusals)}
        facts[name] |= (passes or {}).get(name, {})
    states = {
        name: State(
            name,
            kind,
            initial="-1" if name in unset else "",
            front_end=Place("front.cpp", 1) if name in front_end else None,
        )
        for name, kind in kinds.items()
    }
    return toy_model(" ".join(touches), facts, states=states, declared_only=False)


def refusal(place, *terms, **fields):
    fields.setdefault("states", (terms[-1].state,))
    return Refusal("fails", place, "Run", when=Condition(terms=terms), **fields)


def opcode_is(relation, *opcodes):
    return Term("opcode", Place("x.cpp", 1), "", state=OPCODE, relation=relation, values=opcodes)


def rewrites(name, *changes):
    """rewrites("A", "creates OP_X", "converts OP_Y OP_X"): the new opcode, then the old ones."""
    parts = (change.split() for change in changes)
    place = Place(f"{name}.cpp", 50)
    return {"rewrites": tuple(Rewrite(how, new, place, tuple(old)) for how, new, *old in parts)}
