import pytest

from passflow.cpp.tokens import Tokens
from passflow.extract.diagnostics import read_diagnostics
from passflow.extract.diagnostics.log_statements import read_log_statements
from passflow.extract.opcode_groups import groups_in, read_opcode_groups
from passflow.source.cache import Cache
from passflow.source.folder import FolderTree
from tests.helpers import write

CODES = {"Err::BAD": "Err::BAD", "LOG_ERROR": "Err::ANY"}


def statements(code):
    return read_log_statements("a.cpp", Tokens(code), CODES)


def conditions_of(code):
    return [(test.code, test.holds) for test in statements(code)[-1].tests]


@pytest.mark.parametrize(
    ("code", "level", "text", "error"),
    [
        ('LOG_ERROR(Kind::Op, "Op[%d] is %5.1f%%.", a, b);', "error", "Op[{}] is {}%.", "Err::ANY"),
        ('LOG_ERROR(Err::BAD, "one; " /* x */\n "two\\n");', "error", "one; two", "Err::BAD"),
        ('HOST_LOGW("size %" PRIu64 " bytes", n);', "warning", "size {} bytes", ""),
        ('ASSERT(Err::BAD, a) << "a=" << f("x") << ", b";', "assertion", "a={}, b", "Err::BAD"),
        ('throw std::runtime_error("no " + name + " here");', "error", "no {} here", ""),
        ('why = "the tile is empty";', "text", "the tile is empty", ""),
        ("return Err::BAD;", "text", "", "Err::BAD"),
    ],
)
def test_what_a_statement_prints(code, level, text, error):
    (found,) = statements(f"void f() {{ {code} }}")
    assert (found.level, found.text, found.code) == (level, text, error)


def test_comments_dead_code_and_definitions_print_nothing():
    code = '// LOG_ERROR("a")\n#if 0\nLOG_ERROR("b");\n#endif\n#define X \\\n LOG_ERROR("c")\n'
    (found,) = statements(code + 'LOG_INFO(\n"d");')
    assert (found.text, found.source.line, found.last) == ("d", 7, 8)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('if (a(b, c)) { LOG_ERROR("x"); return 1; }', [("a(b, c)", True)]),
        ('if (a) LOG_WARN("x");', [("a", True)]),
        ('if (a) { b(); } else { LOG_ERROR("x"); return 1; }', [("a", False)]),
        ('if (a) { return 0; } LOG_ERROR("x");', [("a", False)]),
        ('if (a) { b(); } LOG_ERROR("x");', []),
        ('if (a) { for (b : c) { LOG_ERROR("x"); } }', []),
        (
            'if (ok) { continue; } if (a) { LOG_ERROR("x"); } return 1;',
            [("ok", False), ("a", True)],
        ),
        ('CHECK(code, a < b) << "x";', [("a < b", False)]),
        ('DEV_ASSERT_MSG(Other::CODE, a, "x");', [("a", False)]),
        ('ASSERT(false) << "x";', []),
    ],
)
def test_when_a_statement_prints(code, expected):
    assert conditions_of(f"void f() {{ {code} }}") == expected


def test_unbalanced_text_gives_nothing():
    assert statements("}} LOG_ERROR(((" * 50) == []


HEADER = """
enum class Area : uint32_t { DISK = 0x71000U };
enum class DiskErr : uint32_t {
    FULL = ToUnderlying(Area::DISK) + 0x01U,  // a comment, with a comma
    GONE,
    UNKNOWN = 0x71FFFU,
};
enum class NetErr { SLOW = 92001U, UNKNOWN = 0x72FFFU, ODD = Unknown(3), AFTER };
enum class Colour { RED, GREEN };
#define NO_ERROR_CODE 0xFFFFFU
#define FAIL_WITH(code, text) Print("FAIL_PLAINLY", code, text)
#define FAIL_PLAINLY(text) FAIL_WITH(DiskErr::UNKNOWN, text)
#define DISK_ERROR(text) FAIL_PLAINLY(text)
"""
PAGE = """# Disk

## F71001 FULL

**Description**

No room is left.

**Possible causes**

- Big files.

**Solution**

1. Delete one.

## Other advice

Not about it.

- **UNKNOWN (0x72FFFU)**: Anything on the wire.

1. GONE
## 描述：磁盘不见了
"""


def test_error_codes_and_their_entries(tmp_path):
    files = {"framework/include/error_code.h": HEADER, "docs/trouble_shooting/disk.md": PAGE}
    found = read_diagnostics(FolderTree(write(tmp_path, files)), Cache())
    codes = {code.name: code for code in found.codes}
    assert {name: (code.code, code.printed) for name, code in codes.items()} == {
        "NO_ERROR_CODE": ("FFFFFF", "FFFFFF"),
        "Area::DISK": ("F71000", "F71000"),
        "DiskErr::FULL": ("F71001", "F71001"),
        "DiskErr::GONE": ("F71002", "F71002"),
        "DiskErr::UNKNOWN": ("F71FFF", "F71FFF"),
        "NetErr::SLOW": ("F92001", "F16761"),
        "NetErr::UNKNOWN": ("F72FFF", "F72FFF"),
    }
    assert codes["DiskErr::UNKNOWN"].default_of == ("FAIL_PLAINLY", "DISK_ERROR")
    full = codes["DiskErr::FULL"].advice
    assert (full.source.line, full.description) == (3, "No room is left.")
    assert (full.causes, full.remedies) == (("Big files.",), ("Delete one.",))
    assert codes["NetErr::UNKNOWN"].advice.description == "Anything on the wire."
    assert codes["DiskErr::UNKNOWN"].advice is None
    assert codes["DiskErr::GONE"].advice.description == "磁盘不见了"


OPCODES = """
const std::set<Opcode> MOVES{Opcode::A, Opcode::B};
std::map<Opcode, int> cost = {{Opcode::A, 1},
                              {Opcode::C, 2}};
REGISTER_SHAPE(A, Opcode::A, f);
REGISTER_SHAPE(B, Opcode::B, f);
auto f(Op &op) -> bool {
    switch (op.code) {
        case Opcode::A: { Add(Opcode::D, {in}); break; }
        case ns::Opcode::C: break;
    }
    if (op.code == Opcode::A ||
        Opcode::B != op.code) { op.code = Opcode::D; }  // Opcode::E == x
}
"""


def test_opcodes_that_are_named_together():
    found = [
        (group.kind, group.name, {o[-1]: line for o, line in group.lines.items()})
        for group in groups_in("a.cpp", Tokens(OPCODES))
    ]
    assert found == [
        ("set", "MOVES", {"A": 2, "B": 2}),
        ("table", "cost", {"A": 3, "C": 4}),
        ("registry", "REGISTER_SHAPE", {"A": 5, "B": 6}),
        ("switch", "", {"A": 9, "C": 10}),
        ("condition", "", {"A": 12, "B": 13}),
    ]


def test_a_set_in_a_header_knows_its_uses(tmp_path):
    files = {
        "framework/src/a.h": "const Set MOVES = {Opcode::A};",
        "framework/src/b.cpp": "// MOVES\nbool f() { return MOVES.count(x); }",
    }
    (group,) = read_opcode_groups(FolderTree(write(tmp_path, files)), Cache())
    assert list(map(str, group.uses)) == ["framework/src/b.cpp:2"]
