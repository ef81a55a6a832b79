"""Code that is broken, circular or explosive: the reading ends, and says what it lost."""

import pytest

from passflow import PassflowError, limits
from passflow.knowledge import layout
from passflow.wording import word
from tests.extract.flow.snippets import effects, work

PAINT = "a.Paint(1);"
PAINTED = {"write originate"}


def gaps(found):
    return [word(gap.what, "en") for gap in found.unresolved]


def steps(pattern, count):
    return "".join(pattern.format(i, i + 1) + "\n" for i in range(count))


@pytest.mark.parametrize("broken", ["if (g.parts) ] {} else {}", "if (g.parts) {} ] else {}"])
def test_a_stray_token_in_an_if(broken):
    found = work(PAINT + broken)
    assert effects(found, "colour_") == PAINTED
    assert gaps(found) == ["code that could not be parsed"]


@pytest.mark.parametrize(
    "macro",
    ["SAY(text, rest...) printf(text, ##rest)", "SAY(x) do { \\\n LOGI(x); \\\n } while (0)"],
)
def test_a_logging_macro_is_no_damage(macro):
    assert not gaps(work(PAINT, f"#define {macro}"))


def test_an_unclosed_bracket_is_unresolved():
    assert gaps(work("a.Put((Keys::hot, 1);")) == ["code that could not be parsed"]


def test_an_override_whose_body_is_missing_is_unresolved():
    helpers = "struct Base { virtual void Go() {} }; struct Own : Base { void Go() override; };"
    found = work("Base* step = new Own(); step->Go();", helpers)
    assert gaps(found) == ["call of Own::Go, whose body was not read"]


def test_a_helper_whose_body_is_missing_is_unresolved():
    assert gaps(work("Tidy();", "void Tidy();")) == ["call of Tidy, whose body was not read"]


def test_a_helper_lost_in_another_file_is_unresolved_for_its_callers_only():
    header = f"{layout.PASSES}/tidy.h"
    files = {header: "inline void Tidy(Node& node) { if (node.Colour("}
    assert [gap.source.file for gap in work("Tidy(a);", files=files).unresolved] == [header]
    assert not work(PAINT, files=files).unresolved


_SWITCHES = range(22)
_FLIPS = "".join(
    f"if (b{i}) {{}} F({', '.join('false' if j == i else f'b{j}' for j in _SWITCHES)});"
    for i in _SWITCHES
)
ENDLESS = {
    "calls": ("void B(); void A() { B(); } void B() { A(); }", "A();"),
    "bases": ("struct X : Y {}; struct Y : X {};", "X x; x.Go();"),
    "aliases": ("using U = V; using V = std::vector<U>;", "U u; u[0].Go();"),
    "doubling aliases": (
        steps("using T{0} = std::pair<T{1}, T{1}>;", 40) + "void F(T0 t) {} void F(T1 t) {}",
        "T0 t; F(t);",
    ),
    "doubling strings": (
        steps("const std::string S{0} = S{1} + S{1};", 40) + 'const std::string S40 = "ab";',
        "a.Has(S0);",
    ),
    "switches": (
        f"void F({', '.join(f'bool b{i}' for i in _SWITCHES)}) {{ {_FLIPS} }}",
        f"F({', '.join('true' for _ in _SWITCHES)});",
    ),
}


@pytest.mark.parametrize("kind", ENDLESS)
def test_what_could_go_on_for_ever_ends(kind):
    helpers, body = ENDLESS[kind]
    assert effects(work(body + PAINT, helpers), "colour_") == PAINTED


def test_nesting_up_to_the_limit_is_read():
    depth = limits.NESTING - 1
    assert effects(work("if (g.parts) {" * depth + PAINT + "}" * depth), "colour_") == PAINTED


def test_bases_past_the_limit_are_refused():
    with pytest.raises(PassflowError, match=r"work\.cpp:1: T0 has more than 400 base classes"):
        work(PAINT, steps("struct T{0} : T{1} {{}};", limits.NESTING + 2))


def test_of_several_writes_to_a_part_the_first_is_cited():
    found = work("Span s;\n" + "s.end = 1;\n" * 20 + "a.results[0]->span = s;")
    assert [a.source.line for a in found.accesses if a.state == "Span::end"] == [4]
