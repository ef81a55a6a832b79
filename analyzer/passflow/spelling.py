"""Names in any spelling, and the known word that a misspelt one most likely stands for."""

from collections.abc import Iterable, Sequence

_SAME_SOUND = 22
_COMMIT_DIGITS = 9


def short_commit(commit: str | None) -> str:
    return (commit or "")[:_COMMIT_DIGITS]


def fold(name: str) -> str:
    """A name without its case and separators."""
    return "".join(filter(str.isalnum, name)).lower()


def closest(name: str, choices: Iterable[str], cutoff: float = 0.7) -> str | None:
    """A guess, to be offered in an error: the choice that is most like `name`."""
    from difflib import get_close_matches

    # Of `Name` and `~Name`, the shorter stays.
    by_folded = {fold(choice): choice for choice in sorted(choices, key=len, reverse=True)}
    found = get_close_matches(fold(name), by_folded, n=1, cutoff=cutoff)
    return by_folded[found[0]] if found else None


def english(word: str, known: Sequence[str]) -> str | None:
    """Sure enough to act on: one slip from five letters, two from nine, three from sixteen."""
    slips = (len(word) >= 5) + (len(word) >= 9) + (len(word) >= 16)
    if not slips:
        return None

    from rapidfuzz.distance import OSA

    # People seldom miss the first letter, and "weather" is no typo of "gather".
    near = ((OSA.distance(word, k, score_cutoff=slips), k) for k in known if k[:1] == word[0])
    distance, best = min(near, default=(0, ""))
    return best if 0 < distance <= slips else None


def chinese(text: str, known: Iterable[str]) -> str | None:
    """The longest term that `text` starts with, but for one character of the same sound."""
    found = []
    for term in known:
        if 2 <= len(term) <= len(text) and (term[0] == text[0] or term[1] == text[1]):
            wrong = [(a, b) for a, b in zip(text, term, strict=False) if a != b]
            if len(wrong) == 1 and _sound_alike(*wrong[0]):
                found.append(term)
    return max(found, key=len, default=None)


def _sound_alike(one: str, other: str) -> bool:
    """GB 2312 orders its common characters by pinyin, so homophones stand close together."""
    codes = [character.encode("gb2312", "ignore") for character in (one, other)]
    if not all(len(code) == 2 and 0xB0 <= code[0] <= 0xD7 for code in codes):
        return False
    first, second = (code[0] * 94 + code[1] for code in codes)
    return abs(first - second) <= _SAME_SOUND
