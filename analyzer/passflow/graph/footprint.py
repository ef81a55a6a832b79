"""What one pass does and demands on one architecture, with every option at its default."""

from typing import NamedTuple

from passflow.graph.accesses import direct_accesses, on_default_path
from passflow.graph.requirements import Requirement, requirements
from passflow.knowledge import ordering
from passflow.model import Access, Model
from passflow.model.flow import Rewrite


class Footprint(NamedTuple):
    writes: dict[str, Access]
    """Fields and attributes, in objects that it found."""
    fills: dict[str, Access]
    """Those that it writes or copies in any object, new ones included."""
    reads: dict[str, Access]
    """Opcodes that it tests for are among them."""
    rewrites: tuple[Rewrite, ...]
    requirements: tuple[Requirement, ...]
    """The most direct first."""
    rebuilds: Access | None
    """Where it empties the list of operations without having marked any as deleted."""
    is_idle: bool
    """It has work to do, but only with other options or on another architecture."""

    @property
    def outlines(self) -> bool:
        """Whether it splits the graph into leaf functions."""
        return ordering.OWNER in self.writes and ordering.LEAVES in self.writes

    @property
    def works_on_leaves(self) -> bool:
        return ordering.LEAVES in self.reads

    @property
    def wires_tensors_in(self) -> bool:
        """A new tensor has to be wired in. Without that, new operations hang on existing ones."""
        operands = (self.writes.get(state) for state in ordering.OPERANDS)
        return any(write and write.effect != "remove" for write in operands)


def footprint(model: Model, name: str, arch: str) -> Footprint:
    found = model.passes[name]
    writes: dict[str, Access] = {}
    fills: dict[str, Access] = {}
    reads: dict[str, Access] = {}
    # Where a pass has several effects on a state, the weightiest stands for them.
    own = direct_accesses(model)[name]
    for each in sorted(own, key=lambda a: a.effect not in ("originate", "use")):
        access = on_default_path(each, arch)
        if access is None or access.kind == "config" or access.state in ordering.BOOKKEEPING:
            continue
        if access.mode == "read":
            if access.effect != "copy":
                reads.setdefault(access.state, access)
        elif access.kind != "opcode":
            fills.setdefault(access.state, access)
            if not access.created:
                writes.setdefault(access.state, access)
    for each in found.accesses:
        # A clone takes these over from its original, without the pass's asking.
        is_cloned = each.incidental and each.created and each.effect == "copy"
        if is_cloned and each.mode == "write" and not each.in_check and each.site_on(arch):
            fills.setdefault(each.state, each)
    rewrites = tuple(rewrite for rewrite in found.rewrites if rewrite.when.is_default(arch))
    needs = requirements(model, name, arch, reads)
    has_work = found.rewrites or any(access.mode == "write" for access in found.accesses)
    is_idle = bool(has_work) and not (fills or rewrites or needs)
    emptied = (
        access
        for access in found.accesses
        if access.effect == "remove"
        and access.state == ordering.OPERATIONS
        and ordering.DELETED not in writes
        and access.when.is_default(arch)
    )
    return Footprint(writes, fills, reads, rewrites, needs, next(emptied, None), is_idle)
