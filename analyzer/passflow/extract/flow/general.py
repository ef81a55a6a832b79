"""General routines: code that so many callers run that what it does says little about any one."""

import re
from collections import Counter
from collections.abc import Container, Mapping

from passflow.extract.flow.reach import Reach
from passflow.extract.flow.summary import Summary
from passflow.extract.flow.symbols import Function
from passflow.knowledge import flow

_MANY = 5
# An accessor touches few states, callees included; somewhat more if it writes hardly any.
_FEW_STATES, _FEW_WRITTEN, _FEW_STATES_READ = 4, 1, 8

_Touches = set[tuple[object, str]]


def general_routines(reaches: Mapping[str, Reach], front_end: Container[str]) -> set[Function]:
    """The routines that many passes or the front end run, such as adding an operation."""
    users = Counter(f for r in reaches.values() for f in {x.function for x in r.callers})
    summaries = dict.fromkeys(s for reached in reaches.values() for s in reached.callers)
    callers = Counter(callee.function for summary in summaries for callee in summary.calls)
    entries = [next(iter(reached.callers)) for reached in reaches.values()]
    main_steps = {callee.function for entry in entries for callee in entry.calls}

    def is_common(function: Function) -> bool:
        if function.in_passes:
            return min(users[function], callers[function]) >= _MANY and function not in main_steps
        if function.is_routine and function.name in front_end:
            return True
        return users[function] >= _MANY

    known: dict[Summary, _Touches] = {}
    return {
        summary.function
        for summary in summaries
        if _is_printer(summary.function)
        or (is_common(summary.function) and not _is_accessor(_touches(summary, known)))
    }


def _is_printer(function: Function) -> bool:
    return not function.in_passes and bool(re.match(flow.PRINTER, function.name))


def _is_accessor(touches: _Touches) -> bool:
    written = sum(mode == "write" for _, mode in touches)
    most = _FEW_STATES_READ if written <= _FEW_WRITTEN else _FEW_STATES
    return len({state for state, _ in touches}) <= most


def _touches(summary: Summary, known: dict[Summary, _Touches]) -> _Touches:
    if summary not in known:
        # A predicate may test any number of opcodes and still be an accessor.
        kinds = ("field", "opcode") if summary.function.facts.returns == "void" else ("field",)
        found = known[summary] = {key[1:3] for key in summary.accesses if key[0] in kinds}
        found.update((e.state, e.mode) for e in summary.deferred if type(e.state) is str)
        for callee in summary.calls:
            found |= _touches(callee, known)
    return known[summary]
