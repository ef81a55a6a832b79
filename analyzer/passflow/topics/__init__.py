"""From a question to passes, and what the docs say about them."""

from passflow.topics.claims import disagreements
from passflow.topics.docs import statements
from passflow.topics.select import select_passes
from passflow.topics.selection import Chosen, Selection

__all__ = ["Chosen", "Selection", "disagreements", "select_passes", "statements"]
