"""The answers for a state: across the compile, and as one pass meets it."""

from collections.abc import Iterable

from passflow.graph.accesses import is_direct
from passflow.model import (
    Access,
    State,
)
from passflow.report.explain.answers import Answer
from passflow.report.explain.opcodes import LikeAnswer
from passflow.report.facts import (
    PassAccess,
    Ranked,
)
from passflow.report.view import PipelineView

_MOST_ACCESSES = 6
_MOST_AROUND = 4


class StateAnswer(Answer, frozen=True, tag="state"):
    """Inferred: who touches a state, each group in the order of the compile."""

    state: State
    main: str | None
    writers: Ranked[PassAccess]
    readers: Ranked[PassAccess]
    copiers: Ranked[PassAccess]
    indirect: Ranked[PassAccess]
    """Passes that touch it only in a check or a general IR routine, or that no compile runs."""
    options: tuple[str, ...]
    """The options that fill it."""
    like: LikeAnswer | None = None


class PassStateAnswer(Answer, frozen=True, tag="pass-and-state"):
    """Inferred: a state as one pass meets it and leaves it. The nearest passes come first."""

    name: str
    scheduled: bool
    state: State
    main: str | None
    written_before: Ranked[PassAccess]
    own: tuple[Access, ...]
    read_after: Ranked[PassAccess]
    written_after: Ranked[PassAccess]


def about_state(view: PipelineView, name: str) -> StateAnswer:
    use = view.uses.get(name)
    writers = _in_order(view, use.removers | use.originators) if use else []
    readers = _in_order(view, use.readers) if use else []
    copiers = _in_order(view, use.copiers) if use else []
    direct = {each.name for each in (*writers, *readers, *copiers)}
    indirect = {
        other: access
        for other, found in view.model.passes.items()
        if other not in direct and view.runs_on(other)
        for access in found.accesses
        if access.state == name
    }
    main = use.main if use else None
    kept = view.cut(sorted(writers, key=lambda each: each.name != main), _MOST_ACCESSES)
    return StateAnswer(
        view.model.states[name],
        main,
        Ranked(tuple(each for each in writers if each in kept.items), kept.more),
        view.cut(_main_first(view, readers, main), _MOST_ACCESSES),
        view.cut(copiers, _MOST_AROUND),
        view.cut(_in_order(view, indirect), 0),
        tuple(key for key, option in view.model.options.items() if name in option.states),
    )


def _main_first(
    view: PipelineView, readers: list[PassAccess], main: str | None
) -> list[PassAccess]:
    """Readers that run before the state is made see only its initial value, so they come last."""
    start = view.time(main) if main else -1
    return sorted(readers, key=lambda each: view.time(each.name) <= start)


def about_pass_state(view: PipelineView, name: str, state: str) -> PassStateAnswer:
    use = view.uses.get(state)
    writers = _in_order(view, use.removers | use.originators) if use else []
    readers = _in_order(view, use.readers) if use else []
    main = use.main if use else None
    before = [each for each in reversed(writers) if view.precedes(each.name, name)]
    kept = view.cut(sorted(before, key=lambda each: each.name != main), _MOST_AROUND)
    own = [access for access in view.model.passes[name].accesses if access.state == state]

    def after(accesses: Iterable[PassAccess]) -> Ranked[PassAccess]:
        return view.cut((t for t in accesses if view.precedes(name, t.name)), _MOST_AROUND)

    return PassStateAnswer(
        name,
        name in view.order,
        view.model.states[state],
        main,
        Ranked(tuple(each for each in before if each in kept.items), kept.more),
        tuple(sorted(own, key=lambda access: not is_direct(access))),
        after(readers),
        after(writers),
    )


def _in_order(view: PipelineView, accesses: dict[str, Access]) -> list[PassAccess]:
    running = sorted(filter(view.runs_on, accesses), key=view.time)
    return [PassAccess(name, accesses[name]) for name in running]
