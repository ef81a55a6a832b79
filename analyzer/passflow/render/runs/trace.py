"""The history of one operation or tensor, as text for a terminal."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from passflow.model import Lang
from passflow.render.conditions import condition
from passflow.render.formatter import Formatter
from passflow.render.runs.phrases import code_line, in_a_row, node_name, say
from passflow.report.conditions import essential
from passflow.report.real_run import first_traces
from passflow.runs.diff_facts import DumpNode, FieldChange, NodeEdit
from passflow.runs.trace import Trace, Traces, TraceStep
from passflow.wording import word

_MOST_NODES = 4


def traces_text(found: Traces, lang: Lang, only_one: bool = False) -> str:
    shown = first_traces(found, only_one)
    blocks = ["\n".join(word(note, lang) for note in found.notes)]
    blocks += ("\n".join(_trace(each, lang)) for each in shown.items)
    if shown.more:
        blocks.append(say("trace.more", lang, n=shown.more))
    return "\n\n".join(filter(None, blocks))


def _trace(trace: Trace, lang: Lang) -> Iterator[str]:
    yield say("trace.title", lang, node=node_name(trace.last, lang), function=trace.function)
    if script := trace.last.script:
        yield f"  {say('trace.script', lang, place=script)}"
    if trace.first:
        yield f"  {say('trace.first', lang, label=trace.first.label)}"
    for (index, name), steps in groupby(trace.steps, lambda step: (step.index, step.name)):
        yield f"  {index:>2} {name}"
        yield from (f"       {line}" for step in steps for line in _step(step, lang))
    if trace.last.state == "deleted":
        return
    key = "trace.given" if trace.broke_off else "trace.last"
    leaf = say("trace.in_leaf", lang, leaf=trace.leaf) if trace.leaf else ""
    yield f"  {say(key, lang, name=trace.ends, label=trace.last.label, leaf=leaf)}"
    for role, nodes in (("from", trace.producers), ("to", trace.consumers)):
        yield f"       {say(f'trace.{trace.last.kind}_{role}', lang, nodes=_nodes(nodes, lang))}"


def _step(step: TraceStep, lang: Lang) -> Iterator[str]:
    if edit := step.edit:
        if edit.action != "changed":
            key = edit.action + ("_for" if step.counterparts else "")
            others = _nodes(step.counterparts, lang)
            yield say(f"trace.{key}", lang, label=step.node.label, was=edit.was, others=others)
            yield from _line(edit, lang)
        for line, fields in groupby(edit.fields, lambda change: code_line(change, lang)):
            yield from (_field(change, lang) for change in fields)
            yield f"  {line}"
    for edit in step.producers:
        name = f"{edit.opcode}[{edit.id}]"
        yield say(f"trace.producer_{edit.action}", lang, op=name, was=edit.was)
        yield from _line(edit, lang)


def _field(change: FieldChange, lang: Lang) -> str:
    before, after = (
        say("trace.unset", lang) if v is None else v for v in (change.before, change.after)
    )
    return say("trace.field", lang, name=change.name, before=before, after=after)


def _line(edit: NodeEdit, lang: Lang) -> Iterator[str]:
    if edit.kind == "op":
        yield f"  {code_line(edit, lang)}"
    if edit.rule and (when := condition(essential(edit.rule.when), Formatter(lang, plain=True))):
        key = "trace.when_first" if edit.others else "trace.when"
        yield f"  {say(key, lang, condition=when)}"


def _nodes(nodes: Sequence[DumpNode], lang: Lang) -> str:
    names = [node_name(node, lang) for node in nodes[:_MOST_NODES]]
    names += [say("join.more", lang, n=len(nodes) - len(names))] * (len(nodes) > len(names))
    return in_a_row(names, lang) or say("run.none", lang)
