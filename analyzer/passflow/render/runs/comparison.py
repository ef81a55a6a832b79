"""Where two runs part, as text for a terminal."""

from collections.abc import Iterator

from passflow.model import Lang
from passflow.render.runs.phrases import change_lines, cut, say
from passflow.render.terminal import wrap
from passflow.runs.comparison import Comparison, Divergence, FieldDifference
from passflow.wording import word

_SIDES = ("A", "B")
_MOST_FUNCTIONS = 3
_MOST_FIELDS = 8


def comparison_text(found: Comparison, paths: tuple[str, str], lang: Lang) -> str:
    if found.divergences:
        verdict = "against.first" if found.first else "against.from_the_start"
    else:
        verdict = "against.same" if found.same else "against.open"
    head = [say(verdict, lang, name=found.first, n=found.functions), ""]
    for side, path, names in zip(_SIDES, paths, found.disabled, strict=True):
        only = say("against.disabled_only", lang, names=say("join.list", lang).join(names))
        head.append(f"  {side}  {path}{only if names else ''}")
    blocks = [head, *(list(_divergence(d, lang)) for d in found.divergences[:_MOST_FUNCTIONS])]
    if found.same and (idle := [name for names in found.disabled for name in names]):
        blocks.append([say("against.no_effect", lang, names=say("join.list", lang).join(idle))])
    if rest := found.divergences[_MOST_FUNCTIONS:]:
        blocks.append([say("join.rest", lang, n=len(rest))])
    if found.gaps:
        gaps = cut([word(gap, lang) for gap in found.gaps], _MOST_FIELDS, lang)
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
        yield from wrap(say("join.list", lang).join(counts), f"  {say('against.operations', lang)}")
    elif found.fields:
        yield f"  {say('against.fields', lang)}"
        fields = [_field(field, lang) for field in found.fields]
        yield from (f"    {line}" for line in cut(fields, _MOST_FIELDS, lang))
    elif found.aspect != "outcome":
        yield f"  {say(f'against.{found.aspect}', lang)}"


def _field(found: FieldDifference, lang: Lang) -> str:
    a, b = (
        say("trace.unset", lang) if id is None else say("against.value", lang, value=value, id=id)
        for id, value in zip(found.ids, found.values, strict=True)
    )
    return say("against.field", lang, name=found.name, n=found.count, a=a, b=b)
