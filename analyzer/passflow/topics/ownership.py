"""Whose code a file is."""

from collections.abc import Sequence

from passflow.model import Model
from passflow.model.prose import CodeProse

_BORROWED = 0.1
"""A pass that runs less of a file than this, beside its main user, only borrows from it."""


class Ownership:
    """The registered passes behind each file. A header and its source file count as one unit."""

    def __init__(self, model: Model, code: Sequence[CodeProse]) -> None:
        registered = [name for name, found in model.passes.items() if found.registered]
        self._homes: dict[str, list[str]] = {}
        for name, found in model.passes.items():
            if found.class_name:
                at_home = self._homes.setdefault(unit(found.source.file), [])
                at_home += [name] if found.registered else []

        self._functions: dict[str, dict[str, int]] = {}
        for name in registered:
            for path, count in model.passes[name].files.items():
                counts = self._functions.setdefault(unit(path), {})
                counts[name] = counts.get(name, 0) + count

        # A file of one pass's alone: its log lines carry that name, or it is named after it.
        self._own = dict(self._homes)
        by_stem = {_base(home): names for home, names in self._homes.items()}
        for file in code:
            if file.module in registered:
                self._own.setdefault(unit(file.file), [file.module])
            elif names := by_stem.get(_base(unit(file.file)).rpartition("_")[0]):
                self._own.setdefault(unit(file.file), names)

        self._includers = self._follow_includes(code)

    def owners(self, file: str) -> list[str]:
        """The pass that a file belongs to, or else the passes that make real use of it."""
        own = self._own.get(unit(file))
        if own is not None:
            return own
        counts = self._functions.get(unit(file), {})
        least = _BORROWED * max(counts.values(), default=0)
        return [name for name in self.users(file) if counts.get(name, 0) >= least]

    def users(self, file: str) -> list[str]:
        """The passes that run code of a file, owner first; failing that, those that include it."""
        at = unit(file)
        used_by = self._functions.get(at) or self._includers.get(at, [])
        return list(dict.fromkeys([*self._own.get(at, ()), *used_by]))

    def is_home(self, file: str) -> bool:
        return unit(file) in self._homes

    def _follow_includes(self, code: Sequence[CodeProse]) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for file in code:
            by_name.setdefault(_base(file.file), []).append(file.file)
        included: dict[str, list[str]] = {}
        for file in code:
            included.setdefault(unit(file.file), []).extend(
                unit(path)
                for include in file.includes
                for path in by_name.get(_base(include), ())
                if path.endswith("/" + include.lstrip("./"))
            )

        includers: dict[str, list[str]] = {}
        for home, names in self._homes.items():
            seen, pending = {home}, [home]
            while pending:
                for reached in included.get(pending.pop(), ()):
                    if reached not in seen and reached not in self._homes:
                        seen.add(reached)
                        pending.append(reached)
                        includers.setdefault(reached, []).extend(names)
        # A source file with no header of its own goes with the first header that it includes.
        for at, headers in included.items():
            if at not in includers and at not in self._homes and headers and headers[0] != at:
                includers[at] = includers.get(headers[0], [])
        return includers


def unit(file: str) -> str:
    return file.rpartition(".")[0]


def _base(path: str) -> str:
    return path.rpartition("/")[2]
