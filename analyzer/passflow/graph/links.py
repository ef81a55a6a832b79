"""A sequence rule, link by link.

Upstream's check stops at a rule's first mismatch, so a rule that is broken already would hide
every later break of it.
"""

from collections.abc import Sequence
from itertools import pairwise


def broken_links(sequence: Sequence[str], order: Sequence[str]) -> list[tuple[str, str]]:
    """The neighbours in `sequence` that are no neighbours in `order`."""
    kept = set(pairwise(order))
    return [link for link in pairwise(sequence) if link not in kept]
