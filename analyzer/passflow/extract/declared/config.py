"""What the configuration says of the pipeline: the default strategy, and each pass's switches."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from passflow.errors import PassflowError
from passflow.extract.json_places import KeyPath, PlacedJson, parse_json
from passflow.knowledge import declared, layout
from passflow.model import Override, Place, Unresolved, message


class PassConfig(NamedTuple):
    strategy: str | None
    strategy_source: Place
    defaults: dict[str, bool]
    overrides: tuple[Override, ...]
    unresolved: list[Unresolved]
    switches: dict[str, bool]


class _Section(NamedTuple):
    path: KeyPath
    value: Any

    def get(self, *keys: str) -> "_Section":
        """The part below these keys, whatever their letter case; its value is None if missing."""
        path, value = self
        for key in keys:
            spellings = [k for k in value if k.lower() == key] if isinstance(value, dict) else []
            written = key if key in spellings or not spellings else spellings[-1]
            path, value = (*path, written), value[written] if spellings else None
        return _Section(path, value)

    def first(self, layouts: tuple[tuple[str, ...], ...]) -> "_Section":
        found = (self.get(*keys) for keys in layouts)
        return next((section for section in found if section.value is not None), _Section((), None))

    def parts(self) -> list[tuple[str, "_Section"]]:
        pairs = self.value.items() if isinstance(self.value, dict) else ()
        return [(key, _Section((*self.path, key), value)) for key, value in pairs]


def read_config(text: str) -> PassConfig:
    document = parse_json(text, layout.CONFIG)
    if not isinstance(document.value, dict):
        raise PassflowError(message("declared.error.config", file=layout.CONFIG))
    top, unresolved = _Section((), document.value), list[Unresolved]()
    strategy, passes = (
        top.first(declared.DEFAULT_STRATEGY_KEYS),
        top.first(declared.PASS_SECTION_KEYS),
    )
    defaults = _switches(document, passes.get(declared.PASS_DEFAULTS_KEY), unresolved)
    enabled = passes.get(declared.OVERRIDES_ENABLED_KEY).value is not False
    overrides = []
    for name, entries in top.first(declared.OVERRIDES_KEYS).parts():
        for identifier, section in entries.parts():
            settings = _switches(document, section, unresolved)
            if not enabled:  # PyPTO then gives an entry that has a section no switch at all
                settings = dict.fromkeys((*defaults, *settings), False)
            overrides.append(Override(name, identifier, document.place(*section.path), settings))
    return PassConfig(
        strategy.value if isinstance(strategy.value, str) else None,
        document.place(*strategy.path),
        defaults,
        tuple(overrides),
        unresolved,
        dict(_booleans(top)),
    )


def _booleans(section: _Section) -> Iterator[tuple[str, bool]]:
    pending = [section]
    for each in pending:
        pending += (part for _, part in each.parts())
        if isinstance(each.value, bool):
            yield ".".join(map(str, each.path)).lower(), each.value


def _switches(
    document: PlacedJson, section: _Section, unresolved: list[Unresolved]
) -> dict[str, bool]:
    found = {}
    for key, part in section.parts():
        if isinstance(part.value, bool):
            found[key.lower()] = part.value
        elif key.lower() == declared.DISABLE_KEY:
            what = message("declared.gap.switch", key=key)
            unresolved.append(Unresolved(what, document.place(*part.path)))
    return found
