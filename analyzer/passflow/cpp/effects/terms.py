"""The tests of the graph that every way to a line has passed, as the model's terms."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import structs

from passflow.cpp.effects import symbolic
from passflow.cpp.effects.guards import chain
from passflow.cpp.effects.possible import subjects
from passflow.cpp.effects.propagation import Propagation, Way
from passflow.cpp.effects.summary import Guard
from passflow.cpp.effects.symbolic import OPCODE, Compare, Const, Expr, Not, Param, Read
from passflow.model import Condition, Place, Term
from passflow.model.condition import Relation

_MOST_TERMS = 5
_NULL_TEST = re.compile(r"\w+ [!=]= nullptr")
_OPPOSITE: dict[str, Relation] = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}


class PassedTest(NamedTuple):
    """A term, and the variable that it is about as the function in hand knows it."""

    term: Term
    root: Expr | None

    def identity(self) -> tuple[object, ...]:
        """Two ways that pass such tests have that much in common. Match lists are then joined."""
        term = self.term
        if term.kind == "code":
            return term.source, term.code, term.holds
        values = () if term.relation == "in" else term.values
        return self.root or term.subject, term.path, term.state, term.relation, values


class Terms:
    def __init__(self, run: Propagation, key_name: Callable[[str], str]) -> None:
        self._run, self._key_name = run, key_name
        self._functions = run.summaries.program.functions
        self._inherited: dict[tuple[int, int], list[PassedTest]] = {}
        self._own: dict[tuple[int, Guard, int, bool], list[PassedTest]] = {}

    def condition(
        self, function: int, guards: Sequence[Guard], worlds: int, holder: Expr | None = None,
        violated: int = 0, others: Iterable[tuple[int, Sequence[Guard]]] = (),
    ) -> Condition:  # fmt: skip
        """`guards` are the function's own, innermost first. The first few are `violated`.

        If `others` stand at the same place, only what is common to all is necessary.
        """
        passed = self.passed(function, guards[violated:], worlds)
        for other in others:
            twins = _without_implied(self.passed(*other, worlds))
            passed = _shared(_without_implied(passed), twins)
        when, worlds = self._run.worlds.condition(worlds), self._run.worlds.preferred(worlds)
        own = [p for g in reversed(guards[:violated]) for p in self._of(function, g, worlds, True)]
        terms = [
            structs.replace(term, own=True) if root is not None and root == holder else term
            for term, root in _without_implied(passed + own)
        ]
        named = [term for term in terms if term.kind != "code" or term.code]
        keep = named[-violated:] if violated else []
        # An opcode says more than another state, and that more than code.
        innermost_first = named[::-1]
        ranked = sorted(innermost_first, key=lambda term: (term not in keep, _RANK[term.kind]))
        listed = tuple(term for term in named if term in ranked[:_MOST_TERMS])
        return structs.replace(when, terms=listed, more=len(terms) - len(listed)) if terms else when

    def passed(self, function: int, guards: Sequence[Guard], worlds: int) -> list[PassedTest]:
        worlds = self._run.worlds.preferred(worlds)
        own = [each for guard in reversed(guards) for each in self._of(function, guard, worlds)]
        return self._at_entry(function, worlds) + own

    def _at_entry(self, function: int, worlds: int) -> list[PassedTest]:
        key = function, worlds
        if key not in self._inherited:
            self._inherited[key] = []  # nothing is claimed of a way round a cycle
            ways = [way for way in self._run.ways.get(function, ()) if way.worlds & worlds]
            common: list[PassedTest] | None = [] if function in self._run.entries else None
            for way in sorted(ways, key=lambda way: way.caller == function):
                if common == []:
                    break
                if way.caller == function:
                    self._inherited[key] = common or []
                passed = self._through(way, worlds)
                common = passed if common is None else _shared(common, passed)
            self._inherited[key] = common or []
        return self._inherited[key]

    def _through(self, way: Way, worlds: int) -> list[PassedTest]:
        guards = list(chain(self._run.summaries[way.caller].guards, way.edge.guard))
        own = [each for guard in reversed(guards) for each in self._of(way.caller, guard, worlds)]
        given = {a.expr: Param(a.index) for a in way.edge.arguments if a.expr is not None}
        passed = _without_implied(self._at_entry(way.caller, worlds) + own)
        return [PassedTest(term, root and given.get(root)) for term, root in passed]

    def rule_out(self, function: int, guards: Sequence[Guard], worlds: int) -> bool:
        """Whether the tests on the way leave no opcode for some operation."""
        left: dict[tuple[Expr, tuple[str, ...]], set[str]] = {}
        tests = [p for p in self.passed(function, guards, worlds) if p.term.kind == "opcode"]
        for term, root in sorted(tests, key=lambda each: each.term.relation != "in"):
            if root is not None and (term.relation == "in" or (root, term.path) in left):
                opcodes = left.setdefault((root, term.path), set(term.values))
                opcodes &= set(term.values) if term.relation == "in" else opcodes - {*term.values}
        return not all(left.values())

    def _of(
        self, function: int, guard: Guard, worlds: int, always: bool = False
    ) -> list[PassedTest]:
        if guard.kind == "loop" or (guard.kind == "check" and not _tests_opcode(guard)):
            return []
        key = function, guard, worlds, always
        if (known := self._own.get(key)) is None:
            is_told = always or self._is_telling(function, guard, worlds)
            known = self._own[key] = list(self._read(function, guard, worlds)) if is_told else []
        return known

    def _is_telling(self, function: int, guard: Guard, worlds: int) -> bool:
        """Not if it only tests a variable for null, or options or the architecture decide it."""
        test = guard.test
        if _NULL_TEST.fullmatch(guard.text) and not (test and guard.states):
            return False
        if test is None or not test.flags & symbolic.STATIC:
            return True
        may, may_not = self._run.truth(test, function)
        decided = may & ~may_not & worlds
        return not (decided == worlds or (decided and not subjects(test) and _is_plain(test)))

    def _read(self, function: int, guard: Guard, worlds: int) -> Iterator[PassedTest]:
        at = self._functions[guard.function or function]
        code = Term("code", Place(at.file, at.facts.line + guard.line), guard.text, guard.holds)
        facts = [
            fact
            for subject in (subjects(guard.test) if guard.test else ())
            if (fact := self._fact(function, guard, subject, code, worlds))
        ]
        yield from facts
        # A test of several states is quoted too, unless the facts say all of it.
        is_whole = (
            len(facts) == len(subjects(guard.test)) and _is_plain(guard.test)
            if guard.test
            else False
        )
        if facts and not is_whole and guard.text.isidentifier():
            yield PassedTest(code, None)  # a flag, which is set under further tests
        elif not facts or not (is_whole or all(fact.term.kind == "opcode" for fact in facts)):
            yield PassedTest(code if not facts else structs.replace(code, code=""), None)

    def _fact(
        self, function: int, guard: Guard, subject: Read, code: Term, worlds: int
    ) -> PassedTest | None:
        key = subject.key and symbolic.plain(subject.key)
        if key is not None and type(key) is not Const:
            return None
        said = self._relation(function, guard.test, subject, worlds)
        if said is None:
            return None
        root, text, path = self._path(function, subject.holder)
        if type(root) is symbolic.Item and root.index.count("#") > 2:
            return None  # some element that a predicate has looked at, which is nothing here
        state = self._key_name(str(key.value)) if key else subject.state
        term = structs.replace(
            code, kind="opcode" if subject.flags & OPCODE else "state", subject=text, path=path,
            state=state, relation=said[0], values=said[1],
        )  # fmt: skip
        return PassedTest(term, root)

    def _relation(
        self, function: int, test: Expr | None, subject: Read, worlds: int
    ) -> tuple[Relation, tuple[str, ...]] | None:
        inner = test.test if type(test) is Not else test
        if type(inner) is Compare and inner.operator != "==":
            relation = _OPPOSITE[inner.operator]
            relation = relation if type(test) is Not else _OPPOSITE[relation]
            return (relation, (shown(inner.right),)) if type(inner.right) is Const else None
        admitted = self._run.admitted(test, True, subject.__eq__, function)
        is_match = not admitted.others & worlds
        values = [v for v, where in admitted.values.items() if bool(where & worlds) == is_match]
        if values == [symbolic.NULL]:
            return "absent" if is_match else "present", ()
        if not values or symbolic.NULL in values:
            return None
        return "in" if is_match else "not-in", tuple(map(shown, values))

    def _path(self, function: int, expr: Expr | None) -> tuple[Expr | None, str, tuple[str, ...]]:
        """The variable that an object is reached from, the way as code, and the fields on it."""
        match expr:
            case Param():
                facts = self._functions[function].facts
                parameters = (*facts.parameters, *facts.template)
                return expr, parameters[expr.index].name if expr.index >= 0 else "this", ()
            case symbolic.Found():
                return expr, expr.name, ()
            case symbolic.Item(index=symbolic.CAST):
                return self._path(function, expr.container)
            case symbolic.Item() if expr.index.count("#") > 2:
                return expr, "", ()
            case symbolic.Item() if expr.index.count("#") == 2:
                return expr, expr.index.split("#")[1], ()
            case symbolic.Item(container=Read()):
                root, text, path = self._path(function, expr.container)
                index = "..." if expr.index.startswith("#") else expr.index
                return root, text and f"{text}[{index}]", path
            case Read(key=None):
                root, text, path = self._path(function, expr.holder)
                return (
                    root,
                    text and f"{text}.{expr.state.rpartition('::')[2]}",
                    (*path, expr.state),
                )
        return expr, "", ()


_RANK = {"opcode": 0, "state": 1, "code": 2}


def _tests_opcode(guard: Guard) -> bool:
    return guard.test is not None and bool(guard.test.flags & OPCODE)


def _is_plain(test: Expr | None) -> bool:
    if type(test) is symbolic.All and test.partial:
        return False
    if isinstance(test, symbolic.All | Not | symbolic.Either):
        return all(map(_is_plain, symbolic.parts(test)))
    return test is not None


def shown(value: Const) -> str:
    if value.kind == "null":
        return "nullptr"
    return f'"{value.value}"' if value.kind == "text" else str(value.value)


def _shared(one: list[PassedTest], other: list[PassedTest]) -> list[PassedTest]:
    others = {each.identity(): each for each in other}
    common = []
    for each in one:
        if twin := others.get(each.identity()):
            values = tuple(dict.fromkeys(each.term.values + twin.term.values))
            same = values == each.term.values
            common.append(
                each if same else PassedTest(structs.replace(each.term, values=values), each.root)
            )
    # Each way has tests of its own: say that there are more, though none can be named.
    if len(common) < min(len(one), len(other)):
        common.append(PassedTest(Term("code", one[-1].term.source, ""), None))
    return common


def _without_implied(passed: list[PassedTest]) -> list[PassedTest]:
    """Of several tests of one state, a match list says it all, narrowed by the others."""
    groups: dict[tuple[object, ...], list[PassedTest]] = {}
    for each in passed:
        term = each.term
        is_list = term.kind != "code" and term.relation in ("in", "not-in")
        groups.setdefault(
            (each.root, term.subject, term.state) if is_list else each.identity(), []
        ).append(each)
    kept: list[PassedTest] = []
    for group in groups.values():
        matches = [
            each for each in group if each.term.kind != "code" and each.term.relation == "in"
        ]
        if not matches:
            term, root = group[-1]
            values = tuple(dict.fromkeys(value for each in group for value in each.term.values))
            kept.append(
                group[-1]
                if values == term.values
                else PassedTest(structs.replace(term, values=values), root)
            )
            continue
        term, root = matches[-1]
        values = tuple(
            value
            for value in term.values
            if all((value in each.term.values) == (each.term.relation == "in") for each in group)
        )
        kept.append(PassedTest(structs.replace(term, values=values or term.values), root))
    return kept
