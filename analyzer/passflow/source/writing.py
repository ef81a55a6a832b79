"""Writing a file whole or not at all."""

import contextlib
import os
import stat
from pathlib import Path

from passflow.errors import PassflowError


def replace_file(path: Path | str, data: bytes) -> None:
    """Put `data` at `path` in one step, keeping the old file's mode. Raises OSError."""
    folder, name = os.path.split(path)
    draft = os.path.join(folder, f".{name[:60]}.{os.urandom(6).hex()}.tmp")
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
    """Write a file that the user asked for, as UTF-8."""
    data = text.encode(errors="backslashreplace")
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # a device or a pipe cannot be replaced
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            replace_file(path, data)
    except OSError as error:
        raise PassflowError(f"cannot write {path}: {error.strerror}.") from error
