"""Questions about one access or state, which the state flow and what-if both ask."""

from msgspec import structs

from passflow.knowledge import layout, ordering
from passflow.model import Access, Place, State
from passflow.model.flow import Site


def is_direct(access: Access) -> bool:
    return not access.incidental and not access.in_check


def starts_unset(state: State) -> bool:
    """Whether its initial value says that nobody has decided it yet."""
    return state.name != ordering.OPCODE_FIELD and bool(ordering.UNSET.fullmatch(state.initial))


def is_update(write: Access, read: Access | None) -> bool:
    """Whether the function that writes a state has read it first, and so builds on its value."""
    if read is None:
        return False
    sites = (Site(read.source, function=read.function), *read.others)
    return any(site.function == write.function and site.source <= write.source for site in sites)


def on_default_path(access: Access, arch: str | None) -> Access | None:
    """The access at its best place that runs there by default, if it has one."""
    if access.when.is_default(arch):
        return access
    if (site := access.site_on(arch)) is None:
        return None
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


def is_remote(read: Access) -> bool:
    """Whether it lies deeper in the IR's code than an accessor: in one opcode's callback."""
    return bool(read.opcodes) and sum(not is_in_a_pass(call.source) for call in read.chain) > 1
