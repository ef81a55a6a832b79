"""`passflow site`."""

import contextlib
from pathlib import Path
from typing import Annotated

import typer

from passflow.cli import options
from passflow.cli.output import emit, language, notice, progress_bar
from passflow.cli.workspace import open_workspace
from passflow.errors import PassflowError
from passflow.model import message
from passflow.wording import word

EXAMPLES = (
    "passflow site --repo path/to/pypto --serve",
    "passflow site --lang zh --rev v9.1.0 -o public",
    "passflow site --markdown -o docs/pipeline",
)

Folder = Annotated[
    Path,
    typer.Option(
        "-o", "--output", metavar="DIR", help="A new or empty folder, or an earlier site."
    ),
]
Serve = Annotated[bool, typer.Option("--serve", help="Then serve it to this machine until Ctrl-C.")]
Port = Annotated[
    int,
    typer.Option("--port", min=0, max=65535, metavar="N", help="For --serve; 0 is any free one."),
]
OnlyMarkdown = Annotated[
    bool, typer.Option("--markdown", help="Write the Markdown and mkdocs.yml, and build no HTML.")
]
NoHistory = Annotated[bool, typer.Option("--no-history", help="Do not read the git history.")]


def command(
    output: Folder = Path("passflow-site"),
    lang: options.LangOption = None,
    serve: Serve = False,
    port: Port = 8000,
    only_markdown: OnlyMarkdown = False,
    mermaid: options.Mermaid = None,
    no_history: NoHistory = False,
    no_verify: options.NoVerify = False,
    arch: options.Arch = None,
    repo: options.Repo = None,
    sample: options.Sample = False,
    rev: options.Rev = None,
    declared: options.Declared = False,
    no_cache: options.NoCache = False,
) -> None:
    """Build the pipeline's manual: a page for each pass, strategy and scenario.

    It works from file:// and makes no request to any other site.
    """
    from passflow.render.site import assets, builder, folder, html_build, server
    from passflow.render.site.pages import site_pages
    from passflow.report.site import build_site
    from passflow.report.view import PipelineView

    if serve and only_markdown:
        raise PassflowError(message("site.error.nothing_to_serve"))
    with contextlib.ExitStack() as stack:
        # What can be refused is refused before the long work.
        folder.check_target(output)
        files = assets.site_assets(language(), mermaid)
        listener = stack.enter_context(server.listen(output, port)) if serve else None
        workspace = open_workspace(repo, sample, rev, no_cache)
        tree, settings = workspace.tree, workspace.settings
        forge = workspace.forge
        view = PipelineView(workspace.model(declared), arch, unfolds=True, read=tree.text)

        with progress_bar() as progress:
            site = build_site(
                view,
                workspace,
                language(),
                verify=not no_verify,
                history=not no_history,
                progress=progress,
            )
            pages = site_pages(site, forge, workspace.linker(), progress)
            with builder.scratch_folder() as scratch:
                project, html = scratch / "project", scratch / "html"
                builder.write_project(project, pages, files)
                if not only_markdown:
                    html_build.build_html(project, html, progress)
                folder.install(project if only_markdown else html, output)

        for scenario in site.scenarios:
            if scenario.report is None and scenario.question in settings.scenarios:
                notice(message("site.notice.no_match", question=scenario.question), "warning")
        start = output / ("mkdocs.yml" if only_markdown else "index.html")
        emit(word(message("site.notice.wrote", n=len(pages.markdown), path=str(start)), language()))
        if listener:
            address = f"http://{server.LOOPBACK}:{listener.server_port}/"
            notice(message("site.notice.serving", address=address))
            with contextlib.suppress(KeyboardInterrupt):
                listener.serve_forever()
