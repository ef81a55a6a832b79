"""What a failed pass's error lines point at: a place in the tree, an operation, a tensor."""

from collections.abc import Iterator, Sequence

from passflow.knowledge import runs as known
from passflow.lookup.log_lines import as_template, can_print
from passflow.lookup.names import pass_of
from passflow.model import Model
from passflow.model.diagnostics import VALUE
from passflow.model.flow import Refusal
from passflow.progress import silent
from passflow.runs.dumps.function import DumpedFunction, NodeId, functions_of
from passflow.runs.facts import NamedId
from passflow.runs.reading import OpenRun, dump_pairs

_LEAST_LETTERS = 8
"""A message with fewer of its own is part of too many others."""


def refusal_behind(model: Model, identifier: str, errors: Sequence[str]) -> Refusal | None:
    """The first error that the tree has the words of, in the file that the log names."""
    found = model.passes.get(pass_of(model, identifier))
    refusals = (*(found.refusals if found else ()), *model.refusals)
    for error in filter(None, map(known.ERROR_PLACE.match, errors)):
        file, line, text = error.groups()
        here = (r for r in refusals if r.source.file.rpartition("/")[2] == file and _says(r, text))
        if nearest := min(here, key=lambda r: abs(r.source.line - int(line)), default=None):
            return nearest
    return None


def _says(refusal: Refusal, text: str) -> bool:
    template = as_template(refusal.message.replace("\\n", VALUE))
    own = sum(len(piece.strip()) for piece in template.split(VALUE))
    return own >= _LEAST_LETTERS and can_print(template, text)


def named_ids(run: OpenRun, name: str, function: str, errors: Sequence[str]) -> tuple[NamedId, ...]:
    """What the errors name of the graph that the pass `name` was given, tensors first."""
    wanted = [d for each in run.sequences for d in each if (d.name, d.function) == (name, function)]
    wanted.sort(key=lambda dumps: bool(dumps.after))
    pair = next(dump_pairs(run.files, wanted[:1], silent), None) if errors else None
    functions = list(functions_of(pair.before or {}).values()) if pair else []
    found = {(n.kind, n.id): n for error in errors[::-1] for n in _named(error, functions)}
    order = [(n.kind, n.id) for error in errors for n in _named(error, functions)]
    return tuple(found[node] for node in sorted(dict.fromkeys(order), key=lambda n: n[0] == "op"))


def _named(error: str, functions: list[DumpedFunction]) -> Iterator[NamedId]:
    place = known.ERROR_PLACE.match(error)
    written = [
        (m["word"], int(m["id"])) for m in known.ID_IN_ERROR.finditer(place[3] if place else error)
    ]
    nodes = {pair: node for pair in written if (node := _node(*pair, functions))}
    # Messages write `Tensor[N]` for a memory id as well. The rest of the line tells which it is.
    near = [
        (magic, function.tensors[magic])
        for node in nodes.values()
        for function in functions
        for kind, magic in (function.neighbours(node) if node[0] == "op" else [node])
        if kind == "tensor" and magic in function.tensors
    ]
    operands = {
        m for n in nodes.values() if n[0] == "op" for f in functions for _, m in f.neighbours(n)
    }
    aliases: dict[int, int] = {}
    for word, number in written:
        if "tensor" in word.lower() and number not in operands:
            sharing = (m for m, row in near if row.get(known.MEMORY_ID) == number != m)
            if (magic := next(sharing, None)) is not None:
                aliases[magic] = number
                nodes[word, number] = ("tensor", magic)
    for pair in written:
        if node := nodes.get(pair):
            label = next(f.node(node).label for f in functions if f.row(node) is not None)
            yield NamedId(*node, label, aliases.get(node[1]) if node[0] == "tensor" else None)


def _node(word: str, number: int, functions: list[DumpedFunction]) -> NodeId | None:
    """The dump has the last word: a number that it lacks is a count or an index."""
    lower = word.lower()
    opcodes = {row[known.OPCODE] for f in functions if (row := f.operations.get(number))}
    is_tensor = any(number in function.tensors for function in functions)
    if word in opcodes:
        return ("op", number)
    if "raw" in lower or word.isupper():
        return None
    if lower.endswith(("op", "operation", "opmagic")) or (lower == "magic" and opcodes):
        return ("op", number) if opcodes else None
    return ("tensor", number) if is_tensor else None
