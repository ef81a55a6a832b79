"""Which passes of one model go by another name in a later one, judged on declared facts alone."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from posixpath import dirname

from passflow.model import Model, Pass

_ENOUGH = 4
"""The same slot in the same stage and folder is just enough, if nothing speaks against it."""
_SAME_SLOT = 3
_SAME_NAME = 3
"""One name holds the other, as after a prefix or suffix was added."""
_OTHER_STAGE = 3
"""It cancels a slot or a name: a pass that is renamed stays in its stage."""
_HINT = 2
"""For or against: the rules that name it, its architectures, a name that is spelt much alike."""
_SIMILAR_NAMES = 0.6
"""difflib's own cutoff for a close match."""

_Pair = tuple[str, str]


def renames(old: Model, new: Model) -> dict[str, str]:
    """The new name of each renamed pass, under its old name."""
    gone = [name for name in old.passes if name not in new.passes]
    come = [name for name in new.passes if name not in old.passes]
    if not gone or not come:
        return {}
    found: dict[str, str] = {}
    # Each match tells where its neighbours stand and what the rules that name it mean.
    while matches := _best_matches(old, new, gone, come, found):
        found |= matches
        gone = [name for name in gone if name not in matches]
        come = [name for name in come if name not in matches.values()]
    return {name: found[name] for name in old.passes if name in found}


def _best_matches(
    old: Model, new: Model, gone: list[str], come: list[str], known: dict[str, str]
) -> dict[str, str]:
    """The pairs whose members each fit the other better than any rival."""
    same = {name: name for name in old.passes if name in new.passes} | known
    places = dict(sorted(_places(old, new, same), key=lambda item: item[1]))
    identical = set(_identities(old, new))
    named_before, named_after = _named_by(old), _named_by(new)
    scores: dict[_Pair, int] = {}
    for before in gone:
        namers = {same[owner] for owner in named_before.get(before, ()) if owner in same}
        for after in come:
            pair = before, after
            was, now = old.passes[before], new.passes[after]
            score = places.get(pair, 0) + _ENOUGH * (pair in identical) + _likeness(was, now, same)
            if namers:
                score += _HINT if namers & named_after.get(after, set()) else -_HINT
            if score + _SAME_NAME < _ENOUGH:
                continue  # comparing spellings is slow, and could not make up for it
            if (score := score + _spelling(before, after)) >= _ENOUGH:
                scores[pair] = score
    rivals: dict[str, list[int]] = {}
    for pair, score in scores.items():
        for name in pair:
            rivals.setdefault(name, []).append(score)
    return {
        pair[0]: pair[1]
        for pair, score in scores.items()
        if all(max(rivals[name]) == score and rivals[name].count(score) == 1 for name in pair)
    }


def _places(old: Model, new: Model, same: dict[str, str]) -> Iterator[tuple[_Pair, int]]:
    """Pairs that stand in the same slot of a strategy, or at least beside the same neighbour."""
    left = [name for name in old.strategies if name not in new.strategies]
    arrived = [name for name in new.strategies if name not in old.strategies]
    kept = [(name, name) for name in old.strategies if name in new.strategies]
    for was, now in (*kept, *zip(left, arrived, strict=False)):
        before = [entry.name for entry in old.strategies[was].entries]
        after = [entry.name for entry in new.strategies[now].entries]
        translated = [same.get(name, name) for name in before]
        for tag, i, j, k, m in SequenceMatcher(None, translated, after, False).get_opcodes():
            if tag != "replace":
                continue
            if j - i == m - k:
                yield from (
                    (pair, _SAME_SLOT) for pair in zip(before[i:j], after[k:m], strict=True)
                )
            else:
                yield (before[i], after[k]), _SAME_SLOT - 1
                yield (before[j - 1], after[m - 1]), _SAME_SLOT - 1


def _identities(old: Model, new: Model) -> Iterator[_Pair]:
    """Pairs that kept their enumerator, their class, or a file that holds no other pass."""
    before, after = _marks(old), _marks(new)
    for mark, names in before.items():
        if len(names) == 1 and len(after.get(mark, ())) == 1:
            yield names[0], after[mark][0]


def _marks(model: Model) -> dict[tuple[str, str], list[str]]:
    marks = {("enum", key): [found.name] for key, found in model.enumerators.items() if found.name}
    for name, found in model.passes.items():
        if found.class_name:
            marks.setdefault(("class", found.class_name), []).append(name)
        if found.stage:  # without one, `source` is merely where the name is first used
            marks.setdefault(("file", found.source.file), []).append(name)
    return marks


def _named_by(model: Model) -> dict[str, set[str]]:
    """For each pass, the others whose rules name it."""
    owners: dict[str, set[str]] = {}
    for owner, found in model.passes.items():
        for name in {*found.requires, *found.sequence} - {owner}:
            owners.setdefault(name, set()).add(owner)
    return owners


def _likeness(was: Pass, now: Pass, same: dict[str, str]) -> int:
    score = int(dirname(was.source.file) == dirname(now.source.file))
    score -= _OTHER_STAGE * bool(was.stage and now.stage and was.stage != now.stage)
    score -= _HINT * (set(was.arches) != set(now.arches))
    score -= was.registered != now.registered
    for before, after in ((was.requires, now.requires), (was.sequence, now.sequence)):
        if before or after:
            settled = {same[name] for name in before if name in same}
            score += 1 if len(before) == len(after) and settled <= set(after) else -_HINT
    return score


def _spelling(before: str, after: str) -> int:
    if re.sub(r"\W|_", "", before).lower() in after.lower() or after.lower() in before.lower():
        return _SAME_NAME
    similarity = SequenceMatcher(None, before.lower(), after.lower()).ratio()
    return _HINT * (similarity >= _SIMILAR_NAMES)
