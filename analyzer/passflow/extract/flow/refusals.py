"""Where a pass gives up, and on what."""

from collections.abc import Iterator

from passflow.cpp.effects import symbolic
from passflow.cpp.effects.guards import chain
from passflow.cpp.effects.summary import Origin
from passflow.cpp.effects.terms import Terms
from passflow.extract.flow.reach import Reach
from passflow.model import Refusal


def refusals_of(reach: Reach, terms: Terms, function: int, check: str = "") -> Iterator[Refusal]:
    summary, seen = reach.run.summaries[function], set()
    for failure in summary.failures:
        worlds = reach.run.worlds_at(function, failure.guard)
        guards = list(chain(summary.guards, failure.guard))
        origins = (origin for guard in guards[: failure.violated] for origin in guard.states)
        states = tuple(dict.fromkeys(filter(None, (_state(reach, origin) for origin in origins))))
        if not worlds or (
            not reach.is_client(function) and terms.rule_out(function, guards, worlds)
        ):
            continue
        if (failure.line, states) not in seen:
            seen.add((failure.line, states))
            yield Refusal(
                failure.how if failure.how != "fails" or function in reach.heard else "logs",
                reach.place(function, failure.line),
                reach.functions[function].label,
                failure.message.strip(),
                failure.error_code,
                terms.condition(function, guards, worlds, violated=failure.violated),
                states,
                check,
            )


def _state(reach: Reach, origin: Origin) -> str:
    key = origin.key and symbolic.plain(origin.key)
    return reach.survey.key_name(str(key.value)) if type(key) is symbolic.Const else origin.state
