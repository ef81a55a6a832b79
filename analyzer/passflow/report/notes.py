"""passflow's own notes on how a pass decides, as far as this tree has the code behind them."""

from passflow.knowledge import layout, prose
from passflow.model import Fact, Option, Place, Text
from passflow.report.view import PipelineView


class Note(Fact, frozen=True):
    """Not inferred: the words are passflow's. The place and the options are the tree's."""

    text: Text
    source: Place
    options: tuple[Option, ...]


def notes(view: PipelineView, name: str, *, order: bool = False) -> tuple[Note, ...]:
    """Those on its work, or those on its place in the `order`."""
    own = (file for file in view.model.passes[name].files if file.startswith(layout.PASSES))
    files = sorted(own, key=lambda file: (view.distance(name, file), file))
    found = []
    for note in prose.table("notes").get(name, ()):
        if note.get("order", False) != order:
            continue
        if "before" in note and not view.precedes(name, note["before"]):
            continue
        places = [view.excerpts.find(each, files) for each in note["code"]]
        options = [view.model.options.get(key) for key in note.get("options", ())]
        if places[0] and all(places) and all(options):
            text = Text(note["en"], note["zh"])
            found.append(Note(text, places[0], tuple(filter(None, options))))
    return tuple(found)
