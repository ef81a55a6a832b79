import bz2
import gzip
import lzma
import random
import textwrap
import tracemalloc

import pytest
from msgspec import structs

from passflow.errors import PassflowError
from passflow.runs.logs import reader
from passflow.runs.logs import text as log_text
from passflow.runs.observation import observe
from passflow.wording import word
from tests.helpers import write
from tests.runs.records import apply, fail, line, plan, ran, runtime, skip

ORDER = "A B C D E"
FAILING = (
    plan(ORDER)
    + ran("A", "函数_1")
    + apply("B", "函数_1")
    + skip("B")
    + runtime("B", "函数_1")
    + apply("C", "函数_1")
    + line("内存不足", level="ERROR")
    + fail("C")
)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gbk"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_log_reads_the_same_however_it_was_saved(read, encoding, newline):
    clean = read(FAILING)

    assert clean.failures[0].function == "函数_1"
    assert read(FAILING.replace("\n", newline).encode(encoding)) == clean


@pytest.mark.parametrize("size", [601, 1000, 2048, 4099])
def test_chunk_borders_lose_nothing(read, monkeypatch, size):
    text = "".join(ran(ORDER, f"F_{i}", thread=i) for i in range(20)) + FAILING
    whole = read(text)
    monkeypatch.setattr(log_text, "CHUNK_BYTES", size)

    assert read(text) == whole


@pytest.mark.parametrize("threads", [(1, 2, 3), (1, 1, 1)])
def test_interleaved_functions_are_followed_apart(read, threads):
    pending = [
        ran(ORDER, f"F_{i}", thread).replace(runtime("C", "F_1", thread), skip("C", thread))
        for i, thread in enumerate(threads)
    ]
    queues, mixed, chance = [text.splitlines(True) for text in pending], [], random.Random(5)
    while any(queues):
        mixed.append(chance.choice([queue for queue in queues if queue]).pop(0))

    run = read("".join(mixed))

    assert (run.agrees, run.failed_in, run.skipped) == (True, None, ("C",))
    assert sum(order.count for order in run.orders) == 3


def test_the_older_wording_without_threads_is_read(read):
    text = "".join(
        f"I | [PassManager] Apply pass <{name}> on function: F.\n"
        f"I | Runtime of pass {name} for program P function F is 4 us.\n"
        for name in ORDER.split()
    )

    run = read(text)

    assert (run.agrees, run.orders[0].ending, len(run.times)) == (True, "complete", 5)


def test_the_files_of_one_process_continue_each_other(model, tmp_path):
    files = {
        "plog/pypto-log-5_001.log": ran("A") + apply("B"),
        "plog/pypto-log-5_002.log": runtime("B") + ran("C D E"),
        "Pass_01_B/Pass_01_B_F_1.log": apply("B"),
    }

    run = observe(model, write(tmp_path, files))

    assert (run.agrees, run.failed_in, len(run.orders), len(run.logs)) == (True, None, 1, 2)


@pytest.mark.parametrize("kind", ["functions", "one line"])
def test_memory_does_not_grow_with_the_log(model, tmp_path, monkeypatch, kind):
    monkeypatch.setattr(log_text, "CHUNK_BYTES", 1 << 15)
    monkeypatch.setattr(reader, "_MOST_AT_ONCE", 16)
    text = "".join(ran(ORDER, f"F_{i}", thread=i) for i in range(1500))
    write(tmp_path, {"a.log": text if kind == "functions" else "x" * len(text) + ran(ORDER)})
    told = []

    tracemalloc.start()
    run = observe(model, tmp_path, progress=lambda task, done, total: told.append(done / total))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert (run.agrees, run.orders[0].count) == (True, 1500 if kind == "functions" else 1)
    assert peak < len(text) / 3
    assert (told == sorted(told), told[-1]) == (True, 1)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "ASCEND_GLOBAL_LOG_LEVEL=1"),
        (line("hello") + fail("C"), r"C failed \(run.log:2\).*ASCEND_GLOBAL_LOG_LEVEL=1"),
        (gzip.compress(ran(ORDER).encode())[:-20], "cut short or damaged"),
        (b"PK\x03\x04", "Unpack it first"),
        (
            "\n".join(row[:90] for row in ran(ORDER).splitlines()),
            "run.log:1: .* cut at some column",
        ),
        ("".join(apply(f"P{i}") for i in range(2001)), "more than 2,000 passes"),
        ("".join(apply(f"P{i}", f"F{i}") for i in range(600)), "more than 500 different"),
    ],
    ids=["empty", "errors only", "gzip", "zip", "columns", "passes", "orders"],
)
def test_what_is_no_usable_log_is_refused(read, content, message):
    with pytest.raises(PassflowError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("path", "message"),
    [("gone", "does not exist"), ("src", "holds no log"), ("After_000_A_F.json", "single dump")],
)
def test_a_wrong_path_is_refused(model, tmp_path, path, message):
    write(tmp_path, {"src/a.cpp": "", "After_000_A_F.json": "{}"})

    with pytest.raises(PassflowError, match=message):
        observe(model, tmp_path / path)


def test_a_first_line_without_its_prefix_is_no_crash(read):
    run = read(ran("C D E")[30:])

    assert (run.agrees, run.failed_in, len(run.orders)) == (True, None, 1)


