"""The former name of `formatter`. It goes when its last importer has moved."""

from passflow.render.formatter import Formatter as Pen
from passflow.render.formatter import Links, Markdown

__all__ = ["Links", "Markdown", "Pen"]
