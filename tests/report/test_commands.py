"""What `lint`, `diff` and `impact` show of long results."""

from types import SimpleNamespace

from msgspec.structs import replace

from passflow.graph.diff_facts import PipelineChange
from passflow.impact.facts import Impact, RunningPass, Target
from passflow.model import Condition, Finding, OptionTest, Place, message
from passflow.render.diff.words import sentence
from passflow.render.phrases import Phrases
from passflow.report.diff import changes_by_heading
from passflow.report.findings import fold_notes
from passflow.report.impact import shown_impact

HERE = Place("a.cpp", 1)


def test_many_notes_are_folded_and_an_error_never_is():
    note, error = (Finding("rule", level, message("x"), (), HERE) for level in ("note", "error"))
    few, many = (SimpleNamespace(findings=(error, *[note] * n)) for n in (3, 4))

    assert fold_notes(few, everything=False) == ([error, note, note, note], [])
    assert fold_notes(many, everything=False) == ([error], [note] * 4)
    assert fold_notes(many, everything=True) == (list(many.findings), [])


def test_many_changes_under_one_heading_take_no_room_from_another():
    options = [PipelineChange("option-added", f"key{n}", HERE) for n in range(20)]
    diff = SimpleNamespace(changes=(*options, PipelineChange("moved", "A", HERE)))

    shown = changes_by_heading(diff, everything=False)

    assert (shown["options"].items, shown["options"].more) == (tuple(options[:12]), 8)
    assert [change.subject for change in shown["order"].items] == ["A"]
    assert changes_by_heading(diff, everything=True)["options"].more == 0


def test_all_shows_every_name_within_a_change():
    change = PipelineChange("strategy-added", "S", HERE, after=tuple("ABCDEFG"))

    cut, whole = (sentence(change, Phrases("en", plain=True, everything=e)) for e in (False, True))

    assert "A, B, C, D and 3 more" in cut
    assert "A, B, C, D, E, F, G" in whole


def impact_on(passes, base):
    targets = (
        Target(
            f"f{n}", f"f{n}", HERE, (RunningPass(p, True, (), (), Condition(), True, False, ()),)
        )
        for n, p in enumerate(passes)
    )
    return Impact(tuple(targets), (), (), (), "", (), None, None, base)


def test_changed_functions_that_run_alike_share_a_line():
    shown = shown_impact(impact_on("ABACDEFGH", base="abc"), everything=False).targets

    assert [target.target for target in shown.items[0]] == ["f0", "f2"]
    assert (len(shown.items), shown.more) == (6, 2)


def test_a_switch_that_is_not_needed_parts_no_line():
    impact = impact_on("AA", base="abc")
    first, second = impact.targets
    when = Condition(enabled_by=(OptionTest("pass.fast", ("true",)),))
    second = replace(second, passes=(replace(second.passes[0], when=when),))

    shown = shown_impact(replace(impact, targets=(first, second)), everything=False)

    assert shown.targets.items == ([first, second],)


def test_a_target_that_was_asked_for_is_never_left_out():
    shown = shown_impact(impact_on("ABACDEFGH", base=None), everything=False).targets

    assert (len(shown.items), shown.more) == (9, 0)
