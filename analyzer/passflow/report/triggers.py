"""Which options and architectures select which path through a pass."""

from collections.abc import Sequence
from typing import Literal

from msgspec import structs

from passflow.model import Call, Fact, Place
from passflow.model.condition import Condition, OptionTest
from passflow.model.flow import Branch
from passflow.report.ranked import Ranked
from passflow.report.steps import reports
from passflow.report.transforms import every_site, writes
from passflow.report.view import PipelineView

_MOST_CALLS = 2
_MOST_WRITES = 2
_DEEPEST = 3
_LARGE = 10
"""Below the entry point, a branch that can run fewer functions than this is a detail."""

PathOutcome = Literal["works", "idle", "refuses", "branches"]
"""The pass goes on to its work, returns without any, gives up, or takes one of several ways."""


class OptionPath(Fact, frozen=True):
    """Inferred: what a pass does under some options, or on some architectures."""

    when: Condition
    default: bool
    """It is taken with every option at its default, on at least one chosen architecture."""
    outcome: PathOutcome
    source: Place
    calls: Ranked[Call]
    writes: Ranked[str]
    code: str = ""
    """For a branch without calls, the statement that writes the first of those states."""
    depends_on: tuple[str, ...] = ()
    """The options for some of whose values it is taken, where `when` cannot say for which."""


def paths(view: PipelineView, name: str) -> list[OptionPath]:
    """The outermost first. Of those that other options select, one level for each option."""
    found = view.model.passes[name]
    telling = writes(view, name)
    branches = [b for b in found.branches if view.can_run(name, b.when)]
    chosen: list[OptionPath] = []
    decided: dict[str, str] = {}
    for branch in sorted(branches, key=lambda branch: branch.depth):
        if not _matters(branch, branches, telling):
            continue
        path = _path(view, name, branch, telling)
        # In `onArch && Work() != SUCCESS`, the architecture alone does not make the pass give up.
        if path.outcome in ("refuses", "idle") and branch.when.more:
            continue
        options = [t.option for t in branch.when.enabled_by if t.option in view.model.options]
        if path.default:
            is_new = _adds_an_arch(branch, branches) or (
                bool(branch.when.options) and not branch.depth
            )
        else:
            is_new = any(decided.setdefault(o, branch.function) == branch.function for o in options)
        chosen += [path] if is_new else []
    return _with_the_default(view, name, _told_apart(chosen))


def _told_apart(found: Sequence[OptionPath]) -> list[OptionPath]:
    """Paths for "some values" of the same options become one, which promises no outcome."""
    kept = []
    for path in found:
        same = [other for other in found if path.depends_on and other.depends_on == path.depends_on]
        if not same[1:]:
            kept.append(path)
        elif path is same[0]:
            kept.append(
                structs.replace(path, outcome="branches", calls=Ranked(), writes=Ranked(), code="")
            )
    return kept


def _with_the_default(view: PipelineView, name: str, found: list[OptionPath]) -> list[OptionPath]:
    """A pass that only other options turn off does its work, though no branch says so."""
    entry = view.model.passes[name].entry_point
    if entry and any(p.outcome == "idle" for p in found) and not any(p.default for p in found):
        return [OptionPath(Condition(), True, "works", entry, Ranked(), Ranked()), *found]
    return found


def _adds_an_arch(branch: Branch, every: Sequence[Branch]) -> bool:
    """Whether its own test is one of the architecture, and not a test further out."""
    outer = (b for b in every if b.depth < branch.depth and b.calls)
    return bool(branch.when.never_on) and all(
        b.when.never_on != branch.when.never_on for b in outer
    )


def _matters(branch: Branch, every: Sequence[Branch], telling: Sequence[str]) -> bool:
    beside = [b for b in every if b.function == branch.function and b is not branch]
    # An `else if`, and the rest of a function that goes on with a further test, say nothing yet.
    if any(b.source.line == branch.first and b.source != branch.source for b in beside):
        return False
    if any(b.first > branch.first and b.calls == branch.calls != () for b in beside):
        return False
    if not branch.depth:
        return bool(branch.calls or branch.ends or branch.writes)
    changes = not branch.calls and any(state in branch.writes for state in telling[:_MOST_WRITES])
    return branch.depth <= _DEEPEST and (branch.weight >= _LARGE or changes)


def _path(view: PipelineView, name: str, branch: Branch, telling: Sequence[str]) -> OptionPath:
    found, when = view.model.passes[name], branch.when
    default = view.runs_by_default(name, when)
    calls = [call for call in branch.calls if not reports(call)]
    written = [] if calls else [state for state in telling if state in branch.writes]
    depends_on: tuple[str, ...] = ()
    if default:
        when = structs.replace(when, options=() if branch.depth else when.options, enabled_by=())
    else:
        # With the other options at their defaults, only the one that is changed needs saying.
        exact = tuple(t for t in when.enabled_by if t in when.options and _is_exact(t))
        depends_on = () if exact else tuple(dict.fromkeys(t.option for t in when.enabled_by))
        # But a test of several options at once holds only for all of them together.
        together = len(when.options) > 1 and exact and _tests_all_itself(branch, found.branches)
        when = structs.replace(when, options=when.options if together else (), enabled_by=exact)
    places = (
        site.source
        for access in found.accesses
        if access.state in written[:1] and access.mode == "write"
        for site in every_site(access)
        if site.function == branch.function and site.source.line >= branch.first
    )
    place, start = next(places, None), Place(branch.source.file, branch.first)
    outcome = _outcome(view, name, branch)
    return OptionPath(
        when,
        default,
        outcome,
        calls[0].source if calls and outcome == "branches" else place or start,
        view.cut(calls, _MOST_CALLS),
        view.cut(written, _MOST_WRITES),
        view.excerpts.statement(place) if place else "",
        depends_on,
    )


def _tests_all_itself(branch: Branch, every: Sequence[Branch]) -> bool:
    """Whether no test further out has settled any of its options."""
    outer = (b for b in every if (b.depth, b.source.line) < (branch.depth, branch.source.line))
    return not any(test in b.when.options for b in outer for test in branch.when.options)


def _is_exact(test: OptionTest) -> bool:
    """Of numbers and tables, "any other value" may stand for a test that picks only some."""
    return not test.negated or all(v[:1] == '"' or v in ("true", "false") for v in test.values)


def _outcome(view: PipelineView, name: str, branch: Branch) -> PathOutcome:
    def leaves_early(each: Branch) -> bool:
        steps = view.model.passes[name].steps
        earlier = any(not s.depth and s.source.line < each.first and not reports(s) for s in steps)
        return each.ends == "returns" and not (each.depth or each.calls or each.writes or earlier)

    if branch.ends == "refuses":
        return "refuses"
    if leaves_early(branch):
        return "idle"
    siblings = (b for b in view.model.passes[name].branches if b.source == branch.source)
    return "works" if any(map(leaves_early, siblings)) else "branches"
