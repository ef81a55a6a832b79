"""Writing a file whole or not at all."""

import contextlib
import errno
import os
import stat
from pathlib import Path

from passflow.errors import PassflowError, system_reason
from passflow.model.message import message
from passflow.source.signals import uninterrupted

_MOST_LINKS = 40


def replace_file(path: Path | str, data: bytes) -> None:
    """Put `data` at `path` in one step, keeping the old file's mode. Raises OSError."""
    folder, name = os.path.split(path)
    draft = os.path.join(folder, f".{name[:60]}.{os.urandom(6).hex()}.tmp")
    with uninterrupted():
        try:
            with open(draft, "xb") as file:
                file.write(data)
            with contextlib.suppress(FileNotFoundError):
                os.chmod(draft, stat.S_IMODE(os.stat(path).st_mode))
            os.replace(draft, path)
        except BaseException:
            with contextlib.suppress(OSError):
                os.unlink(draft)
            raise


def write_output(path: Path, text: str) -> None:
    """Write a file that the user named, as UTF-8. Only a plain file is ever replaced."""
    data = text.encode(errors="backslashreplace")
    try:
        target = _behind_links(path)
        if isinstance(target, int):
            with open(target, "wb", closefd=False) as stream:
                stream.write(data)
        elif path.exists() and not target.is_file():
            path.write_bytes(data)  # a device or a pipe
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            replace_file(target, data)
    except BrokenPipeError:
        raise  # the reader has left, which has its own exit status
    except OSError as error:
        said = message("load.file.cannot_write", file=str(path), reason=system_reason(error))
        raise PassflowError(said) from error


def _behind_links(path: Path) -> Path | int:
    """The file that `path` leads to, or the descriptor if it is a name like /dev/stdout.

    The shell has opened that file, perhaps to append: it must not be opened again or replaced.
    """
    descriptors = (os.path.realpath("/proc/self/fd"), "/dev/fd")
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) in descriptors:
            os.stat(path)  # it must be open
            return int(path.name)
        if not path.is_symlink():
            return path
        path = path.parent / os.readlink(path)
    raise OSError(errno.ELOOP, os.strerror(errno.ELOOP))
