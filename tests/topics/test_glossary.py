import re

import pytest

from passflow import spelling
from passflow.knowledge import prose
from passflow.model.words import words
from passflow.topics.glossary import Glossary, stem


@pytest.mark.parametrize(
    "family",
    [
        "merge merges merged merging",
        "eliminate eliminated elimination",
        "split splits splitting",
        "move moves moved moving",
        "schedule scheduler scheduling",
        "partition partitions partitioning partitioner",
        "copy copies copied copying",
        "cast casts casting",
        "op ops",
    ],
)
def test_inflections_share_a_stem(family):
    assert len(set(map(stem, family.split()))) == 1


def test_hardware_names_stay_whole():
    assert words("OoOScheduleL0CToL1 BF16_cast切图") == [
        *("ooo", "schedule", "l0c", "to", "l1", "bf16", "cast", "切图")
    ]


def test_the_glossary_names_no_pass():
    names = {name.lower() for name in prose.table("purposes")} - {"splitk"}  # a technique too
    assert names.isdisjoint(Glossary().spellings)


def test_shorthand_stands_for_known_terms():
    glossary = Glossary()
    for meaning in prose.table("glossary")["means"].values():
        for word in meaning.replace(",", "").split():
            assert glossary.longest([word])[1].forms, word


def test_every_summary_has_both_languages():
    for name, said in prose.table("purposes").items():
        assert said["en"].isascii() and re.search("[一-鿿]", said["zh"]), name


def test_a_typo_keeps_its_first_letter_or_its_sound():
    assert spelling.english("partiton", ["partition"]) == "partition"
    assert spelling.english("rather", ["gather"]) is None
    assert spelling.chinese("动太图", ["动态"]) == "动态"
    assert spelling.chinese("动物园", ["动态"]) is None
