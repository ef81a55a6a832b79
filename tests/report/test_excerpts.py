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


@pytest.mark.parametrize(
    ("name", "line", "code"),
    [
        ("Paint", 3, "void Brush::Paint(int a) { if (a) { Dry(); } }"),
        ("Brush::Paint", 3, "void Brush::Paint(int a) { if (a) { Dry(); } }"),
        ("LIMIT", 7, "const int LIMIT = 8;"),
        ("COATS", 8, "Set<int> COATS{1, 2};"),
        ("Dry", 0, ""),
        ("aint", 0, ""),
    ],
)
def test_a_definition_is_whole_and_no_call_or_declaration(name, line, code):
    text = """void Paint(int a);
    return Paint(1);
void Brush::Paint(int a)
{  // why }
    if (a) { Dry(); } /* so */
}
const int LIMIT = 8;
Set<int> COATS{1,
               2};"""
    found = Excerpts({"a.cpp": text}.get).definition(name, ["none.cpp", "a.cpp"])
    said = found and (found[0], " ".join(found[1].split()))
    assert said == ((Place("a.cpp", line), code) if line else None)


def test_a_comment_of_a_word_is_not_quoted():
    assert Excerpts({"a.cpp": "// do it\nRun();"}.get).comment(Place("a.cpp", 2)) == ""
