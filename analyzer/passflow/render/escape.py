"""Text from a tree or a user, made to stay text in Markdown, mermaid and the terminal."""

import re
import unicodedata

# Control characters, lone surrogates, and the marks that reorder what a reader sees.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

# GitHub and Python-Markdown share a backslash for few characters; the rest need an entity.
_BACKSLASHED = re.compile(r"[\\`*\[\]{}]|(?<![^\W_])_|_(?![^\W_])|^[#>+-]|(?<=^!)!|#$")
_AS_ENTITY = re.compile(r"&(?=[#\w])|<(?![ =]|$)|[|~$]|:(?=//)|(?<=www)\.|^[:=?]", re.IGNORECASE)
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")
_NAMED = {"&": "&amp;", "<": "&lt;"}
_BREAKS_CODE = re.compile(r"[`|\\]|<(?![ =])|&[#\w]+;")
_SPECIAL_IN_MERMAID = re.compile(r"[^\w ,.+/()…→×%=、，（）-]|%(?!\d)|^=|(?<![^\W_])_(?=\w)")
_SPECIAL_IN_URL = re.compile(r"[^\w/:#?&=%@.,+~-]")


def inert(text: str) -> str:
    """It can neither steer a terminal nor turn a line round."""
    return _UNSAFE.sub("?", text)


def line(text: str) -> str:
    """One inert line. Every other escape starts from it."""
    return inert(" ".join(text.split()))


def markdown(text: str) -> str:
    """Safe in a paragraph, heading, list item, table cell or link text."""
    text = _AS_ENTITY.sub(lambda found: _NAMED.get(found[0], f"&#{ord(found[0])};"), line(text))
    return _NUMBERED.sub(r"\1\\\2", _BACKSLASHED.sub(r"\\\g<0>", text))


def markdown_code(text: str) -> str:
    """A code span; plain text where renderers disagree on how a span holds a character."""
    text = line(text)
    return markdown(text) if not text or _BREAKS_CODE.search(text) else f"`{text}`"


def markdown_target(url: str) -> str:
    """The address of a link, which must not end the link or a table cell."""
    return _SPECIAL_IN_URL.sub(
        lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode(errors="replace")), url
    )


def mermaid(text: str) -> str:
    """Safe in a quoted label of a flowchart."""
    pieces = re.split(r"(?<=\w)::(?=\w)", line(text))
    text = "::".join(_SPECIAL_IN_MERMAID.sub(lambda found: f"#{ord(found[0])};", p) for p in pieces)
    # mermaid takes this word for a statement wherever it stands.
    return re.sub(r"(?i)(?<=direction) ", "#32;", text)


def width(text: str) -> int:
    """The columns that a terminal gives to `text`."""
    if text.isascii():
        return len(text)
    spacing = (each for each in text if unicodedata.category(each) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in spacing)


def clip(text: str, columns: int) -> str:
    """At most so many columns, cut between words where there are any."""
    text = line(text)
    if width(text) <= columns:
        return text
    kept = text[:columns]
    while width(kept) >= columns:
        kept = kept[:-1]
    whole_words = re.sub(r"[A-Za-z0-9_]+$", "", kept) if text[len(kept)].isalnum() else kept
    return (whole_words or kept).rstrip(" ,;:，；：、(（") + "…"
