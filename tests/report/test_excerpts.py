import pytest

from passflow.model import Place
from passflow.report.excerpts import Excerpts

CODE = """/**
 * @brief Paints the nodes.
 * @param graph where
 */
void Paint(Graph& graph) {
    // Step 2: the roots come first
    node->Set(a,
              b);  // why
    // old->Set(c);
    if (x) y = 1;
    *out = 3;
    Finish();
}
"""
EXCERPTS = Excerpts({"a.cpp": CODE}.get)


@pytest.mark.parametrize(
    ("line", "comment"), [(5, "Paints the nodes."), (7, "the roots come first"), (10, ""), (12, "")]
)
def test_only_prose_directly_above_a_line_is_its_comment(line, comment):
    assert EXCERPTS.comment(Place("a.cpp", line)) == comment


@pytest.mark.parametrize(("line", "code"), [(7, "node->Set(a, b)"), (10, ""), (99, "")])
def test_only_a_whole_statement_is_quoted(line, code):
    assert EXCERPTS.statement(Place("a.cpp", line)) == code


def test_a_file_that_cannot_be_read_has_no_excerpts():
    assert EXCERPTS.comment(Place("b.cpp", 2)) == EXCERPTS.statement(Place("b.cpp", 2)) == ""


def test_a_name_is_found_where_it_is_defined_and_only_whole():
    excerpts = Excerpts({"a.cpp": "    Paint(g);\n", "b.cpp": CODE}.get)
    assert excerpts.find("Paint", ["a.cpp", "b.cpp"]) == Place("b.cpp", 5)
    assert excerpts.find("Pain", ["a.cpp", "b.cpp"]) is None


def test_a_comment_of_a_word_is_not_quoted():
    assert Excerpts({"a.cpp": "// do it\nRun();"}.get).comment(Place("a.cpp", 2)) == ""
