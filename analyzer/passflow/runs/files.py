"""Finding the logs and dumps of a compile."""

import os
from pathlib import Path
from typing import NamedTuple

from passflow.errors import PassflowError
from passflow.knowledge import runs as known


class RunFiles(NamedTuple):
    root: Path
    logs: list[list[Path]]
    """For each process, its files in the order written."""
    dumps: list[Path]

    def name(self, path: Path) -> str:
        """A file as messages name it; the bytes of a name that is not UTF-8 are escaped."""
        return readable(path.relative_to(self.root).as_posix())


def readable(name: str) -> str:
    return os.fsencode(name).decode(errors="backslashreplace")


def find_files(path: Path) -> RunFiles:
    """`path` is a log, or a folder with logs and dumps at any depth."""
    if not path.exists():
        raise PassflowError(f"{path} does not exist. Give --run a PyPTO log or a dump folder.")
    if not path.is_dir():
        if known.DUMP_FILE.fullmatch(path.name):
            raise PassflowError(f"{path} is a single dump. Give --run the folder that holds it.")
        return RunFiles(path.parent, [[path]], [])
    own: dict[tuple[str, str], list[Path]] = {}
    others: list[list[Path]] = []
    dumps: list[Path] = []
    for folder, subfolders, names in os.walk(path, onerror=_refuse):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        # The logs in a pass's folder are excerpts of the main one.
        has_excerpts = known.PASS_FOLDER.fullmatch(os.path.basename(folder))
        for name in sorted(names):
            file = Path(folder, name)
            if name.startswith(".") or not file.is_file():
                continue
            if known.DUMP_FILE.fullmatch(name):
                dumps.append(file)
            elif process := known.OWN_LOG.fullmatch(name):
                own.setdefault((folder, process[1]), []).append(file)
            elif known.OTHER_LOG.fullmatch(name) and not has_excerpts:
                others.append([file])
    if not (own or others or dumps):
        raise PassflowError(
            f"{path} holds no log (*.log) and no dumps (Pass_NN_*/Before_*.json). "
            f"Compile with {known.LOG_LEVEL} for a log, and {known.DUMP_OPTION} for dumps."
        )
    return RunFiles(path, [*own.values(), *others], dumps)


def _refuse(error: OSError) -> None:
    raise PassflowError(f"cannot read {error.filename}: {error.strerror}.") from error
