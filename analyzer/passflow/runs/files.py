"""Finding the logs and dumps of a compile."""

import bz2
import gzip
import lzma
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple, cast

from passflow.errors import PassflowError, system_reason
from passflow.knowledge import runs as known
from passflow.model import message

_UNPACKERS = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
UNPACK_ERRORS = (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile)


class RunFiles(NamedTuple):
    root: Path
    logs: list[list[Path]]
    """For each process, its files in the order written."""
    dumps: list[Path]
    archives: list[Path]
    """They are not opened, and may hold more of either."""

    def name(self, path: Path) -> str:
        """A file as messages name it; the bytes of a name that is not UTF-8 are escaped."""
        return readable(path.relative_to(self.root).as_posix())


def readable(name: str) -> str:
    return os.fsencode(name).decode(errors="backslashreplace")


def find_files(path: Path) -> RunFiles:
    """`path` is a log, or a folder with logs and dumps at any depth."""
    if not path.exists():
        raise PassflowError(message("runs.error.no_path", path=str(path)))
    if not path.is_dir():
        if known.DUMP_FILE.fullmatch(path.name):
            raise PassflowError(message("runs.error.single_dump", path=str(path)))
        return RunFiles(path.parent, [[path]], [], [])
    own: dict[tuple[str, str], list[Path]] = {}
    others: list[list[Path]] = []
    dumps: list[Path] = []
    archives: list[Path] = []
    for folder, subfolders, names in os.walk(path, onerror=_refuse):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        # The logs in a pass's folder are excerpts of the main one.
        has_excerpts = known.PASS_FOLDER.fullmatch(os.path.basename(folder))
        for name in sorted(names):
            file = Path(folder, name)
            if name.startswith(".") or not file.is_file():
                continue
            if known.DUMP_FILE.fullmatch(name):
                if not (name.endswith(".gz") and file.with_suffix("").exists()):
                    dumps.append(file)
            elif process := known.OWN_LOG.fullmatch(name):
                own.setdefault((folder, process[1]), []).append(file)
            elif known.OTHER_LOG.fullmatch(name) and not has_excerpts:
                others.append([file])
            elif known.ARCHIVE.fullmatch(name):
                archives.append(file)
    if archives and not (own or others or dumps):
        raise PassflowError(message("runs.error.archive", path=str(archives[0])))
    if not (own or others or dumps):
        raise PassflowError(
            message(
                "runs.error.empty", path=str(path), level=known.LOG_LEVEL, dumps=known.DUMP_OPTION
            )
        )
    return RunFiles(path, [*own.values(), *others], dumps, archives)


@contextmanager
def unpacked(path: Path) -> Iterator[IO[bytes]]:
    """The content of a file or pipe, which may be compressed with gzip, bzip2 or xz."""
    with path.open("rb") as file:
        head = file.peek(8)
        unpack = next((f for magic, f in _UNPACKERS.items() if head.startswith(magic)), None)
        yield file if unpack is None else cast(IO[bytes], unpack(file))  # type: ignore[operator]


def cannot_read(path: object, error: OSError) -> PassflowError:
    why = system_reason(error)
    return PassflowError(message("runs.error.cannot_read", path=str(path), why=why))


def _refuse(error: OSError) -> None:
    raise cannot_read(error.filename, error) from error
