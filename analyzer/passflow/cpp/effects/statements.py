"""Runs a body in order, without knowing the graph, and notes the tests that lead to each line."""

from collections.abc import Sequence
from enum import Enum
from typing import Literal, NamedTuple

from msgspec import structs

from passflow.cpp import ast
from passflow.cpp.ast import Code
from passflow.cpp.effects import library, symbolic
from passflow.cpp.effects.declaring import bind, initialise
from passflow.cpp.effects.expressions import (
    arguments_of,
    asks_for_failure,
    build,
    decide,
    evaluate,
)
from passflow.cpp.effects.frame import Frame
from passflow.cpp.effects.guards import chain
from passflow.cpp.effects.outcomes import Outcome, assume
from passflow.cpp.effects.summary import ALWAYS, NEVER, Failure, Origin, Span
from passflow.cpp.effects.symbolic import OPCODE, STATIC, Const, Expr, Var
from passflow.cpp.effects.values import NOTHING, OPAQUE, Closure, Value, joined, settled
from passflow.cpp.types import MAP, NUMBER, UNKNOWN

_MOST_LAMBDA_RUNS = 2000
"""In one function. Lambdas that call each other twice would otherwise never end."""
_MOST_REPEATS = 200
"""Likewise of loops, each of which may run the loops inside it twice."""


class Exit(Enum):
    """How a statement ends."""

    ON = 0
    BREAKS = 1
    CONTINUES = 2
    RETURNS = 3
    FAILS = 4


class _Arm(NamedTuple):
    ended: Exit | None
    """None if it cannot run."""
    start: int
    end: int
    """The guards at its start and its end."""


_NO_BLOCK = ast.Block([])


