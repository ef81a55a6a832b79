"""The options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from passflow.cli.output import use_language


class TextOrJson(StrEnum):
    text = "text"
    json = "json"


class TextMarkdownOrJson(StrEnum):
    text = "text"
    markdown = "markdown"
    json = "json"


class Language(StrEnum):
    en = "en"
    zh = "zh"


def _choose_language(chosen: Language | None) -> Language | None:
    if chosen is not None:
        use_language("zh" if chosen is Language.zh else "en")
    return chosen


Repo = Annotated[
    Path | None,
    typer.Option(
        "--repo",
        envvar="PASSFLOW_REPO",
        metavar="PATH",
        help="The checkout, or any folder in it. Default: the one around the current folder.",
    ),
]
Sample = Annotated[bool, typer.Option("--sample", help="Read the bundled sample tree.")]
Rev = Annotated[
    str | None,
    typer.Option("--rev", metavar="REV", help="Read this git revision, not the files on disk."),
]
Arch = Annotated[
    str | None,
    typer.Option("--arch", metavar="NAME", help="One architecture. Default: all of them."),
]
Declared = Annotated[
    bool,
    typer.Option("--declared", help="Declared facts only: read no pass bodies, docs or scripts."),
]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither read nor write the cache.")]
Format = Annotated[TextOrJson, typer.Option("--format", help="How to print the result.")]
FormatOrMarkdown = Annotated[
    TextMarkdownOrJson, typer.Option("--format", help="How to print the result.")
]
Everything = Annotated[bool, typer.Option("--all", help="Cut no list short.")]
NoVerify = Annotated[bool, typer.Option("--no-verify", help="Do not run the reference pipeline.")]
CompileStage = Annotated[
    int, typer.Option("--stage", metavar="N", help="Stop where this compile_stage does; 0 is all.")
]
Mermaid = Annotated[
    Path | None,
    typer.Option("--mermaid", metavar="FILE", help="Another copy of mermaid.min.js, for HTML."),
]
LangOption = Annotated[
    Language | None, typer.Option("--lang", help="English or Chinese.", callback=_choose_language)
]
Output = Annotated[
    Path | None, typer.Option("-o", "--output", metavar="FILE", help="Write to this file.")
]
