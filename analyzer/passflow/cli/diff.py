"""`passflow diff`."""

from pathlib import Path
from typing import Annotated

import msgspec
import typer

from passflow.cli import options
from passflow.cli.output import emit, emit_json, language
from passflow.cli.workspace import open_workspace
from passflow.errors import PassflowError
from passflow.model import message
from passflow.source import git
from passflow.source.history import merge_base

EXAMPLES = (
    "passflow diff HEAD",
    "passflow diff r0.1.0 r0.2.0 --repo path/to/pypto",
    "passflow diff origin/master...HEAD --format markdown -o comment.md",
)


OldRevision = Annotated[
    str,
    typer.Argument(
        metavar="REV", help="The old revision; or OLD..NEW; or BASE...NEW, from their merge base."
    ),
]
NewRevision = Annotated[
    str | None,
    typer.Argument(metavar="[REV]", help="The new revision. Default: the files on disk."),
]


def command(
    old: OldRevision,
    new: NewRevision = None,
    repo: options.Repo = None,
    arch: options.Arch = None,
    declared: options.Declared = False,
    everything: options.Everything = False,
    lang: options.LangOption = None,
    output_format: options.FormatOrMarkdown = options.TextMarkdownOrJson.text,
    output: options.Output = None,
    no_cache: options.NoCache = False,
) -> None:
    """What changed in the pipeline: passes, order, rules, architectures, options, state flow.

    It describes and does not judge: the status is 0 whatever changed. `lint --base` is the gate.
    """
    from passflow.graph.diff import compare
    from passflow.graph.option_readers import option_readers
    from passflow.source.changes import line_mover

    old, new, from_merge_base = _split_range(old, new)
    after = open_workspace(repo, False, new, no_cache, fall_back=False)
    root = after.tree.root
    if from_merge_base and new:
        old = _merge_base(root, old, new)
    before = after.at(old)
    moved = line_mover(before.tree, after.tree)
    diff = compare(before.model(declared), after.model(declared), arch, option_readers, moved)
    if output_format is options.TextMarkdownOrJson.json:
        revisions = {"old": before.tree.commit, "new": after.tree.commit}
        emit_json(revisions | msgspec.structs.asdict(diff), output)
        return

    from passflow.render.diff.text import Revision, diff_markdown, diff_text

    if output_format is options.TextMarkdownOrJson.text:
        sides = Revision(old, before.tree.commit), Revision(new, after.tree.commit)
        emit(diff_text(diff, *sides, language(), everything), output)
        return

    from passflow.render.formatter import Links

    sides = (
        Revision(old, before.tree.commit, Links(after.linker(before))),
        Revision(new, after.tree.commit, Links(after.linker())),
    )
    emit(diff_markdown(diff, *sides, language(), everything), output, utf8=True)


def _split_range(old: str, new: str | None) -> tuple[str, str | None, bool]:
    """As in git, an end that is left out is HEAD."""
    if new is not None or ".." not in old:
        return old, new, False
    first, dots, last = old.partition("..." if "..." in old else "..")
    return first or "HEAD", last or "HEAD", dots == "..."


def _merge_base(root: Path, base: str, new: str) -> str:
    head = git.resolve(root, new)
    if git.is_shallow(root):
        found = merge_base(root, base, head)  # or says what to fetch
    else:
        found = git.ask(root, "merge-base", git.resolve(root, base), head)
    if not found:
        raise PassflowError(message("diff.error.unrelated", base=base, new=new, root=str(root)))
    return found
