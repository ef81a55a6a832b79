import pytest

from passflow.cpp.preprocess import code_only, live_source, live_text, without_comments


def live(source):
    """Each live word with its condition. `|` separates the lines."""
    found = live_source(source.replace(" | ", "\n"))
    lines = found.text.split("\n")
    assert len(lines) == source.count(" | ") + 1
    return {word: found.condition(at) for at, word in enumerate(lines, 1) if word.isalpha()}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a | #if 0 | b | #endif | c", {"a": "", "c": ""}),
        ("#if (0) // off | a | #else | b | #endif", {"b": ""}),
        ("#if 1 | a | #elif X | b | #else | c | #endif", {"a": ""}),
        ("# if false | a | #elif X | b | #else | c | #endif", {"b": "X", "c": "!X"}),
        ("#if 0 | #ifdef X | a | #else | b | #endif | #endif | c", {"c": ""}),
        ("#if 0 && X | a | #endif | #if 0 || X | b | #endif", {"b": "0 || X"}),
        ("#ifdef X | #if Y || Z | a | #endif | #endif", {"a": "defined(X) && (Y || Z)"}),
        ("#if X /* why */ \\ | > 1 | a | #else | b | #endif", {"a": "X > 1", "b": "!(X > 1)"}),
        ("#ifndef G | #define G | a | #endif", {"a": ""}),
        ("#ifndef G | a | #endif", {"a": "!defined(G)"}),
        ("/* | #if 0 | */ | a | // #endif", {"a": ""}),
        ('R"x( | #if 0 | )x" | a', {"a": ""}),
        ("#if 0 | it's off | #endif | a", {"a": ""}),
        ('s = "/*"; | #if 0 | a | #endif | b', {"b": ""}),
    ],
)
def test_what_is_live_and_under_which_condition(source, expected):
    assert live(source) == expected


@pytest.mark.parametrize(
    ("source", "line"),
    [("a\n#if 0\nb", 2), ("a\n#endif", 2), ("#if X\nf() {\n#else\ng() {\n#endif\n}", 3)],
)
def test_a_conditional_that_cannot_be_taken_out_is_a_doubt(source, line):
    assert [at for at, _ in live_source(source).doubts] == [line]


def test_code_only_keeps_the_lines():
    assert code_only('a /* {\n */ "}" b // c').split("\n") == ["a  ", "   b  "]


@pytest.mark.parametrize(
    "opening",
    ["#if 0", "#if  0", "# if (0)", "#if !1", "#if/**/0", "#if X\n#elif false", "#if 1\n#else"],
)
def test_live_text_drops_a_dead_block_however_it_is_written(opening):
    assert live_text(f"{opening}\ndead\n#endif\nlive").split() == ["live"]


def test_what_looks_like_a_comment_in_a_raw_string_is_none():
    code = 'auto text = R"(\n/* generated\n)"; Run();'
    assert without_comments(f"{code}// why") == f"{code} "
