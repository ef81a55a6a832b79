import random
from itertools import permutations

import pytest

import passflow
from passflow.graph.edits import Candidate, disable, drop, move
from passflow.graph.order import declared_order, with_disabled, with_order
from passflow.graph.what_if import Judge, Range
from passflow.wording import word
from tests.graph.flow_models import OFF, flow_model
from tests.renaming import rename_passes


def judge(model, order, arch=None):
    return Judge(model, arch).judge(Candidate("", with_order(model, "Main", order.split())))


@pytest.mark.parametrize(
    ("touches", "order", "verdict", "reason"),
    [
        ({"A": "+x", "B": "!x"}, "B A", "breaks", "B needs x from A, which would run after it"),
        ({"A": "+x", "B": "!x"}, "B", "breaks", "B needs x from A, which would not run"),
        ({"A": "+x", "B": "<x"}, "B A", "risky", "B reads x from A, which would run after it"),
        ({"A": "+x", "B": "<x", "C": "+x"}, "A C B", "risky", "B would now see what C does to x"),
        ({"A": "+x", "B": "<x", "C": "-x"}, "A C B", "breaks", "C would remove x before B"),
        ({"A": "+x", "B": "<x", "C": "-x"}, "C A B", "risky", "A and C both write x"),
        ({"A": "+x", "B": "?x"}, "B A", "risky", "B would no longer see what A does to x"),
        ({"A": "+x", "B": "+y"}, "A", "risky", "B would not run"),
    ],
)
def test_verdicts(touches, order, verdict, reason):
    result = judge(flow_model(touches), order)
    assert result.verdict == verdict
    assert reason in word(result.evidence[0].message, "en")
    assert result.evidence[0].places


def test_independent_passes_can_swap():
    result = judge(flow_model({"A": "+x", "B": "<x", "C": "<x +y"}), "A C B")
    assert (result.verdict, result.evidence, result.effective) == ("safe", (), ("A", "C", "B"))


def test_a_rule_with_no_state_behind_it_is_risky_and_listed():
    result = judge(flow_model({"A": "+x", "B": "+y"}, {"B": {"requires": ("A",)}}), "B A")
    assert result.verdict == "risky"
    assert [v.rule for v in result.violations] == ["missing-prerequisite"]


def test_the_trees_own_violation_is_listed_but_not_held_against_an_order():
    result = judge(flow_model({"A": "", "B": "", "C": ""}, {"A": {"requires": ("C",)}}), "B A C")
    assert (result.verdict, len(result.violations)) == ("safe", 1)


def test_crossing_into_a_later_stage_is_risky():
    model = flow_model({"A": "", "B": ""}, {"B": {"stage": "block_graph"}})
    assert judge(model, "B A").verdict == "risky"


def test_evidence_names_its_architectures():
    model = flow_model({"A": "+x", "B": "!x"}, {"B": {"arches": ("NEW",)}})
    assert judge(model, "B A").evidence[0].arches == ("NEW",)
    assert judge(model, "B A", "OLD").verdict == "safe"


def test_a_disabled_pass_does_not_run():
    model = flow_model({"A": "+x", "B": "!x"})
    result = Judge(model).judge(Candidate("", with_disabled(model, ["A"])))
    assert (result.verdict, result.effective, result.violations) == ("breaks", ("B",), ())


def test_the_range_of_a_pass():
    model = flow_model({"A": "+x", "B": "+z", "C": "", "D": "!x ?z +y", "E": "", "F": "!y"})
    freedom = Judge(model).freedom("D")
    assert (freedom.safe, freedom.unbroken) == (Range("B", "F", 3), Range("A", "F", 4))


def test_a_broken_sequence_can_be_broken_further():
    model = flow_model(dict.fromkeys("AXBCY", ""), {"A": {"sequence": ("A", "B", "C")}})
    [reason] = judge(model, "A X B Y C").evidence
    assert (reason.verdict, reason.passes) == ("risky", ("A", "C", "B"))
    assert judge(model, "Y A X B C").verdict == "safe"


def test_the_range_says_whether_the_pass_runs():
    model = flow_model({"A": "+x", "B": "!x"}, {"B": {"arches": ("NEW",)}})
    assert Judge(model).freedom("B").runs
    assert not Judge(model, "OLD").freedom("B").runs


@pytest.mark.parametrize("seed", range(3))
def test_renaming_every_pass_changes_no_verdict(sample_model, sample_copy, seed):
    names = rename_passes(sample_copy, seed)
    renamed = passflow.load_model(passflow.open_tree(sample_copy))
    order = declared_order(sample_model, sample_model.default_strategy)
    moves = random.Random(seed).sample(list(permutations(order, 2)), 40)

    def outline(model, called):
        edited = [move(model, called[name], called[anchor], True) for name, anchor in moves]
        edited += [change(model, called[name]) for name in order for change in (drop, disable)]
        known, real = Judge(model), {new: old for old, new in called.items()}
        results = [known.judge(Candidate("", each)) for each in edited]
        reasons = [
            sorted((e.verdict, [real[name] for name in e.passes], e.states) for e in r.evidence)
            for r in results
        ]
        ranges = [known.freedom(called[name]) for name in order]
        places = [(found.safe.places, found.unbroken.places) for found in ranges]
        return [result.verdict for result in results], reasons, places

    before = outline(sample_model, {name: name for name in names})
    assert {"breaks", "risky"} <= set(before[0])
    assert outline(renamed, names) == before


IDLE = {"Idle+z": {"when": OFF}}


@pytest.mark.parametrize(
    ("rules", "order", "verdict"),
    [
        ({"B": {"requires": ("Idle",)}}, "A B", "safe"),
        ({"B": {"requires": ("Idle",)}}, "A B Idle C", "safe"),
        ({"Idle": {"requires": ("A",)}}, "Idle A B C", "safe"),
        ({"B": {"requires": ("Idle", "A")}}, "B A Idle C", "risky"),
        ({"B": {"sequence": ("B", "C")}}, "A B Idle C", "safe"),
        ({"B": {"sequence": ("B", "C")}}, "B Idle A C", "risky"),
    ],
)
def test_a_rule_gives_way_only_to_a_pass_that_does_nothing(rules, order, verdict):
    model = flow_model({"A": "+x", "Idle": "+z", "B": "+y", "C": ""}, rules, how=IDLE)
    result = judge(model, order if "C" in order else f"{order} C")
    assert (result.verdict, len(result.violations)) == (verdict, 1)
    assert result.evidence[0].kind == "declared"
    assert ("lint fails" in word(result.evidence[0].message, "en")) == (verdict == "safe")


def test_a_rule_binds_on_the_architectures_where_its_pass_runs():
    model = flow_model(
        {"A": "+x", "B": "+y"}, {"A": {"arches": ("NEW",)}, "B": {"requires": ("A",)}}
    )
    verdicts = [judge(model, "B A", arch).verdict for arch in ("OLD", "NEW", None)]
    assert verdicts == ["safe", "risky", "risky"]


def test_the_safe_range_of_an_idle_pass_ends_at_a_rule():
    model = flow_model(
        {"A": "+x", "Idle": "+z", "B": "+y"}, {"B": {"requires": ("Idle",)}}, how=IDLE
    )
    assert Judge(model).freedom("Idle").safe == Range(None, "B", 2)
