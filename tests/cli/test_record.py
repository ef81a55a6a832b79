"""`record` and `bisect`, on a program that stands in for a compile."""

import json
import sys
from pathlib import Path

import pytest

from tests.helpers import write

ROOT = Path(__file__).parents[2]
STAND_IN = (sys.executable, "-m", "tests.runs.stand_in")


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=":")
    monkeypatch.delenv("TILEFWK_CONFIG_PATH", raising=False)


@pytest.fixture
def record(cli):
    return lambda *own, given=(): cli("record", "--sample", *own, "--", *STAND_IN, *given)


@pytest.fixture
def bisect(cli):
    def call(*given, own=()):
        status, out, _ = cli(
            "bisect", "--sample", "--format", "json", *own, "--", *STAND_IN, *given
        )
        return status, json.loads(out)

    return call


def test_a_recording_is_read_and_never_overwritten(record):
    status, out, _ = record()
    record()
    refused = record("-o", "passflow-run-1")

    assert status == 0
    assert "The run agrees with this tree." in out and "added      UB_ALLOC(1)" in out
    assert sorted(path.name for path in Path().iterdir()) == ["passflow-run-1", "passflow-run-2"]
    assert (refused.status, "Nothing is overwritten" in refused.err) == (2, True)


def test_a_failure_ends_with_its_errors_its_cause_and_the_tensor_that_it_names(record):
    status, out, _ = record("--disable", "add_alloc")

    wanted = (
        "OoOSchedule failed on F_1.",
        "Tensor[3] has no home.",
        "AddAlloc was disabled",
        "passflow trace passflow-run-1 tensor:2 --function F_1 --sample",
        "tensor 2 of F_1",
        "tensor.mem_type.asis: unset -> UB",
        "as OoOSchedule was given it",
    )
    places = [out.index(text) for text in wanted]
    assert (status, places) == (1, sorted(places))


def test_json_has_the_run_the_recording_and_the_trace(record):
    found = json.loads(record("--disable", "AddAlloc", "--format", "json").out)

    assert (found["failed_in"], found["skipped"]) == ("OoOSchedule", ["AddAlloc"])
    assert found["record"] == json.loads(Path("passflow-run-1/record.json").read_text())
    assert (found["record"]["exit"]["status"], found["traces"][0]["last"]["id"]) == (1, 2)


def test_wrong_numbers_fail_though_every_pass_ran(record):
    status, out, _ = record(given=("--wrong", "AutoCast"))

    assert (status, "  | wrong numbers" in out) == (1, True)


@pytest.mark.parametrize(
    ("own", "given", "status", "said"),
    [
        ((), ("--crash", "GraphPartition"), 1, "was killed by SIGKILL"),
        (("--timeout", "4"), ("--hang", "GraphPartition"), 1, "was stopped at the timeout"),
        ((), ("--hang", "GraphPartition", "--interrupt"), 130, "was interrupted"),
    ],
    ids=["crash", "hang", "ctrl-c"],
)
def test_the_pass_that_was_running_is_named_and_the_record_kept(record, own, given, status, said):
    result = record(*own, given=given)

    assert (result.status, said in result.out) == (status, True)
    assert "GraphPartition was running on F_1 when the command was " in result.out
    assert "what the error names" not in result.out
    assert Path("passflow-run-1/dumps/Pass_04_GraphPartition").is_dir()


def test_no_shell_reads_the_words(record):
    record("--no-dumps", given=("--say", "$(touch made) > also; *"))

    assert Path("passflow-run-1/console.output").read_text() == "$(touch made) > also; *\n"
    assert not Path("made").exists() and not Path("passflow-run-1/dumps").exists()


