"""The passes whose work another pass repeats."""

from collections import Counter
from collections.abc import Mapping, Sequence

from passflow.cpp.effects.program import Program
from passflow.extract.flow.stored import FirstCall
from passflow.model import Call, Embedding, Place

_EMBEDDED_SHARE = 0.8
"""Of a pass's functions. The rest are its entry point and such, which a host does not call."""
_SMALLEST_WORK = 3
_COMMON_SHARE = 0.25
"""A helper that more of the passes run, and more than a host and its guest, is nobody's work."""


def embeddings(
    program: Program, calls: Mapping[str, Sequence[FirstCall]]
) -> dict[str, tuple[Embedding, ...]]:
    """For each pass, the passes nearly all of whose code it runs too."""
    users: dict[int, list[str]] = {}
    for name, own in calls.items():
        for function, _, _ in own:
            users.setdefault(function, []).append(name)
    found: dict[str, list[Embedding]] = {name: [] for name in calls}
    for guest, own in calls.items():
        work = {f for f, _, _ in own if len(users[f]) <= max(len(calls) * _COMMON_SHARE, 2)}
        shared = Counter(host for function in work for host in users[function] if host != guest)
        for host in sorted(shared):
            if shared[host] >= max(_SMALLEST_WORK, _EMBEDDED_SHARE * len(work)):
                into = [call for call in calls[host] if call[0] in work]
                first = next(
                    (call for call in into if program.functions[call[0]].is_routine), into[0]
                )
                callee, caller = program.functions[first[0]], program.functions[first[1]]
                place = Place(caller.file, caller.facts.line + first[2])
                found[host].append(Embedding(guest, Call(callee.label, place)))
    return {name: tuple(embedded) for name, embedded in found.items()}
