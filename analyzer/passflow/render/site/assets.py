"""The skeleton's files, and the copy of mermaid that draws diagrams with no network."""

import json
from importlib.util import find_spec
from pathlib import Path

from passflow.errors import PassflowError
from passflow.model import Lang, message
from passflow.resources import data_folder
from passflow.source.text import read_user_file
from passflow.wording import wording

_MERMAID_PACKAGE = "mermaidx"


def skeleton_file(name: str) -> str:
    return (data_folder("site") / name).read_text("utf-8")


def site_assets(lang: Lang, mermaid: Path | None) -> dict[str, str]:
    """The styles and scripts of a site, under their paths in its docs folder."""
    own = sorted(path.name for path in (data_folder("site") / "assets").glob("*.*"))
    files = {f"assets/{name}": skeleton_file(f"assets/{name}") for name in own}
    return files | {
        "assets/words.js": words_script(lang, "site"),
        "assets/mermaid.js": mermaid_script(mermaid),
    }


def words_script(lang: Lang, *catalogues: str) -> str:
    """What scripts say: the `script` table of these catalogues, for `say` in assets/base.js."""
    words = {
        key.removeprefix("script."): phrase
        for catalogue in catalogues
        for key, phrase in wording(lang, catalogue).items()
        if key.startswith("script.")
    }
    return f"window.passflowWords = {json.dumps(words, ensure_ascii=False)};\n"


def mermaid_script(chosen: Path | None = None) -> str:
    """The user's copy of mermaid, or else that of our pinned dependency."""
    path = chosen or _bundled_mermaid()
    script = read_user_file(path)
    if "mermaid" not in script or script.lstrip().startswith("import"):
        raise PassflowError(message("site.error.not_mermaid", path=str(path)))
    return script


def _bundled_mermaid() -> Path:
    # Found, not imported: importing it would start a JavaScript engine's bindings.
    spec = find_spec(_MERMAID_PACKAGE)
    if spec is None or spec.origin is None:
        raise PassflowError(message("site.error.no_mermaid", package=_MERMAID_PACKAGE))
    return Path(spec.origin).parent / "assets" / "mermaid.js"
