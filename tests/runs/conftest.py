import pytest
from msgspec import structs

from passflow.model import Entry, Place, StageStop, Strategy
from passflow.runs.observation import observe
from tests.helpers import toy_model


@pytest.fixture
def model():
    """Unroll, A B C D Wide E, Last. Wide runs on NEW only, and stage 2 stops before C."""
    passes = {"Wide": {"arches": ("NEW",)}, "D": {"requires": ("B",)}, "Unroll": {}, "Last": {}}
    toy = toy_model("A B C D Wide E", passes, stage_stops=(StageStop(2, "C", Place("m.cpp", 1)),))
    around = {
        strategy: Strategy((Entry(name, name, Place("m.cpp", 2)),), Place("m.cpp", 2))
        for strategy, name in (("FunctionUnroll", "Unroll"), ("ExecuteGraph", "Last"))
    }
    return structs.replace(toy, strategies=toy.strategies | around)


@pytest.fixture
def read(model, tmp_path):
    """Read a log, given as text or bytes, against the model."""

    def call(log, arch=None):
        path = tmp_path / "run.log"
        path.write_bytes(log if isinstance(log, bytes) else log.encode())
        return observe(model, path, arch)

    return call
