"""Where each thing has its page, and the links between pages."""

import posixpath
import re
from collections.abc import Callable, Iterable, Mapping

from passflow.render.formatter import Links
from passflow.source.forge import Linker

_LONGEST_SLUG = 80


def slugs(names: Iterable[str]) -> dict[str, str]:
    """For each name, one that is safe in a path, and differs from the others in more than case."""
    found: dict[str, str] = {}
    taken = {"index", "readme"}  # MkDocs makes either a folder's front page
    for name in names:
        slug = stem = re.sub(r"[^A-Za-z0-9_]+", "-", name)[:_LONGEST_SLUG].strip("-") or "x"
        copies = 1
        while slug.lower() in taken:
            copies += 1
            slug = f"{stem}-{copies}"
        taken.add(slug.lower())
        found[name] = slug
    return found


class Addresses:
    """Paths from the site's root. `states` gives the page that lists each state."""

    def __init__(
        self,
        passes: Iterable[str],
        strategies: Iterable[str],
        states: Mapping[str, str],
        options: Iterable[str],
        place: Linker,
    ) -> None:
        self.passes = {name: f"passes/{slug}.md" for name, slug in slugs(passes).items()}
        self.strategies = {
            name: f"strategies/{slug}.md" for name, slug in slugs(strategies).items()
        }
        self.states = {name: f"{states[name]}#s-{slug}" for name, slug in slugs(states).items()}
        self.options = {key: f"state/options.md#o-{slug}" for key, slug in slugs(options).items()}
        self._place = place

    def links(self, page: str) -> Links:
        """As seen from `page`, which does not link to itself."""

        def among(targets: dict[str, str]) -> Callable[[str], str | None]:
            return lambda name: (
                relative(targets[name], page) if targets.get(name, page) != page else None
            )

        return Links(self._place, among(self.passes), among(self.states), among(self.options))


def relative(target: str, page: str) -> str:
    """Pages lie at most one folder deep."""
    folder = posixpath.dirname(page)
    if folder and posixpath.dirname(target) != folder:
        return f"../{target}"
    return target.removeprefix(f"{folder}/") if folder else target
