import pytest

from passflow.graph.check import violations
from passflow.model import Place
from passflow.wording import word
from tests.helpers import toy_model

RULES = {
    "C": {"requires": ("A", "B"), "requires_source": Place("rules.cpp", 1)},
    "P": {"sequence": ("P", "Q", "R"), "sequence_source": Place("rules.cpp", 2)},
}


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        ("B X A C P Q R", []),
        ("A Q R", []),
        ("A C B", [("missing-prerequisite", "C B")]),
        ("C", [("missing-prerequisite", "C A B")]),
        ("P X Q R", [("broken-sequence", "P Q X")]),
        ("P Q", [("broken-sequence", "P R")]),
        ("A B A", []),
        # The second of two equal neighbours is a repeat and nothing else.
        ("C C", [("missing-prerequisite", "C A B"), ("repeated-pass", "C")]),
        ("P P Q R", [("broken-sequence", "P Q"), ("repeated-pass", "P")]),
    ],
)
def test_the_check_has_upstreams_semantics(order, expected):
    found = violations(toy_model(order, RULES))
    assert [(finding.rule, " ".join(finding.passes)) for finding in found] == expected


def test_filters_do_not_matter_to_the_check():
    passes = RULES | {"A": {"registered": False}, "B": {"arches": ("NONE",)}}
    assert violations(toy_model("A B C", passes)) == []


def test_a_finding_names_the_entry_and_the_rule():
    [finding] = violations(toy_model("X P Q X", RULES))
    assert finding.source == Place("manager.cpp", 11)
    assert [(related.file, related.line) for related in finding.related] == [("rules.cpp", 2)]
    assert word(finding.message, "en") == "the sequence rule of P wants R after Q, but Main has X"
