from passflow.cpp.includes import find_header, written_includes

FILES = {"src/a/near.h", "src/near.h", "api/far.h", "src/vector"}


def test_both_kinds_of_include_are_read():
    assert written_includes(b'#include "a/b.h"\n  #  include <c.h>\nint include;') == [
        "a/b.h",
        "c.h",
    ]


def test_a_header_is_sought_beside_the_file_and_then_under_each_root():
    def find(name):
        return find_header(name, "src/a/user.cpp", ("src", "api"), FILES.__contains__)

    assert [find(name) for name in ("near.h", "../near.h", "far.h", "none.h", "vector")] == [
        "src/a/near.h",
        "src/near.h",
        "api/far.h",
        None,
        None,
    ]
