"""Where two runs part, as text for a terminal."""

from collections.abc import Iterator

from passflow.model import Lang
from passflow.render.runs.phrases import change_lines, counted, in_a_row, say
from passflow.render.terminal import wrap
from passflow.report.real_run import first_divergences, first_fields, first_problems
from passflow.runs.comparison import Comparison, Divergence, FieldDifference
from passflow.wording import word

_SIDES = ("A", "B")


def comparison_text(found: Comparison, paths: tuple[str, str], lang: Lang) -> str:
    if found.divergences:
        verdict = "against.first" if found.first else "against.from_the_start"
    else:
        verdict = "against.same" if found.same else "against.open"
    head = [say(verdict, lang, name=found.first, n=found.functions), ""]
    for side, path, names in zip(_SIDES, paths, found.disabled, strict=True):
        only = say("against.disabled_only", lang, names=in_a_row(names, lang))
        head.append(f"  {side}  {path}{only if names else ''}")
    shown = first_divergences(found)
    blocks = [head, *(list(_divergence(each, lang)) for each in shown.items)]
    if found.same and (idle := [name for names in found.disabled for name in names]):
        blocks.append([say("against.no_effect", lang, names=in_a_row(idle, lang))])
    if shown.more:
        blocks.append([say("join.rest", lang, n=shown.more)])
    if found.gaps:
        gaps = counted(first_problems(found.gaps), lambda gap: word(gap, lang), lang)
        blocks.append([say("against.gaps", lang), *(f"  {gap}" for gap in gaps)])
    return "\n\n".join(map("\n".join, blocks))


def _divergence(found: Divergence, lang: Lang) -> Iterator[str]:
    function = " / ".join(dict.fromkeys(found.functions))
    key = "start" if not found.name else "after" if found.last_same else "at_once"
    yield say(f"against.{key}", lang, function=function, name=found.name, same=found.last_same)
    if found.name:
        for side, part, changes in zip(_SIDES, found.parts, found.changes, strict=True):
            did = "idle" if part == "ran" and not changes else part
            yield f"  {say(f'against.{did}', lang, side=side, name=found.name)}"
            yield from change_lines(changes, lang, "    ", places=True)
    if found.opcodes:
        counts = (f"{opcode} {a}/{b}" for opcode, (a, b) in found.opcodes.items())
        yield from wrap(in_a_row(counts, lang), f"  {say('against.operations', lang)}")
    elif found.fields:
        yield f"  {say('against.fields', lang)}"
        fields = counted(first_fields(found), lambda field: _field(field, lang), lang)
        yield from (f"    {line}" for line in fields)
    elif found.aspect != "outcome":
        yield f"  {say(f'against.{found.aspect}', lang)}"


def _field(found: FieldDifference, lang: Lang) -> str:
    a, b = (
        say("trace.unset", lang) if id is None else say("against.value", lang, value=value, id=id)
        for id, value in zip(found.ids, found.values, strict=True)
    )
    return say("against.field", lang, name=found.name, n=found.count, a=a, b=b)
