"""`python -m tests.report.digests TREE` lists the notes that a tree's code does not bear out.

Read each against the definitions that it names, mend it, and only then give it the new digest.
"""

import sys
from collections.abc import Iterator

import passflow
from passflow.knowledge import prose
from passflow.report.notes import code_behind
from passflow.report.view import PipelineView
from passflow.workspace import Workspace


def unchecked(workspace: Workspace) -> Iterator[str]:
    view = PipelineView(workspace.model(), read=workspace.tree.text)
    for name, every in prose.table("notes").items():
        for number, written in enumerate(every, 1):
            passes = {name, *written.get("follows", ()), *written.get("precedes", ())}
            code = code_behind(view, name, written) if passes <= set(view.model.passes) else None
            if code is None or code[1] != written["digest"]:
                now = f"{code[0]} now gives {code[1]}" if code else "a definition is missing"
                yield f"{name} {number} ({written['kind']}): {now}"


if __name__ == "__main__":
    print("\n".join(unchecked(Workspace(passflow.open_tree(sys.argv[1])))))
