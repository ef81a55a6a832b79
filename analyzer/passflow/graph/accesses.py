"""Questions about one access or state, which the state flow and what-if both ask."""

from msgspec import structs

from passflow.graph.memo import per_model
from passflow.knowledge import layout, ordering
from passflow.model import Access, Model, Place, State
from passflow.model.flow import Site


def is_direct(access: Access) -> bool:
    return not access.incidental and not access.in_check


@per_model
def direct_accesses(model: Model) -> dict[str, list[Access]]:
    """For each pass, what it does by itself: neither in a check nor in a general IR routine."""
    return {name: list(filter(is_direct, found.accesses)) for name, found in model.passes.items()}


def starts_unset(state: State) -> bool:
    """Whether its initial value says that nobody has decided it yet."""
    return state.name != ordering.OPCODE_FIELD and bool(ordering.UNSET.fullmatch(state.initial))


def is_update(write: Access, read: Access | None) -> bool:
    """Whether the function that writes a state has read it first, and so builds on its value."""
    if read is None:
        return False
    sites = (Site(read.source, function=read.function), *read.others)
    return any(site.function == write.function and site.source <= write.source for site in sites)


def at_update(write: Access, read: Access) -> Access:
    """The read at the place where it feeds the write, if it has one: its others may read back."""
    if read.function == write.function:
        return read
    feeding = (s for s in read.others if s.function == write.function and s.source <= write.source)
    site = next((site for site in feeding if site.when.is_default()), None)
    return _at(read, site) if site else read


def on_default_path(access: Access, arch: str | None) -> Access | None:
    """The access at its best place that runs there by default, if it has one."""
    if access.when.is_default(arch):
        return access
    site = access.site_on(arch)
    return _at(access, site) if site else None


def _at(access: Access, site: Site) -> Access:
    return structs.replace(
        access,
        source=site.source,
        when=site.when,
        created=site.created,
        function=site.function,
        chain=(),
        overwrites=False,
    )


def is_in_a_pass(place: Place) -> bool:
    return place.file.startswith(f"{layout.PASSES}/")


def is_in_callback(read: Access) -> bool:
    """Whether it lies deeper in the IR's code than an accessor: in one opcode's callback."""
    return bool(read.opcodes) and sum(not is_in_a_pass(call.source) for call in read.chain) > 1