class Runner:
    """The statements of one frame."""

    def __init__(self, frame: Frame) -> None:
        self.frame, self.guards = frame, frame.guards
        self._branch: tuple[int, bool] = ALWAYS, False
        """The guard before the innermost `if`, and whether that only passes a failure on."""
        self._logged: list[ast.ErrorLog] = []
        """The errors that the block in hand has logged, also in the arms of its last `if`."""
        self._broke = False
        self._repeats = 0
        frame.run_statement = self.value

    def block(self, block: ast.Block) -> Exit:
        """Guards that the block leaves behind hold for whatever follows it."""
        outer, self._logged, ended = self._logged, [], Exit.ON
        own: list[ast.ErrorLog] = []
        for code in block.statements:
            before = self.guards.now
            if type(code) is ast.ErrorLog:
                own = [code]
            if type(code) is not ast.Return and (own or self._logged):
                self._logged = own.copy()
            ended = self.statement(code)
            if isinstance(code, ast.If | ast.Switch):
                line = code.test.line if isinstance(code, ast.If) else code.subject.line
                if ended is not Exit.ON:
                    self.frame.spans.append(Span(code.last + 1, block.last, NEVER))
                elif self.guards.now != before:
                    self._span(code.last + 1, block.last, before, "", line)
            if ended is not Exit.ON:
                break
        self._logged = outer + self._logged if ended is Exit.ON else outer
        return ended

    def statement(self, code: Code) -> Exit:
        match code:
            case ast.Method() | ast.Call():
                self._call(code)
            case ast.Assign() | None:
                evaluate(self.frame, code)
            case ast.Declare():
                bind(self.frame, code.slots, code.type, self._initial(code))
            case ast.If():
                return self._if(code)
            case ast.Return():
                return self._return(code)
            case ast.Each():
                self._each(code)
            case ast.Loop():
                self.statement(code.setup)
                self._loop(code.body, code.test, code.step)
            case ast.Jump():
                self._broke |= code.breaks
                return Exit.BREAKS if code.breaks else Exit.CONTINUES
            case ast.ErrorLog():
                pass  # its block notes it
            case ast.Block():
                return self.block(code)
            case ast.Switch():
                return self._switch(code)
            case ast.Assertion():
                return self._assertion(code)
            case ast.Initialise():
                initialise(self.frame, code, arguments_of(self.frame, code.arguments))
            case _:
                evaluate(self.frame, code)
        return Exit.ON

    def _call(self, code: ast.Method | ast.Call) -> None:
        edges, before = self.frame.edges, len(self.frame.edges)
        evaluate(self.frame, code)
        for at in range(before, len(edges)):
            name = self.frame.program.functions[edges[at].callee].name
            if edges[at].line == code.line and code.name.endswith(name):
                edges[at] = structs.replace(edges[at], ignored=True)

    def value(self, code: Code) -> Value:
        """A lambda, or a statement where an expression was expected."""
        if type(code) is ast.Lambda:
            return self._lambda(code)
        outer = self.guards.now
        self.statement(code)
        self.guards.now = outer
        return NOTHING

    def _span(
        self, first: int, last: int, outer: int, ends: Literal["", "returns", "refuses"], test: int
    ) -> None:
        rows = self.guards.rows
        if first <= last + 1 and rows[self.guards.now].static != rows[outer].static:
            self.frame.spans.append(Span(first, last, self.guards.now, ends, test, outer))

    def _initial(self, code: ast.Declare) -> Value:
        value = evaluate(self.frame, code.value)
        if code.type.startswith("const "):
            return value
        return Value(value.type, value.sources, value.targets, symbolic.changing(value.expr))

    def _each(self, code: ast.Each) -> None:
        frame, outer = self.frame, self.guards.now
        container = evaluate(frame, code.range)
        frame.read(container.sources)
        slot = code.slots if isinstance(code.slots, int) else code.slots[-1]
        item = library.iterated(frame, container, f"#{frame.names[slot]}#{slot}")
        is_setting = container.type.kind == MAP and type(container.expr) in (symbolic.Option, Var)
        if is_setting or type(container.expr) is symbolic.Param:
            self.guards.push(
                "loop", symbolic.compare("!=", symbolic.size_of(container.expr), symbolic.FALSE)
            )
            self._span(code.body.first, code.body.last, outer, "", code.body.first - 1)
        if type(code.range) is int:  # each element has passed the tests that put it there
            self.guards.repeat(frame.filled_at.get(code.range, ALWAYS))
        bind(self.frame, code.slots, code.type, item)
        self._loop(code.body)
        self.guards.now = outer

    def _loop(self, body: ast.Block, test: Code = None, step: Code = None) -> None:
        """Run a body. If a later round sees what this one has changed, start over knowing that."""
        frame, outer, broke = self.frame, self.guards.now, self._broke
        used, carried, before = frame.used, frame.carried, frame.locals.copy()
        known = before.keys()
        checkpoint = frame.checkpoint()
        for is_last in (False, True):
            frame.used, frame.carried = set[int](), set[int]()
            self.guards.push("loop")
            frame.read(evaluate(frame, test).sources)
            self.block(body)
            evaluate(frame, step)
            self.guards.now = outer
            again = known & frame.carried
            if is_last or not again:
                break
            self._repeats += 1
            for slot in again:
                frame.widen(slot)
            if self._repeats > _MOST_REPEATS:
                break
            frame.roll_back(checkpoint)
        for slot in known & frame.latest.keys():
            if frame.latest[slot][0] > outer:
                del frame.latest[slot]
        carried |= {slot for slot in known & used if frame.locals[slot] is not before[slot]}
        frame.used, frame.carried = used | frame.used, carried | frame.carried
        self._broke = broke

    def _if(self, code: ast.If) -> Exit:
        outer, branch = self.guards.now, self._branch
        edges, first = self.frame.edges, len(self.frame.edges)
        outcome = decide(self.frame, code.test)
        tested, returns = slice(first, len(edges)), len(self.frame.returned)
        self._branch = outer, outcome.is_relay
        then = self._arm(outcome, True, code.then)
        if then.ended is Exit.RETURNS and asks_for_failure(self.frame, code.test.code):
            answers = {value.expr for _, value in self.frame.returned[returns:]}
            if answers == {symbolic.SUCCEEDED}:
                edges[tested] = [structs.replace(edge, ignored=True) for edge in edges[tested]]
        failed = then.ended is Exit.FAILS
        otherwise = self._arm(outcome, False, code.otherwise or _NO_BLOCK, failed)
        self._branch = branch
        going_on = [arm for arm in (then, otherwise) if arm.ended is Exit.ON]
        if len(going_on) == 2:
            self._join(outer, going_on)
        elif going_on:
            self.guards.now = going_on[0].end
        else:
            ends = [arm.ended for arm in (then, otherwise) if arm.ended is not None]
            return min(ends, key=lambda ended: ended.value, default=Exit.ON)
        return Exit.ON

    def _arm(self, outcome: Outcome, holds: bool, block: ast.Block, is_check: bool = False) -> _Arm:
        frame, outer = self.frame, self.guards.now
        if not assume(frame, outcome, holds, is_check):
            self.guards.now = outer
            frame.spans.append(Span(block.first, block.last, NEVER))
            return _Arm(None, outer, outer)
        start = end = self.guards.now
        ended = Exit.ON
        if block is not _NO_BLOCK:
            ended = self.block(block)
            end, self.guards.now = self.guards.now, start
            self._span(block.first, block.last, outer, _ENDS.get(ended, ""), outcome.test.line)
        self.guards.now = outer
        return _Arm(ended, start, end)

    def _join(self, outer: int, arms: Sequence[_Arm]) -> None:
        """After both arms. If one has left early under a test of its own, that is ruled out."""
        guards = self.guards
        inner = [
            g for arm in arms for g in chain(guards.rows, arm.end, arm.start) if g.kind == "test"
        ]
        if inner:
            ways: list[Expr | None] = []
            for arm in arms:
                guards.now = arm.end
                ways.append(guards.since(outer, 0))
            guards.now = outer
            guards.push(
                "test", symbolic.disjunction(ways), "", True, inner[0].function, inner[0].line
            )

    def _switch(self, code: ast.Switch) -> Exit:
        frame, outer, branch, broke = self.frame, self.guards.now, self._branch, self._broke
        subject = evaluate(frame, code.subject.code)
        frame.read(subject.sources)
        states = tuple(source for source in settled(subject.sources) if type(source) is Origin)
        labels = [evaluate(frame, case.label.code) if case.label else None for case in code.cases]
        every = [label.expr for label in labels if label]
        self._branch = outer, False
        falling: list[Value | None] = []
        staying: list[Expr | None] = []
        texts: list[str] = []
        leaves = False
        for case, label in zip(code.cases, labels, strict=True):
            if (
                case.label
                and label
                and label.type.named
                and label.type.named is frame.ir.opcode_enum
            ):
                frame.test_opcodes(subject, label.expr, case.label.line)
            falling.append(label)
            texts.append(case.label.text if case.label else "default")
            if not case.body.statements and case is not code.cases[-1]:
                continue
            test = _case_test(subject.expr, falling, every)
            text = f"{code.subject.text}: {', '.join(texts[:3])}{', ...' * (len(texts) > 3)}"
            chosen = Outcome(ast.Test(None, text, case.body.first), test, states, False)
            self._broke = False
            ended = self._arm(chosen, True, case.body).ended
            if ended is not None and (self._broke or (ended is Exit.ON and case is code.cases[-1])):
                staying.append(test)
            elif ended is not None and ended is not Exit.ON:
                leaves = True
            if ended not in (Exit.ON, None) or (ended is None and _ends_case(case.body)):
                falling, texts = [], []
        if None not in labels:
            staying.append(_case_test(subject.expr, [None], every))
        self._branch, self._broke = branch, broke
        after = symbolic.disjunction(staying)
        if after == symbolic.FALSE:
            return Exit.RETURNS
        if leaves and type(after) is not Const:
            self.guards.push("test", after, "", True, frame.function.id, code.subject.line)
        return Exit.ON

    def _return(self, code: ast.Return) -> Exit:
        frame, returned = self.frame, code.value
        if type(returned) is ast.Build and not returned.type:
            value = build(frame, frame.type_of(frame.function.facts.returns), returned)
        else:
            value = evaluate(frame, returned)
        is_truth = value.type.kind == NUMBER and value.expr not in (
            symbolic.FAILED,
            symbolic.SUCCEEDED,
        )
        test = self.guards.since(frame.returns_from, 0 if is_truth else STATIC | OPCODE)
        frame.returned.append((test, value))
        fails = value.expr is symbolic.FAILED
        if value.expr is symbolic.SUCCEEDED:  # it has only complained
            self._logged = []
        start, is_relay = self._branch
        if not is_relay:
            for log in self._logged or [ast.ErrorLog("", "", code.line)] * fails:
                self._fail(
                    "fails" if fails else "logs", log.line, log.message, log.error_code, start
                )
        return Exit.FAILS if fails or self._logged else Exit.RETURNS

    def _fail(
        self, how: Literal["fails", "asserts", "logs"], line: int, text: str, code: str, start: int
    ) -> None:
        violated = sum(1 for _ in chain(self.guards.rows, self.guards.now, start))
        self.frame.failures.append(Failure(how, self.guards.now, line, text, code, violated))

    def _assertion(self, code: ast.Assertion) -> Exit:
        frame, outer = self.frame, self.guards.now
        if code.test is None:
            self._fail("asserts", code.line, code.message, "", self._branch[0])
            return Exit.FAILS
        asserting, frame.asserting = frame.asserting, True
        outcome = decide(frame, code.test)
        frame.asserting = asserting
        if assume(frame, outcome, False):
            start = self._branch[0] if self.guards.now == outer else outer
            self._fail("asserts", code.line, code.message, code.error_code, start)
        self.guards.now = outer
        if outcome.expr == symbolic.FALSE:
            return Exit.FAILS
        if outcome.expr is not None and outcome.expr.flags & OPCODE:
            assume(frame, outcome, True, True)
        return Exit.ON

    def _lambda(self, code: ast.Lambda) -> Value:
        frame, running, recursive = self.frame, False, False

        def run(arguments: Sequence[Value]) -> Value:
            nonlocal running, recursive
            closure.ran = True
            if running:
                recursive = True
                return OPAQUE
            frame.lambda_runs += 1
            if frame.lambda_runs > _MOST_LAMBDA_RUNS:
                frame.gap("lambda", "", code.body.first)
                return OPAQUE
            running, checkpoint = True, frame.checkpoint()
            result = self._run_lambda(code, () if recursive else arguments)
            if recursive and arguments:  # its parameters have other values too
                frame.roll_back(checkpoint)
                result = self._run_lambda(
                    code, [Value(a.type, a.sources, a.targets) for a in arguments]
                )
            running = False
            return result

        closure = Closure(run, self.guards.now)
        frame.closures.append(closure)
        return Value(UNKNOWN, (closure,))

    def _run_lambda(self, code: ast.Lambda, arguments: Sequence[Value]) -> Value:
        frame, outer = self.frame, self.guards.now
        saved = frame.returned, frame.returns_from, self._branch, self._logged, self._broke
        frame.returned, frame.returns_from, self._branch, self._logged = (
            [],
            outer,
            (outer, False),
            [],
        )
        for at, (slot, written) in enumerate(code.parameters):
            bind(self.frame, slot, written, arguments[at] if at < len(arguments) else OPAQUE)
        frame.spans.append(Span(code.body.first, code.body.last, outer, outer=outer))
        self.block(code.body)
        result = joined(frame.returned)
        frame.returned, frame.returns_from, self._branch, self._logged, self._broke = saved
        self.guards.now = outer
        return result


_ENDS: dict[Exit, Literal["", "returns", "refuses"]] = {
    Exit.RETURNS: "returns",
    Exit.FAILS: "refuses",
}


def _case_test(
    subject: Expr | None, labels: Sequence[Value | None], every: Sequence[Expr | None]
) -> Expr | None:
    """When a `switch` comes to a body that these labels lead to. None among them is `default`."""
    own = [label.expr for label in labels if label]
    if subject is None or type(subject) in (symbolic.Item, symbolic.Lookup):
        return None
    if len(own) == len(labels):
        return symbolic.within(subject, symbolic.listed(own, True))
    return symbolic.negation(
        symbolic.within(subject, symbolic.listed([e for e in every if e not in own], True))
    )


def _ends_case(block: ast.Block) -> bool:
    last = next((code for code in reversed(block.statements) if code is not None), None)
    return type(last) in (ast.Jump, ast.Return) or (type(last) is ast.Block and _ends_case(last))
