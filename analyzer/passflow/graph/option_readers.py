"""Which passes read an option."""

from passflow.model import Access, Model, Option


def option_readers(model: Model) -> dict[str, dict[str, Access]]:
    """For each option's key, the registered passes that act on its value, each with its read."""
    by_state: dict[str, list[Option]] = {}
    for option in model.options.values():
        for state in option.states:
            by_state.setdefault(state, []).append(option)

    readers: dict[str, dict[str, Access]] = {}
    for name, found in model.passes.items():
        touched = [a for a in found.accesses if a.state in by_state] if found.registered else []
        # A pass that fills the members of a new function only hands the options on.
        filled = {a.state for a in touched if a.mode == "write" and a.kind == "config"}
        for access in touched:
            if access.mode == "read" and access.effect != "copy" and not access.incidental:
                for option in by_state[access.state]:
                    if not (option.member and option.states[0] in filled):
                        readers.setdefault(option.key, {}).setdefault(name, access)
    return readers
