"""From a question to passes, and what the docs say about them."""

from passflow.topics.claims import disagreements
from passflow.topics.quotes import statements
from passflow.topics.select import language_of, select_passes
from passflow.topics.selection import Chosen, Selection

__all__ = ["Chosen", "Selection", "disagreements", "language_of", "select_passes", "statements"]
