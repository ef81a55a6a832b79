import gzip
import random
import tracemalloc

import pytest

from passflow.errors import PassflowError
from passflow.runs import log, observe, scan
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
    monkeypatch.setattr(scan, "CHUNK_BYTES", size)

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
    monkeypatch.setattr(scan, "CHUNK_BYTES", 1 << 15)
    monkeypatch.setattr(log, "_MOST_AT_ONCE", 16)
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
        (gzip.compress(ran(ORDER).encode()), "compressed"),
        ("".join(apply(f"P{i}") for i in range(2001)), "more than 2,000 passes"),
        ("".join(apply(f"P{i}", f"F{i}") for i in range(600)), "more than 500 different"),
    ],
    ids=["empty", "errors only", "gzip", "passes", "orders"],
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