def test_settings_reach_the_copy_of_the_configuration(record):
    record("--set", "pg_lower_bound=7", "--set", "global.pass.enable_vf=False")

    config = json.loads(Path("passflow-run-1/config.json").read_text())
    assert (config["pass"]["pg_lower_bound"], config["global"]["pass"]["enable_vf"]) == (7, False)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ((), "no command to run"),
        (("--", "no-such-compiler"), "there is no command no-such-compiler"),
        (("--", "python kernel.py"), "No shell is used"),
        (("--disable", "AddAloc", "--", *STAND_IN), "Did you mean 'AddAlloc'?"),
        (("--set", "pg_lower_bond=1", "--", *STAND_IN), "Did you mean 'pg_lower_bound'?"),
        (("--set", "pg_lower_bound=many", "--", *STAND_IN), "whose default is 512"),
        (("--set", "post_check=true", "--", *STAND_IN), "Give the whole key"),
        (("--set", "enable_vf", "--", *STAND_IN), "takes KEY=VALUE"),
        (("--base-config", "gone.json", "--", *STAND_IN), "gone.json"),
    ],
)
def test_bad_arguments_are_refused_before_anything_is_written(cli, words, said):
    status, _, err = cli("record", "--sample", *words)

    assert (status, said in err, list(Path().iterdir())) == (2, True, [])


def test_a_command_that_runs_no_pass_does_not_pass(cli):
    status, out, err = cli("record", "--sample", "--", sys.executable, "-c", "print('hello')")

    assert (status, "| hello" in out, "ran no pass" in err) == (2, True, True)


def test_a_pass_that_ran_although_it_was_disabled_is_an_error(record):
    status, _, err = record("--disable", "AutoCast", given=("--stubborn",))

    assert (status, "AutoCast ran although it was disabled" in err) == (2, True)


def test_the_installed_configuration_is_copied_and_another_version_named(
    cli, sample_copy, monkeypatch
):
    config = json.loads(next(sample_copy.rglob("tile_fwk_config.json")).read_text())
    site = write(
        Path("site").absolute(),
        {
            "pypto/lib/configs/tile_fwk_config.json": json.dumps(config | {"installed": {}}),
            "pypto-0.1.9.dist-info/METADATA": "",
        },
    )
    write(sample_copy, {"pyproject.toml": '[project]\nversion = "0.3.0"\n'})
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=":")

    status, _, err = cli("record", "--repo", sample_copy, "--no-dumps", "--", *STAND_IN)

    assert (status, "uses PyPTO 0.1.9" in err, "is 0.3.0" in err) == (0, True, True)
    assert "installed" in json.loads(Path("passflow-run-1/config.json").read_text())


def test_bisect_finds_the_pass_and_ends_with_what_it_changed(cli):
    status, out, err = cli("bisect", "--sample", "--", *STAND_IN, "--wrong", "RemoveRedundantOp")

    assert (status, out.startswith("The command succeeds with RemoveRedundantOp disabled.")) == (
        0,
        True,
    )
    assert "removed    REGISTER_COPY(1)" in out.split("\n\n")[-1]
    assert "1. all passes on: fails" in err
    offered = next(line.split()[1:] for line in out.splitlines() if "--against" in line)
    assert cli(*offered).out.startswith("The graphs first differ after RemoveRedundantOp.")


def test_bisect_tells_cannot_compile_from_still_wrong(bisect):
    status, found = bisect(
        "--wrong", "RemoveRedundantOp", "--needs", "GlobalMemoryReuse", own=("--no-dumps",)
    )

    outcomes = {t["outcome"] for t in found["trials"] if "GlobalMemoryReuse" in t["disabled"]}
    assert (status, found["passes"], outcomes) == (0, ["RemoveRedundantOp"], {"cannot-compile"})
    assert "GraphPartition" in found["kept"]
    assert not {name for trial in found["trials"] for name in trial["disabled"]} & {*found["kept"]}


def test_bisect_says_when_there_is_nothing_to_search_for(bisect):
    assert [
        (s, f["verdict"], len(f["trials"])) for s, f in (bisect(), bisect("--flaky", "once"))
    ] == [
        (2, "already-succeeds", 1),
        (2, "not-repeatable", 2),
    ]


def test_bisect_keeps_its_trials_when_interrupted(bisect):
    status, found = bisect("--hang", "InsertSync", "--interrupt")

    assert (status, found["verdict"]) == (130, "interrupted")
    assert Path("passflow-bisect-1/01/record.json").exists()
