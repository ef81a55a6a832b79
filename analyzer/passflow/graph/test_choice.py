"""Which unit tests to run for a change, best first."""

import math
import posixpath
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from passflow.knowledge import declared, flow
from passflow.model import Message, Model, Place, message
from passflow.model.unit_test import ChangedCode, ChosenTest, Suite, UnitTestFile, Use
from passflow.model.words import words

# How surely a case runs the changed line, by what it does.
_CALLS_IT = 1.0
_CALLS_A_CALLER = 0.6
_USES_ITS_CLASS = 0.5
_RUNS_ITS_PASS = 0.4
# What a whole file shows of its subject.
_INCLUDES_IT = 0.15
_NAMED_AFTER_IT = 0.6
_COVERED = 0.6
"""What a changed file still counts for, once its best test has been chosen."""
_MOST_USERS = 25
"""Test files. A pass's class has up to a dozen, and the IR's have fifty or more."""
_ALWAYS_KEPT = 5
_CUTOFF = 0.1
"""Past the first few for a changed file, a test needs this share of the best one's score."""

ReadTests = Callable[[set[str]], Mapping[str, UnitTestFile]]


class _Evidence(NamedTuple):
    weight: float
    reason: Message
    line: int


class _Match(NamedTuple):
    """How much one test file bears on one changed file."""

    score: float
    suites: list[float]
    best: _Evidence


def choose_tests(
    model: Model, changes: Sequence[ChangedCode], read_tests: ReadTests
) -> list[ChosenTest]:
    """The test files that bear on the changes. `read_tests` is from `Workspace.unit_tests`."""
    tests = read_tests(_words_sought(model, changes))
    by_file: dict[str, dict[str, ChangedCode]] = {}
    for change in changes:
        by_file.setdefault(_stem(change.source.file), {}).setdefault(change.function, change)
    common = _common_classes(tests, {_owner(change.function) for change in changes})
    passes = {
        path: [_passes_run(model, suite) for suite in test.suites] for path, test in tests.items()
    }
    matches: list[dict[str, _Match]] = []
    for changed in by_file.values():
        found = {
            path: match
            for path, test in tests.items()
            if (match := _match(path, test, passes[path], list(changed.values()), common))
        }
        scores = sorted((match.score for match in found.values()), reverse=True)[:_ALWAYS_KEPT]
        least = min(scores[-1], _CUTOFF * scores[0]) if scores else 0
        matches.append({path: match for path, match in found.items() if match.score >= least})
    return [_chosen(path, tests[path], matches) for path in _best_first(matches)]


def edited_first(
    chosen: Sequence[ChosenTest], edited: Mapping[str, UnitTestFile]
) -> tuple[ChosenTest, ...]:
    """The test files that a change itself edits lead, each with all its suites."""
    known = {test.file: test for test in chosen}

    def whole(path: str) -> ChosenTest:
        suites, said = edited[path].suites, message("tests.reason.edited")
        names, patterns = zip(*((suite.name, suite.pattern) for suite in suites), strict=True)
        source = Place(path, suites[0].line)
        if path in known:
            said = message("tests.reason.edited_and", reason=known[path].reason)
            source = known[path].source
        return ChosenTest(path, tuple(dict.fromkeys(names)), ":".join(patterns), said, source)

    first = (path for path in dict.fromkeys((*known, *edited)) if path in edited)
    return (*map(whole, first), *(test for test in chosen if test.file not in edited))


def gtest_filter(chosen: Sequence[ChosenTest]) -> str:
    """The value of `--gtest_filter` that runs all these."""
    patterns = (pattern for test in chosen for pattern in test.gtest_filter.split(":"))
    return ":".join(dict.fromkeys(patterns))


def _common_classes(tests: Mapping[str, UnitTestFile], classes: set[str]) -> frozenset[str]:
    """That a test uses a class which nearly all use, such as the IR's, says nothing."""
    users = Counter(
        name
        for test in tests.values()
        for name in classes
        if any(name in suite.types for suite in test.suites)
    )
    return frozenset(name for name, count in users.items() if count > _MOST_USERS)


def _words_sought(model: Model, changes: Sequence[ChangedCode]) -> set[str]:
    """A test that has none of these has no evidence."""
    passes = {name for change in changes for name in change.passes if name in model.passes}
    return {
        *passes,
        *(_last(model.passes[name].class_name) for name in passes),
        *(key for key, found in model.enumerators.items() if found.name in passes),
        *(_owner(f) for change in changes for f in (change.function, *change.callers)),
        *(_stem(posixpath.basename(change.source.file)) for change in changes),
        *(change.function for change in changes if _is_of_the_api(change)),
    }


def _is_of_the_api(change: ChangedCode) -> bool:
    """Tests call the front end's free functions through one header that includes them all."""
    return change.source.file.startswith(flow.FRONT_END_FOLDERS) and "::" not in change.function


def _best_first(matches: list[dict[str, _Match]]) -> Iterator[str]:
    """Greedily, so that each changed file gets a test before any gets its third."""
    needs = [1.0] * len(matches)
    tops = [max((match.score for match in found.values()), default=1) for found in matches]
    left = {path for found in matches for path in found}
    while left:
        gains: Counter[str] = Counter()
        for need, found in zip(needs, matches, strict=True):
            gains.update({path: need * m.score for path, m in found.items() if path in left})
        best = min(gains, key=lambda path: (-gains[path], path))
        left.remove(best)
        yield best
        for index, found in enumerate(matches):
            if best in found:
                needs[index] *= _COVERED ** (found[best].score / tops[index])


