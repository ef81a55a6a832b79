"""The shared helpers that a change makes passes call, or no longer call.

What a helper such as shape inference does need not show in any access of the pass's own.
"""

from passflow.graph.order import runs_on
from passflow.impact.facts import HelperChange
from passflow.knowledge import layout
from passflow.model import Model


def helper_changes(old: Model, new: Model, arch: str | None) -> tuple[HelperChange, ...]:
    """Losses first. A file that is new, gone or only moved is no helper to them."""
    was, now = (
        {file for each in side.passes.values() for file in each.files} for side in (old, new)
    )
    found: dict[tuple[bool, str], list[str]] = {}
    for name, later in new.passes.items():
        earlier = old.passes.get(name)
        is_idle = arch is not None and not runs_on(new, name, arch)
        if earlier and earlier.entry_point and later.entry_point and not is_idle:
            for file in (earlier.files.keys() ^ later.files.keys()) & was & now:
                if not file.endswith(layout.CPP_HEADERS):
                    found.setdefault((file in later.files, file), []).append(name)
    return tuple(
        HelperChange(file, gained, tuple(names)) for (gained, file), names in sorted(found.items())
    )
