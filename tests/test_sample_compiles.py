import shutil
import subprocess

import pytest

import passflow
from passflow.knowledge import layout
from tests.helpers import write

GOOGLETEST = """#pragma once
namespace testing { struct Test {}; }
#define TEST(suite, name) void suite##name()
#define TEST_F(suite, name) struct suite##name : suite { void Body(); }; void suite##name::Body()
#define EXPECT_EQ(a, b) static_cast<void>((a) == (b))
"""


@pytest.mark.skipif(shutil.which("g++") is None, reason="needs g++")
def test_the_sample_is_valid_cpp(tmp_path):
    write(tmp_path, {"gtest/gtest.h": GOOGLETEST})
    root = passflow.open_sample().root
    files = sorted(path for path in root.rglob("*") if path.suffix in layout.CPP_SUFFIXES)
    assert root / layout.PASS_MANAGER in files
    # One translation unit, so that the standard headers are parsed once.
    unit = "".join(f'#include "{path.relative_to(root).as_posix()}"\n' for path in files)
    includes = [f"-I{folder}" for folder in (".", tmp_path, layout.SOURCES, layout.PUBLIC_HEADERS)]

    done = subprocess.run(
        ["g++", "-std=c++17", "-fsyntax-only", *includes, "-x", "c++", "-"],
        input=unit,
        cwd=root,
        capture_output=True,
        text=True,
        check=False,
    )

    assert done.returncode == 0, done.stderr
