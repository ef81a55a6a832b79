"""Lists and counts, in both languages."""

from collections.abc import Iterable

from passflow.model import Text


def listed(names: Iterable[str], most: int = 4) -> Text:
    """The first few names, and how many more there are."""
    items = list(dict.fromkeys(names))
    if len(items) > most:
        shown = items[: most - 1]
        return Text(
            f"{', '.join(shown)} and {len(items) - len(shown)} more",
            f"{'、'.join(shown)} 等（共 {len(items)} 个）",
        )
    english = f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)
    return Text(english, "、".join(items))


def joined(parts: Iterable[Text]) -> Text:
    clauses = list(parts)
    return Text("; ".join(c.en for c in clauses), "；".join(c.zh for c in clauses))


def tidy(chinese: str) -> str:
    """A name is followed by a space, but a list that ends in a full-width bracket is not."""
    return chinese.replace("） ", "）")
