import pytest

from passflow.lookup.log_lines import matches, read_line
from passflow.model import Place
from passflow.model.diagnostics import LogStatement

TEXTS = {
    ("pool.cpp", 10): "Buffer[{}] of size {} does not fit in {}.",
    ("pool.cpp", 30): "Reserve failed.",
    ("sort.cpp", 5): "Reserve failed.",
    ("sort.cpp", 9): "Cycle found before sorting; check the inputs of the graph.",
    ("sort.cpp", 20): "",
    ("manager.cpp", 7): "Run pass <{}> failed.",
    ("long.cpp", 3): "VeryLongNameOfOnePass failed.",
}
STATEMENTS = [LogStatement(Place(f"src/{f}", n), n + 1, "error", t) for (f, n), t in TEXTS.items()]
STAMP = "[ERROR] PYPTO(12):2026-01-02 03:04:05.678 "


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("cycle found", ["sort.cpp:9 words"]),
        ("Buffer[%d] of size %zu does not fit", ["pool.cpp:10 words"]),
        ("Buffer[7] of size 512 does not fit in MEM_UB.", ["pool.cpp:10 values"]),
        ("size 512 does not fit in MEM_", ["pool.cpp:10 values"]),
        ("Reserve failed.", ["pool.cpp:30 words", "sort.cpp:5 words"]),
        (f"\x1b[31m{STAMP}[sort.cpp:6][PASS]:[Sort.Graph]:Reserve failed.", ["sort.cpp:5 words"]),
        (
            f"{STAMP}[sort.cpp:77][PASS]:ErrCode: F4FFFF! Enum: A::B Reserve failed.",
            ["sort.cpp:5 words"],
        ),
        ("Run pass <VeryLongNameOfOnePass> failed.", ["manager.cpp:7 values"]),
        ("A cycle found before sorting: check all inputs of this graph", ["sort.cpp:9 similar"]),
        (", func Sort, file sort.cpp, line 20", ["sort.cpp:20 place"]),
        (f"{STAMP}[pool.cpp:10][PASS]:Other words of another revision", []),
        ("the graph of my kernel failed", []),
    ],
)
def test_the_statement_behind_a_line(line, expected):
    found = matches(read_line(line), STATEMENTS)
    assert [f"{m.statement.source} {m.fit}".removeprefix("src/") for m in found] == expected
