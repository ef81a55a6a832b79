"""Sharing work between processes loses none of it."""

import os

import pytest

from passflow.source import workers


@pytest.fixture(autouse=True)
def spare_cores(monkeypatch):
    monkeypatch.setattr(workers, "spare_cores", lambda: 2 if hasattr(os, "fork") else 0)


@pytest.mark.parametrize(("count", "helpers"), [(0, 2), (3, 0), (3, 2), (700, 2)])
def test_every_result_stands_in_its_place(count, helpers):
    told = []
    squares = workers.on_all_cores(lambda at: at * at, count, int, helpers, told.append)
    assert squares == [at * at for at in range(count)]
    assert all(0 <= done < count for done in told)


def test_what_a_failed_worker_had_taken_is_done_again():
    def work(at):
        if workers.in_worker():
            os._exit(1)
        return sum(range(2000)) and at

    assert workers.on_all_cores(work, 300, int, 2, lambda done: None) == list(range(300))
