"""The inferred reasons against another order, on one architecture."""

from collections.abc import Iterable, Iterator

from passflow.graph import evidence
from passflow.graph.conflicts import conflicts
from passflow.graph.edges import declared_predecessors
from passflow.graph.evidence import Evidence, Verdict
from passflow.graph.faults import Fault
from passflow.graph.flows import last_writers
from passflow.graph.pipeline import pipeline
from passflow.graph.schedule import Occurrence, Schedule, schedule
from passflow.graph.walk import Baseline
from passflow.model import STAGES, Access, Message, Model, message


class Reasons:
    """Holds what the tree's own order implies, so that many orders are judged quickly."""

    def __init__(self, model: Model, arch: str) -> None:
        self.model, self.arch = model, arch
        self.own = schedule(model, arch)
        self.passes = pipeline(model, arch)
        self.baseline = Baseline(self.passes, self.own)
        self._predecessors = declared_predecessors(model)
        self._of_pair: dict[tuple[str, str], Evidence | None] = {}

    def against(self, order: Schedule) -> Iterator[Evidence]:
        """Unmet requirements come first, in the order in which a compile would meet them."""
        told = set()
        for found in self.of_faults(self.baseline.new_faults(order), order):
            told.add(found.passes[:2])
            yield found
        swapped = self.own.swapped_in(order)
        for pair in dict.fromkeys((before.name, after.name) for before, after in swapped):
            if pair not in told and (shared := self._conflict(pair)):
                yield shared
        yield from self._crossed_stages(swapped)
        gone = [run.name for run in self.own if run not in order]
        come = [run.name for run in order if run not in self.own]
        for name in dict.fromkeys((*gone, *come, *(run.name for pair in swapped for run in pair))):
            if self.is_idle(name):
                yield self._of_pass(name, "safe", message("what_if.reason.idle", name=name))
            elif name in gone:
                yield evidence.of_absence(self.model, name, self._for_back_end(name))
            elif name in come:
                yield self._of_pass(name, "risky", message("what_if.reason.newcomer", name=name))
            elif self._is_unread(name):
                yield self._of_pass(name, "risky", message("what_if.reason.unread", name=name))

    def breaks(self, order: Schedule) -> bool:
        return any(self._verdict(fault) == "breaks" for fault in self.baseline.new_faults(order))

    def of_faults(self, faults: Iterable[Fault], order: Schedule) -> list[Evidence]:
        """One for each pass and each pair of passes that it blames; what breaks comes first."""
        found: dict[object, Evidence] = {}
        judged = [(self._verdict(fault), fault) for fault in faults]
        for verdict, fault in sorted(judged, key=lambda j: (j[0] != "breaks", j[1].is_in_check)):
            blamed = tuple(act and act.name for act in (fault.provider, fault.culprit))
            # Once the graph is spoilt, the first pass to notice says it all.
            key = blamed if all(blamed) else (*blamed, fault.run.name)
            if key not in found:
                runs = fault.provider is not None and fault.provider.name in order
                found[key] = evidence.of_fault(fault, verdict, runs)
        return list(found.values())

    def _verdict(self, fault: Fault) -> Verdict:
        if not fault.certain:
            return "risky"
        if fault.provider and fault.culprit and fault.is_partial:
            # Only a kernel in which the culprit adds something meets this. Take that to be rare
            # if the rules say what must precede the provider, and leave the culprit out.
            culprit, provider = fault.culprit.name, fault.provider.name
            ahead = self._predecessors[provider]
            is_alike = self.model.passes[culprit].stage == self.model.passes[provider].stage
            if ahead and culprit not in ahead and is_alike:
                return "risky"
        return "breaks"

    def _conflict(self, pair: tuple[str, str]) -> Evidence | None:
        if pair not in self._of_pair:
            shared = conflicts(self.passes, *pair)
            self._of_pair[pair] = evidence.of_conflicts(*pair, shared) if shared else None
        return self._of_pair[pair]

    def _crossed_stages(self, swapped: list[tuple[Occurrence, Occurrence]]) -> Iterator[Evidence]:
        for before, after in swapped:
            early, late = (self.model.passes[run.name].stage for run in (before, after))
            if not (early and late and STAGES.index(early) < STAGES.index(late)):
                continue
            if not (self.is_idle(before.name) or self.is_idle(after.name)):
                yield evidence.of_stages(self.model, {before.name: early, after.name: late})
                return

    def _is_unread(self, name: str) -> bool:
        return any(gap.part == "body" for gap in self.model.passes[name].unresolved)

    def is_idle(self, name: str) -> bool:
        return self.passes.footprint(name).is_idle and not self._is_unread(name)

    def _for_back_end(self, name: str) -> Access | None:
        """What the pass brings into being for code generation, which the fewest others write."""
        uses = [
            use
            for use in self.passes.uses.values()
            if use.main == name and not use.removers and name in last_writers(self.model, use)
        ]
        best = min(uses, key=lambda use: (len(use.originators), use.state.nested), default=None)
        return best.originators[name] if best else None

    def _of_pass(self, name: str, verdict: Verdict, said: Message) -> Evidence:
        return evidence.of_pass(self.model, name, verdict, said)
