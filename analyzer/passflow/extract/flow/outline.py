"""The shape of a pass's code: its main steps, and the other passes' work that it repeats."""

from collections import Counter
from collections.abc import Iterator, Mapping

from passflow.extract.flow.reach import Reach
from passflow.extract.flow.summary import Summary
from passflow.extract.flow.symbols import Function
from passflow.model import Call, Embedding, Place, Step

_MOST_STEPS = 8
_FEW_STEPS = 3
_DEEPEST_STEP = 4
_EMBEDDED_SHARE = 0.8
_SMALLEST_WORK = 3


def steps(reached: Reach) -> tuple[Step, ...]:
    """The calls under the entry point that carry the work. A mere wrapper is opened up."""
    weight: Counter[Summary] = Counter()
    for summary, edge in reversed(reached.callers.items()):
        if summary.function.in_passes:
            weight[summary] += 1 + summary.call_count
            if edge is not None:
                weight[edge[0]] += weight[summary]
    entry = next(iter(reached.callers))
    level = list(_calls_of(entry, reached))
    kept: set[Summary] = set()
    for _ in range(_DEEPEST_STEP):
        level.sort(key=lambda step: (-weight[step[0]], step[1].source))
        level = level[: _MOST_STEPS - len(kept)]
        kept.update(callee for callee, _ in level)
        if len(kept) >= _FEW_STEPS:  # then only a step that is nearly the whole pass is opened
            level = [step for step in level if weight[step[0]] * 4 > weight[entry] * 3]
        level = [inner for callee, _ in level for inner in _calls_of(callee, reached)]

    def in_order(caller: Summary) -> Iterator[Call]:
        for callee, call in _calls_of(caller, reached):
            if callee in kept:
                yield call
                yield from in_order(callee)

    return tuple(Step(call.function, call.source) for call in dict.fromkeys(in_order(entry)))


def _calls_of(caller: Summary, reached: Reach) -> Iterator[tuple[Summary, Call]]:
    for callee, line in sorted(caller.calls.items(), key=lambda call: call[1]):
        function = callee.function
        does_work = function.in_passes and function.is_routine and callee.call_count
        if does_work and reached.callers.get(callee) == (caller, line):
            yield callee, Call(function.label, Place(caller.function.file, line))


def embeddings(reaches: Mapping[str, Reach]) -> dict[str, tuple[Embedding, ...]]:
    """For each pass, the passes nearly all of whose code it runs too."""
    code = {
        name: {s.function for s in r.callers if s.function.in_passes} - _entries(r)
        for name, r in reaches.items()
    }
    users: dict[Function, list[str]] = {}
    for name, functions in code.items():
        for function in functions:
            users.setdefault(function, []).append(name)
    found: dict[str, list[Embedding]] = {name: [] for name in reaches}
    for guest, functions in code.items():
        # Helpers that many passes share are nobody's work.
        work = {f for f in functions if len(users[f]) * 4 <= max(len(reaches), 8)}
        shared = Counter(host for function in work for host in users[function] if host != guest)
        for host in sorted(shared):
            if shared[host] >= max(_SMALLEST_WORK, _EMBEDDED_SHARE * len(work)):
                found[host].append(Embedding(guest, _first_call(reaches[host], work)))
    return {name: tuple(embedded) for name, embedded in found.items()}


def _entries(reached: Reach) -> set[Function]:
    return {summary.function for summary, edge in reached.callers.items() if edge is None}


def _first_call(host: Reach, work: set[Function]) -> Call:
    calls = [(s.function, edge) for s, edge in host.callers.items() if edge and s.function in work]
    function, (caller, line) = next((call for call in calls if call[0].is_routine), calls[0])
    return Call(function.label, Place(caller.function.file, line))
