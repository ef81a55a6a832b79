import random

import pytest

from passflow.runs.driver.search import Search

PASSES = tuple(f"P{i:02d}" for i in range(30))


def search(cures, needed=(), spoils=(), groups=(PASSES,), blamed=None):
    tried = []

    def attempt(disabled):
        tried.append(frozenset(disabled))
        if set(disabled) & set(needed):
            return "cannot-compile"
        cured = set(cures) <= set(disabled) and not set(disabled) & set(spoils)
        return "succeeds" if cured else "still-wrong"

    found = Search(attempt, lambda: blamed).culprits(groups, PASSES)
    assert len(tried) == len(set(tried))
    return set(found), len(tried)


@pytest.mark.parametrize("culprit", PASSES)
def test_one_pass_among_thirty_takes_at_most_seven_attempts(culprit):
    found, attempts = search([culprit])

    assert (found, attempts <= 7) == ({culprit}, True)


@pytest.mark.parametrize("seed", range(30))
def test_several_passes_are_found_among_some_that_are_needed(seed):
    chance = random.Random(seed)
    some = chance.sample(PASSES, 6)
    cures, needed = some[: chance.randint(1, 3)], some[3 : 3 + chance.randint(0, 3)]

    assert search(cures, needed, groups=(PASSES[::2], PASSES[1::2]))[0] == set(cures)


def test_a_cure_is_found_though_disabling_another_pass_spoils_the_result():
    assert search(["P07"], spoils=["P20"])[0] == {"P07"}


def test_a_pass_that_is_needed_is_no_cure():
    assert search(["P07"], needed=["P07"])[0] == set()


@pytest.mark.parametrize(("blamed", "most"), [("P11", 8), ("P07", 20), ("P03", 20)])
def test_blame_saves_attempts_if_it_is_right_and_loses_nothing_if_not(blamed, most):
    found, attempts = search(["P07"], needed=["P11"], blamed=blamed)

    assert (found, attempts <= most) == ({"P07"}, True)