def test_each_thread_may_have_begun_in_the_lost_start(read):
    run = read(ran("C", "F_1", 1) + ran("D E", "F_2", 2) + ran("D E", "F_1", 1))

    assert (run.agrees, [order.unseen for order in run.orders]) == (True, [2, 3])


LONG = "TENSOR_Loop_Unroll1_PATH0_hiddenfunc0_5"
REFUSAL = (
    "Tensor[29] has nowhere to live, and so the operation that makes it cannot be put in order"
)
REFUSED = (
    plan(ORDER)
    + ran("A B", LONG)
    + apply("C", LONG)
    + line(REFUSAL, level="ERROR")
    + line("nor can the rest", level="ERROR")
    + fail("C")
)


def folded(text, width):
    rows = text.splitlines()
    return "".join(f"{r[at : at + width]}\n" for r in rows for at in range(0, len(r), width))


def filled(text, width):
    return "".join(textwrap.fill(row, width) + "\n" for row in text.splitlines())


def trimmed(text, width):
    return "".join(row.rstrip() + "\n" for row in folded(text, width).splitlines())


def verdict(run):
    """Everything but the numbers of the log's lines."""
    orders = [structs.replace(order, record=None) for order in run.orders]
    return orders, run.summary, run.times, [(f.name, f.function, f.errors) for f in run.failures]


@pytest.mark.parametrize("wrap", [folded, filled, trimmed])
def test_a_wrapped_log_reads_as_the_clean_one_at_every_width(read, wrap):
    clean = read(REFUSED)

    assert clean.failures[0].errors[0] == f"[toy.cpp:12] {REFUSAL}"
    for width in range(80, 150):
        assert verdict(read(wrap(REFUSED, width))) == verdict(clean), width


def test_a_place_in_a_wrapped_log_is_a_line_of_that_file(read):
    text = folded(REFUSED, 80)
    starts = [n for n, row in enumerate(text.splitlines(), 1) if "PYPTO(" in row]

    assert read(text).failures[0].record.line == starts[-4]


def test_other_output_between_the_lines_is_not_taken_for_their_rest(read):
    noisy = "".join(f"{row}\nprinted by the script\n" for row in REFUSED.splitlines())

    assert verdict(read(noisy)) == verdict(read(REFUSED))


@pytest.mark.parametrize(
    "change",
    [
        lambda row: f"{row}\n{row}",
        lambda row: f"{row}\n12:00:01 {row}",
        lambda row: f"{row}\r\r\n",
        lambda row: f"\x1b[1;31m{row}\x1b[0m",
        lambda row: row.replace("pass", "\x1b[01;31m\x1b[Kpass\x1b[m\x1b[K"),
        lambda row: row.replace(" ", "\u00a0"),
    ],
    ids=["doubled", "two handlers", "blank lines", "coloured", "grep --color", "pasted"],
)
def test_what_a_terminal_adds_changes_nothing(read, change):
    text = "".join(change(row) + "\n" for row in REFUSED.splitlines())

    assert verdict(read(text)) == verdict(read(REFUSED))


@pytest.mark.parametrize(
    ("name", "pack"),
    [("b.log.gz", gzip), ("pypto-log-9_1.log.gz", gzip), ("b.log.1.bz2", bz2), ("b.log.xz", lzma)],
)
def test_a_compressed_log_in_a_folder_is_read(model, tmp_path, name, pack):
    write(tmp_path, {"a.log": ran(ORDER), name: pack.compress(REFUSED.encode())})

    run = observe(model, tmp_path)

    assert (run.failed_in, sorted(run.logs)) == ("C", ["a.log", name])


def errors_of(text):
    return "".join(row for row in text.splitlines(True) if row.startswith("[ERROR]"))


def test_a_failed_runs_errors_beside_a_good_log_name_the_failure(model, tmp_path):
    run = observe(model, write(tmp_path, {"good.log": ran(ORDER), "bad.log": errors_of(REFUSED)}))

    (failure,) = run.failures
    assert (run.failed_in, str(failure.record)) == ("C", "bad.log:3")
    assert failure.errors[0] == f"[toy.cpp:12] {REFUSAL}"
    assert word(run.summary, "en").startswith("The compile failed in C.")


def test_an_excerpt_of_the_errors_is_no_second_failure(model, tmp_path):
    run = observe(model, write(tmp_path, {"a.log": REFUSED, "b.log": errors_of(REFUSED)}))

    assert [failure.function for failure in run.failures] == [LONG]


def test_errors_that_name_no_pass_leave_the_outcome_open(model, tmp_path):
    files = {"good.log": ran(ORDER), "bad.log": line("no room", level="ERROR")}

    run = observe(model, write(tmp_path, files))

    assert (run.complete, run.failed_in) == (False, None)
    assert "bad.log:1: [toy.cpp:12] no room" in word(run.notes[0], "en")


def test_a_log_without_times_that_ends_in_errors_broke_off(read):
    assert read(apply("A") + apply("B") + line("no room", level="ERROR")).failed_in == "B"


def test_an_error_after_the_last_pass_is_in_the_verdict(read):
    run = read(ran(ORDER) + line("no code was generated", level="ERROR"))

    assert (run.failed_in, "errors outside them" in word(run.summary, "en")) == (None, True)


def test_an_archive_beside_the_log_is_named_in_the_verdict(model, tmp_path):
    run = observe(model, write(tmp_path, {"a.log": ran(ORDER), "older.tar.gz": b""}))

    assert word(run.summary, "en").endswith("not checked: older.tar.gz.")
