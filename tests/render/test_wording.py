from string import Formatter

import pytest

from passflow.render.wording import wording


def placeholders(book):
    return {
        key: {name for _, name, _, _ in Formatter().parse(phrase) if name}
        for key, phrase in book.items()
        if not key.endswith("_one")
    }


@pytest.mark.parametrize("book", ["report", "explain"])
def test_both_languages_have_the_same_phrases(book):
    assert placeholders(wording("en", book)) == placeholders(wording("zh", book))


def test_explain_replaces_no_phrase_of_the_report():
    assert not wording("en", "explain").keys() & wording("en").keys()
