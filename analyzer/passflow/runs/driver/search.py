"""The search for the passes whose disabling makes a command succeed. It runs nothing itself."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Literal

TrialOutcome = Literal["succeeds", "still-wrong", "cannot-compile"]
Passes = tuple[str, ...]


class Search:
    """`attempt` runs the command with some passes disabled. No set is tried twice.

    `blame` is asked right after an attempt that cannot compile, for the pass that seems to lack.
    """

    def __init__(
        self,
        attempt: Callable[[Passes], TrialOutcome],
        blame: Callable[[], str | None] = lambda: None,
    ) -> None:
        self._attempt, self._blame = attempt, blame
        self._known: dict[frozenset[str], TrialOutcome] = {frozenset(): "still-wrong"}

    def culprits(self, groups: Sequence[Passes], suspects: Iterable[str]) -> Passes:
        """A set from which no pass can be left out, or none if no set that was tried succeeds.

        Each group is in the order of execution. `suspects` are tried alone in the end, since
        disabling a pass can also make the result wrong, and so hide a cure in the same set.
        """
        sets = (each for source in (self._compiling(groups), zip(suspects)) for each in source)
        cure = next((each for each in sets if self._succeeds(each)), ())
        return self._smallest(cure) if cure else ()

    def _outcome(self, passes: Passes) -> TrialOutcome:
        if (key := frozenset(passes)) not in self._known:
            self._known[key] = self._attempt(passes)
        return self._known[key]

    def _succeeds(self, passes: Passes) -> bool:
        return self._outcome(passes) == "succeeds"

    def _compiling(self, groups: Sequence[Passes]) -> Iterator[Passes]:
        """The largest parts of each group that compile, and then all those parts together."""
        together: list[str] = []
        blamed: list[Passes] = []
        for group in chain(groups, blamed):
            waiting = [group]
            while waiting:
                part = waiting.pop(0)
                if self._outcome(part) != "cannot-compile":
                    together += part
                    yield part
                elif len(part) > 1 and (name := self._blame()) and name in part:
                    waiting.insert(0, tuple(other for other in part if other != name))
                    blamed.append((name,))
                elif half := len(part) // 2:
                    waiting += [part[half:], part[:half]]
        yield tuple(together)

    def _smallest(self, cure: Passes) -> Passes:
        """Passes are switched on again from the first, as later ones depend on earlier ones."""
        found: Passes = ()
        rest = cure
        while rest and not self._succeeds(found):
            low, high = 0, len(rest)  # rest[low:] is a cure together with `found`; rest[high:] not
            while high - low > 1:
                middle = (low + high) // 2
                low, high = (
                    (middle, high) if self._succeeds(found + rest[middle:]) else (low, middle)
                )
            found, rest = (*found, rest[low]), rest[low + 1 :]
        for name in found:
            if self._succeeds(fewer := tuple(other for other in found if other != name)):
                found = fewer
        return found
