"""The English and Chinese wording of reports, which lives in `report_templates/wording/`."""

import tomllib
from functools import cache

from passflow.model import Lang
from passflow.resources import data_folder


@cache
def wording(lang: Lang, book: str = "report") -> dict[str, str]:
    """The phrases of one file, under `table.key`. They are format strings of trusted Markdown."""
    path = data_folder("report_templates") / "wording" / f"{book}.{lang}.toml"
    tables = tomllib.loads(path.read_text("utf-8"))
    return {f"{name}.{key}": text for name, table in tables.items() for key, text in table.items()}
