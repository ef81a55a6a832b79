"""Hold what each model does to the graph against the rewrites that were read from its pass."""

from collections.abc import Iterable, Iterator

from passflow.model import Model, Place
from passflow.model.flow import Rewrite
from passflow.reference import catalog
from passflow.reference.modelled_rewrites import REWRITES, RewriteKey, Rewrites
from passflow.reference.results import Drift, RewriteKind

_PREFIX = "Opcode::OP_"


def drift(model: Model, names: Iterable[str]) -> Iterator[Drift]:
    """Only what a pass does with every option at its default counts: the models know no more."""
    for name in names:
        if name in catalog.MODULES and catalog.acts(name, model.switches):
            found = model.passes[name]
            modelled = REWRITES.get(catalog.MODULES[name], Rewrites())
            yield from _compared(name, modelled, found.rewrites, found.entry_point or found.source)


def _compared(
    name: str, modelled: Rewrites, read: Iterable[Rewrite], entry_point: Place
) -> Iterator[Drift]:
    in_tree: dict[RewriteKey, Rewrite] = {}
    for rewrite in sorted(read, key=lambda rewrite: rewrite.copied):
        if rewrite.when.by_default:
            # Whether an operation is new or gets a new opcode makes no difference to the graph.
            kind: RewriteKind = "deletes" if rewrite.action == "deletes" else "adds"
            in_tree.setdefault((kind, rewrite.opcode.removeprefix(_PREFIX)), rewrite)
    for key in modelled.expected():
        if key not in in_tree:
            yield Drift(name, "model", *key, entry_point)
    for key, rewrite in in_tree.items():
        # A copy of an operation that is there already brings no new kind into the graph.
        if not modelled.makes(key) and not rewrite.copied:
            yield Drift(name, "tree", *key, rewrite.source, modelled.leaves_out(key))
