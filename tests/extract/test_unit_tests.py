import pytest

from passflow.extract.unit_tests import index_unit_tests, read_test_file, read_unit_tests
from passflow.knowledge.unit_tests import FOLDER
from passflow.model.unit_test import Use
from passflow.source.cache import Cache
from passflow.source.folder import FolderTree
from tests.helpers import write


def suite(code):
    (only,) = read_test_file(code).suites
    return only


def test_a_call_has_its_class_where_the_case_shows_it():
    found = suite("""TEST(S, A)
{
    Sorter sorter;
    auto merger = std::make_shared<ns::Merger>();
    sorter.Run();
    merger->Run(Utils::Find(), Make().Start());
}
TEST(S, B) { Sorter other; other.Run(); }""")
    assert (found.name, found.line, found.cases) == ("S", 1, 2)
    assert found.calls == {
        "Sorter::Run": Use(2, 5),
        "Merger::Run": Use(1, 6),
        "Utils::Find": Use(1, 6),
        "Make": Use(1, 6),
        "Start": Use(1, 6),
    }
    assert found.types["Sorter"] == Use(2, 3)


def test_a_case_uses_its_fixture_and_the_helpers_that_it_calls():
    found = suite("""namespace a::b { namespace {
void build() { Builder b; build(); }
void Unused() { Stranger s; }
}
class S : public testing::Test {
    void SetUp() override { Reset(); }
    void Check() { build(); }
    void Idle() { Stranger s; }
    void TearDown() override;
    Sorter sorter_;
};
void S::TearDown() { Close(); }
TEST_F(S, A) { Check(); sorter_.Run(); }
TEST_F(S, B) {}
}""")
    assert found.calls == {"Sorter::Run": Use(1, 13), "Reset": Use(2, 6), "Close": Use(2, 12)}
    assert (found.types["Builder"], found.types["Sorter"]) == (Use(1, 2), Use(2, 10))
    assert "Stranger" not in found.types


def test_what_is_not_run_is_no_evidence():
    found = read_test_file("""#include "a/live.h"
// #include "a/dead.h"
/* TEST(Gone, A) { Dead d; } */
#if 0
TEST(Gone, B) { Dead d; }
#endif
TEST(S, DISABLED_C) { Dead d; }
TEST(S, Dead) { log("a Dead } pass", R"({{)", '{'); // Dead
  Live l; }""")
    assert found.includes == {"a/live.h": 1}
    assert [(s.name, s.cases, s.types) for s in found.suites] == [("S", 1, {"Live": Use(1, 9)})]


@pytest.mark.parametrize(
    ("body", "scheduled"),
    [
        ('m.RegisterStrategy("T", {{"Id", PassName::SORT}}); Off("Merge");', {"SORT"}),
        ('m.RegisterStrategy("T", {{"Sort", "Sort"}});', {"T", "Sort"}),
        ('Print(PassName::SORT, "Sort");', set()),
    ],
)
def test_scheduled_passes(body, scheduled):
    assert set(suite(f"TEST(S, A) {{ {body} }}").scheduled) == scheduled


@pytest.mark.parametrize(
    ("macro", "pattern"),
    [("TEST_F", "S.*"), ("TEST_P", "*/S.*"), ("TYPED_TEST", "S/*.*"), ("TYPED_TEST_P", "*/S/*.*")],
)
def test_the_pattern_fits_googletests_names(macro, pattern):
    assert suite(f"{macro}(S, A) {{}}").pattern == pattern


@pytest.mark.parametrize(
    "code", ["", "}}} TEST(", "TEST(S, A) { {", "class A {" * 3000 + "}" * 3000]
)
def test_broken_code_has_no_suite(code):
    assert read_test_file(code).suites == ()


def test_only_files_with_a_sought_word_are_read_and_an_edit_is_seen(tmp_path):
    def read(**texts):
        files = {f"{FOLDER}/{name}.cpp": text for name, text in texts.items()}
        tree = FolderTree(write(tmp_path / "tree", files))
        cache = Cache(tmp_path / "cache")
        found = read_unit_tests(tree, cache, index_unit_tests(tree, cache), {"Sorter", "merge"})
        return [facts.suites[0].name for facts in found.values()]

    other = "TEST(C, A) { Other o; }"
    assert read(a="TEST(A, A) { Sorter s; }", b='#include "x/merge.h"\nTEST(B, A) {}', c=other) == [
        "A",
        "B",
    ]
    assert read(a=other, c="TEST(D, A) { Sorter s; }") == ["B", "D"]
