"""What could not be followed or read, so that the facts may lack something."""

from collections.abc import Iterable, Iterator, Mapping

from passflow.extract.flow.reach import Reach
from passflow.extract.flow.survey import Survey
from passflow.model import Place, Unresolved, message


def gaps_of(reach: Reach, function: int) -> Iterator[Unresolved]:
    for gap in reach.run.summaries[function].gaps:
        if reach.run.worlds_at(function, gap.guard):
            said = message(f"flow.gap.{gap.why}", name=gap.name)
            yield Unresolved(
                said, reach.place(function, gap.line), "body" if gap.why == "missing" else ""
            )


def unparsed(survey: Survey, name: str, files: Mapping[str, int]) -> Iterable[Unresolved]:
    """The parse errors in a pass's files, and in those that may define something it calls."""
    program = survey.program
    for path, facts in program.files.items():
        if facts.unparsed and program.is_client(path):
            bodies = (program.functions[id].facts.body for id in survey.functions[name])
            lost = [each.encode() for each in facts.maybe_lost]
            if path in files or any(each in body for body in bodies for each in lost):
                said = message("declared.gap.unparsed")
                yield from (Unresolved(said, Place(path, line), "body") for line in facts.unparsed)