def _chosen(path: str, test: UnitTestFile, matches: list[dict[str, _Match]]) -> ChosenTest:
    own = [found[path] for found in matches if path in found]
    scores = [sum(match.suites[index] for match in own) for index in range(len(test.suites))]
    ranked = sorted(zip(scores, test.suites, strict=True), key=lambda pair: -pair[0])
    # Where only the file's name or includes tell, no suite can be left out.
    suites = [suite for score, suite in ranked if score] or test.suites
    best = max(own, key=lambda match: match.score).best
    return ChosenTest(
        path,
        tuple(dict.fromkeys(suite.name for suite in suites)),
        ":".join(suite.pattern for suite in suites),
        best.reason,
        Place(path, best.line),
    )


class _Run(NamedTuple):
    use: Use
    scheduled: bool
    share: float
    """Its share of all the suite's uses of passes."""


def _passes_run(model: Model, suite: Suite) -> dict[str, _Run]:
    found: dict[str, tuple[Use, bool]] = {}
    for written, use in suite.scheduled.items():
        name = model.enumerators[written].name if written in model.enumerators else written
        if name in model.passes:
            found[name] = use, True
    for name, facts in model.passes.items():
        own = _last(facts.class_name)
        direct = suite.types.get(own) or suite.calls.get(own)
        if direct and (name not in found or direct.cases >= found[name][0].cases):
            found[name] = direct, False
    total = sum(use.cases for use, _ in found.values())
    return {name: _Run(use, how, use.cases / total) for name, (use, how) in found.items()}


def _match(
    path: str,
    test: UnitTestFile,
    passes: list[dict[str, _Run]],
    changes: list[ChangedCode],
    common: frozenset[str],
) -> _Match | None:
    file = changes[0].source.file
    included = _included(test, file)
    found: list[_Evidence] = []
    suites = []
    for suite, runs in zip(test.suites, passes, strict=True):
        each = [list(_evidence(suite, runs, change, bool(included), common)) for change in changes]
        suites.append(sum(e.weight for evidence in each for e in evidence) / len(changes))
        found += (e for evidence in each for e in evidence)
    if included:
        found.append(included)
    if not found:
        return None
    subjects = {_stem(posixpath.basename(file)), *(name for c in changes for name in c.passes)}
    likeness = max(_likeness(path, subject) for subject in subjects)
    score = max(suites) + sum(suites) / 4 + (included.weight if included else 0)
    return _Match(score + _NAMED_AFTER_IT * likeness, suites, max(found, key=lambda e: e.weight))


def _evidence(
    suite: Suite,
    runs: dict[str, _Run],
    change: ChangedCode,
    is_included: bool,
    common: frozenset[str],
) -> Iterator[_Evidence]:
    """The best of each kind that a suite has for one changed function."""
    owner = _owner(change.function)
    if use := _call(suite, change.function, is_included or _is_of_the_api(change)):
        yield _found(_CALLS_IT, use, message("tests.reason.calls", function=change.function))
    else:
        # A pass's entry point leads to all its code, which `runs` tells already.
        callers = (f for f in change.callers if _last(f) != declared.PASS_ENTRY_POINT)
        if called := [(use, f) for f in callers if (use := _call(suite, f, False))]:
            use, caller = max(called, key=lambda pair: pair[0].cases)
            why = message("tests.reason.calls_caller", caller=caller, function=change.function)
            yield _found(_CALLS_A_CALLER, use, why)
    if owner not in (*change.passes, *common) and (use := suite.types.get(owner)):
        yield _found(_USES_ITS_CLASS, use, message("tests.reason.uses_class", name=owner))
    if run := [(runs[name], name) for name in change.passes if name in runs]:
        best, name = max(run, key=lambda pair: pair[0].share * pair[0].use.cases)
        why = message(f"tests.reason.{'schedules' if best.scheduled else 'constructs'}", name=name)
        yield _found(_RUNS_ITS_PASS * math.sqrt(best.share / len(change.passes)), best.use, why)


def _found(weight: float, use: Use, reason: Message) -> _Evidence:
    """More cases take more paths, with less to gain from each."""
    return _Evidence(weight * (1 + math.log(use.cases) / 2), reason, use.line)


def _call(suite: Suite, function: str, is_included: bool) -> Use | None:
    """A call whose class the test does not show counts only if it uses this class elsewhere."""
    owner, name = _owner(function), _last(function)
    is_meant = (owner in suite.types or owner in suite.calls) if owner else is_included
    return suite.calls.get(f"{owner}::{name}") or (suite.calls.get(name) if is_meant else None)


def _included(test: UnitTestFile, file: str) -> _Evidence | None:
    """The include of the changed file, or of the header of the same name."""
    stem = _stem(file)
    for written, line in test.includes.items():
        if f"/{stem}".endswith(f"/{_stem(written)}"):
            return _Evidence(_INCLUDES_IT, message("tests.reason.includes", header=written), line)
    return None


def _likeness(path: str, subject: str) -> float:
    """The share of a subject's words that a test file's name has, in any spelling."""
    name = "".join(words(_stem(posixpath.basename(path)))).removeprefix("test")
    shared = sum(len(word) for word in words(subject) if word in name)
    return (shared / max(len(name), len("".join(words(subject))), 1)) ** 2


def _owner(function: str) -> str:
    return _last(function.rpartition("::")[0])


def _last(name: str) -> str:
    return name.rpartition("::")[2]


def _stem(path: str) -> str:
    return path.rpartition(".")[0]
