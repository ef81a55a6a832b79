"""Small trees, repositories and models for tests."""

import subprocess

from passflow.model import Entry, Model, Pass, Place, Strategy


def write(root, files):
    """Write {path: text or bytes} below `root`."""
    for path, content in files.items():
        target = root / path
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def edit(root, path, old, new):
    """Replace the first `old` in a file, which must have it."""
    text = (root / path).read_text("utf-8")
    assert old in text, f"{path} has no {old!r}"
    (root / path).write_text(text.replace(old, new, 1), "utf-8")


def git(root, *args):
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    command = ["git", "-C", str(root), *identity, *args]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def commit(root, message="change"):
    """Commit everything below `root`, making it a repository first. Returns the commit id."""
    if not (root / ".git").exists():
        git(root, "init", "--quiet", "--initial-branch=main")
    git(root, "add", "--all")
    git(root, "commit", "--quiet", "--allow-empty", "--message", message)
    return git(root, "rev-parse", "HEAD")


def toy_model(order, passes=None, **facts):
    """A model with the strategy "Main": toy_model("A B C", {"C": {"requires": ("A",)}})."""
    names, passes = order.split(), passes or {}
    entries = tuple(Entry(n, n, Place("manager.cpp", 10 + i)) for i, n in enumerate(names))
    return Model(
        **{
            "strategies": {"Main": Strategy(entries, Place("manager.cpp", 9))},
            "passes": {
                name: Pass(
                    **{"registered": True, "source": Place(f"{name}.h", 1), "stage": "tile_graph"}
                    | passes.get(name, {})
                )
                for name in (*names, *passes)
            },
            "default_strategy": "Main",
            "arches": ("OLD", "NEW"),
        }
        | facts
    )
