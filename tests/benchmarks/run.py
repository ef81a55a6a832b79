"""Wall time and peak memory of passflow beside its peers: `make bench REPO=path/to/pypto`.

Every round runs each job once, so a busy machine slows all of them alike. Times are medians.
"""

import argparse
import compileall
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import passflow
from passflow.extract.flow.files import needed_files
from passflow.knowledge import layout
from passflow.source.cache import Cache
from tests.benchmarks.enlarge import enlarge

DOXYGEN = {
    "YES": "RECURSIVE EXTRACT_ALL REFERENCES_RELATION REFERENCED_BY_RELATION GENERATE_XML QUIET",
    "NO": "XML_PROGRAMLISTING GENERATE_HTML GENERATE_LATEX HAVE_DOT WARNINGS WARN_IF_DOC_ERROR",
}
PATTERN = "RegisterStrategy($NAME, $LIST)"
COLD = "cold analyze --no-verify"


class Job(NamedTuple):
    name: str
    command: list[str]
    against: str = ""
    target: float = 0
    warm_up: list[str] | None = None
    """What fills the cache first. Every job starts with an empty one."""


def jobs(repo, scratch):
    def ours(*args, tree=repo):
        return [str(Path(sys.executable).with_name("passflow")), *args, "--repo", str(tree)]

    settings = [f"{key} = {value}" for value, keys in DOXYGEN.items() for key in keys.split()]
    (scratch / "Doxyfile").write_text("\n".join([f'INPUT = "{repo / layout.PASSES}"', *settings]))
    parsed = needed_files(passflow.open_tree(repo), Cache())
    (scratch / "files").write_text("".join(f"{repo / path}\n" for path in parsed), "utf-8")
    manager = str(repo / layout.PASS_MANAGER)
    (scratch / "rule.yml").write_text(
        f"rules: [{{id: r, languages: [cpp], severity: INFO, message: m, pattern: '{PATTERN}'}}]"
    )
    semgrep = ["semgrep", "scan", "--metrics=off", "--disable-version-check", "--quiet"]
    floor = [sys.executable, str(Path(__file__).with_name("floor.py")), "files"]
    analyze, lint = ours("analyze", "graph partition"), ours("lint", "--base", "HEAD~1")
    large = ours("analyze", "graph partition", tree=enlarge(repo, scratch / "large", 10))
    edited = clone_with_an_edit(repo, scratch / "edited")

    def after(command):
        return ours(command, "--base", "HEAD", tree=edited)

    def before(command):
        """The unit tests and the base are read, and so is each file but the edited one."""
        return ours(command, "--rev", "HEAD", "--base", "HEAD~1", tree=edited)

    return [
        Job("Doxygen XML", ["doxygen", "Doxyfile"]),
        Job("semgrep, one rule", [*semgrep, "--config", "rule.yml", manager]),
        Job("ast-grep, one rule", ["ast-grep", "run", "-l", "cpp", "-p", PATTERN, manager]),
        Job("bare tree-sitter parse", floor),
        Job("bare imports", [sys.executable, "-c", "import typer, tree_sitter_cpp"]),
        Job(COLD, [*analyze, "--no-verify"], "Doxygen XML", 0.75),
        Job("cold analyze", analyze, "Doxygen XML"),
        Job("warm analyze", analyze, "Doxygen XML", 0.2, analyze),
        Job("cold export --declared", ours("export", "--declared"), "bare imports", 3),
        Job("cold lint --declared", ours("lint", "--declared"), "semgrep, one rule", 0.08),
        Job("warm lint --base", lint, "Doxygen XML", 0.33, lint),
        Job(
            "lint --base after an edit to a pass",
            after("lint"),
            "Doxygen XML",
            0.25,
            before("lint"),
        ),
        Job("impact --base after the same", after("impact"), "Doxygen XML", 0.33, before("impact")),
        Job("cold site", ours("site", "-o", "built"), "Doxygen XML", 8),
        Job(f"{COLD}, tenfold tree", [*large, "--no-verify"], COLD, 12),
    ]


def clone_with_an_edit(repo, folder):
    """A checkout in which a pass of middling size has got one more statement."""
    subprocess.run(["git", "clone", "--quiet", "--shared", repo, folder], check=True)
    model = passflow.load_model(passflow.open_tree(folder))
    passes = sorted(
        (found for found in model.passes.values() if found.calls), key=lambda p: p.calls
    )
    entry = passes[len(passes) // 2].entry_point
    lines = (folder / entry.file).read_bytes().split(b"\n")
    rest = b"\n".join(lines[entry.line - 1 :]).replace(b"{", b"{\nfunction.SortOperations();", 1)
    (folder / entry.file).write_bytes(b"\n".join([*lines[: entry.line - 1], rest]))
    return folder


def measure(command, scratch):
    """Seconds, and the peak MiB of the largest process."""
    env = os.environ | {"PASSFLOW_CACHE_DIR": str(scratch / "cache")}
    timed = [sys.executable, str(Path(__file__).with_name("stopwatch.py")), *command]
    done = subprocess.run(timed, cwd=scratch, env=env, capture_output=True, text=True, check=True)
    status, seconds, mib = done.stdout.split()
    if status not in ("0", "1") or "Traceback" in done.stderr:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
    return float(seconds), float(mib)


def table(chosen, samples):
    seconds = {name: statistics.median(s for s, _ in runs) for name, runs in samples.items()}
    yield "| Job | Seconds | Peak MiB | Ratio | Target |\n|---|--:|--:|---|--:|"
    for job in chosen:
        ratio = ""
        if job.against in seconds:
            ratio = f"{seconds[job.name] / seconds[job.against]:.3f} of {job.against}"
        memory = max(mib for _, mib in samples[job.name])
        cells = (job.name, f"{seconds[job.name]:.2f}", f"{memory:.0f}", ratio, job.target or "")
        yield f"| {' | '.join(map(str, cells))} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", type=Path, help="a clone of PyPTO, with history")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--skip", action="append", default=[], help="jobs with this in their name")
    args = parser.parse_args()
    # As an install does. With PYTHONDONTWRITEBYTECODE, each run would compile what was edited.
    compileall.compile_dir(Path(passflow.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        chosen = []
        for job in jobs(passflow.open_tree(args.repo).root, scratch):
            if not shutil.which(job.command[0]):
                print(f"{job.command[0]} is not installed; left out", file=sys.stderr)
            elif not any(word in job.name for word in args.skip):
                chosen.append(job)
        samples = {job.name: [] for job in chosen}
        for done in range(args.rounds):
            print(f"round {done + 1} of {args.rounds}", file=sys.stderr)
            for job in chosen:
                shutil.rmtree(scratch / "cache", ignore_errors=True)
                if job.warm_up:
                    measure(job.warm_up, scratch)
                samples[job.name].append(measure(job.command, scratch))
    print("\n".join(table(chosen, samples)))


if __name__ == "__main__":
    main()
