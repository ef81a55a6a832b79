"""The data folders that ship with passflow."""

from pathlib import Path

PACKAGE = Path(__file__).parent


def data_folder(name: str) -> Path:
    """A data folder: inside the package in a wheel, in the repository's root otherwise."""
    packaged = PACKAGE / "data" / name
    return packaged if packaged.is_dir() else PACKAGE.parent.parent / name
