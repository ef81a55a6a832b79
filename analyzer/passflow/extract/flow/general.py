"""General routines: code that so many callers run that what it does says little about any one."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from itertools import chain

from passflow.cpp.effects.summaries import Summaries
from passflow.cpp.effects.summarise import is_accessor
from passflow.extract.flow.roots import is_printer

MANY_PASSES = 5


def general_routines(
    summaries: Summaries,
    users: Mapping[int, int],
    dispatchers: Set[int],
    entries: Sequence[int],
    front_end: Sequence[int],
) -> frozenset[int]:
    """The routines that many passes or the front end run, such as adding an operation.

    `users` counts the passes that may call each function.
    """
    program, stored = summaries.program, summaries.valid
    callers = Counter(chain.from_iterable(stored[id].callees for id in users))
    main_steps = {callee for entry in entries for callee in stored[entry].callees}
    built_with = {callee for id in front_end if id not in users for callee in stored[id].callees}

    def is_general(id: int) -> bool:
        function = program.functions[id]
        if not program.is_client(function.file):
            is_of_the_ir = function.owner is not None and bool(function.owner.role)
            is_common = users[id] >= MANY_PASSES or (is_of_the_ir and id in built_with)
            return is_printer(function) or (
                is_common and stored[id].works and id not in dispatchers
            )
        if min(users[id], callers[id]) < MANY_PASSES or id in main_steps:
            return False
        inside = [summaries[each] for each in summaries.reachable([id])]
        events = [event for each in inside for event in (*each.events, *each.interface.lifted)]
        # A predicate may test any number of opcodes and still be an accessor.
        acts_on_opcodes = function.facts.returns == "void" and any(
            e.about == "opcode" for e in events
        )
        return acts_on_opcodes or not is_accessor(e for e in events if e.about == "field")

    return frozenset(id for id in users if is_general(id))
