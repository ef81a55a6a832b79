"""Something to say, in no language yet. `wording.py` words it from the catalogues."""

from collections.abc import Iterable, Iterator

from passflow.model.basics import Message, Place, Text

__all__ = ["PLACE", "QUOTE", "Message", "joined", "listed", "message"]

PLACE = "common.form.place"
QUOTE = "common.form.quote"
"""Words of the tree itself, which may exist in both languages."""


def message(id: str, /, **args: "str | int | Message | Place | Text") -> Message:
    """With `n=1`, the phrase's `_one` form is used where a language has one."""
    return Message(id, tuple((name, _plain(value)) for name, value in args.items()))


def joined(items: Iterable[str | Message | Place], by: str = "comma") -> Message:
    """Items in a row. `by` is a key of the common catalogue's `separator` table."""
    parts = tuple(_place(item) if isinstance(item, Place) else item for item in items)
    return Message("common.form.joined", (("items", parts), ("by", by)))


def listed(items: Iterable[str | Message | Place], most: int = 0, last: str = "and") -> Message:
    """`A, B and C` without repeats; with more than `most`, the first few and the rest's count."""
    every = list(dict.fromkeys(items))
    if 0 < most < len(every):
        return message("common.list.more", items=joined(every[: most - 1]), n=len(every) - most + 1)
    if len(every) < 2:
        return joined(every)
    return joined((joined(every[:-1]), every[-1]), last)


def names_in(said: Message) -> Iterator[str]:
    """The texts that were put into a message, at any depth: names and code, but no place."""
    for name, value in said.args if said.id != PLACE else ():
        for item in value if isinstance(value, tuple) else (value,):
            if isinstance(item, Message):
                yield from names_in(item)
            elif isinstance(item, str) and item and name != "by":
                yield item


def _plain(value: "str | int | Message | Place | Text") -> "str | int | Message":
    if isinstance(value, Text):
        return Message(QUOTE, (("en", value.en), ("zh", value.zh)))
    return _place(value) if isinstance(value, Place) else value


def _place(place: Place) -> Message:
    return Message(PLACE, (("file", place.file), ("line", place.line)))


def place_in(said: Message) -> Place | None:
    """The place that an argument stands for, if it is one."""
    args = dict(said.args)
    return Place(str(args["file"]), int(str(args["line"]))) if said.id == PLACE else None
