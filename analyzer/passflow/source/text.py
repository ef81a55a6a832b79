"""Bytes to text, for files as people save them."""

import codecs
import re
from pathlib import Path

from passflow import limits
from passflow.errors import PassflowError, system_reason
from passflow.model import Place
from passflow.model.message import message

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SNIFFED_BYTES = 512
_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?: |$)", re.MULTILINE)


def wide_or_marked_encoding(head: bytes) -> str | None:
    """The encoding that a file's first bytes give away: a BOM, or the zero bytes of UTF-16."""
    for bom, encoding in _BOMS:
        if head.startswith(bom):
            return encoding
    head = head[:_SNIFFED_BYTES]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) * 4 > len(head) and min(even, odd) * 8 < max(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def decode(data: bytes) -> str:
    """Text with LF line ends, from UTF-8, UTF-16, UTF-32 or GBK. It never fails."""
    if encoding := wide_or_marked_encoding(data):
        text = data.decode(encoding, "replace")
    else:
        try:
            text = data.decode()
        except UnicodeDecodeError:
            # Line by line: one GBK comment in a UTF-8 file must not garble the rest.
            text = "\n".join(map(decode_line, data.split(b"\n")))
    if "\r" in text:
        text = text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
    return text


def decode_line(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("gb18030", "replace")


def path_text(raw: bytes) -> str:
    """A file's name as text that JSON can hold: a byte that is not UTF-8 is spelt `\\xd6`."""
    return raw.decode(errors="backslashreplace")


def path_bytes(path: str) -> bytes:
    """The name on disk of what `path_text` gave."""
    raw = path.encode(errors="surrogateescape")
    return re.sub(rb"\\x([89a-f][0-9a-f])", lambda byte: bytes([int(byte[1], 16)]), raw)


def too_large(file: str | Path) -> PassflowError:
    most = limits.FILE_BYTES >> 20
    return PassflowError(message("load.file.too_large", file=str(file), most=most))


def unreadable(file: str | Path, error: OSError) -> PassflowError:
    reason = system_reason(error)
    return PassflowError(message("load.file.cannot_read", file=str(file), reason=reason))


def read_user_file(path: Path) -> str:
    """The text of a file that the user named."""
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise unreadable(path, error) from error
    if len(data) > limits.FILE_BYTES:
        raise too_large(path)
    return decode(data)


def refuse_conflict_markers(text: str, file: str) -> None:
    if ("<<<<<<<" in text or ">>>>>>>" in text) and (found := _CONFLICT.search(text)):
        line = text.count("\n", 0, found.start()) + 1
        raise PassflowError(message("load.file.conflict", place=Place(file, line)))
