from passflow.graph.anti_dependencies import anti_dependencies
from tests.graph.flow_models import flow_model

IDLE = {f"Idle{n}": "" for n in range(12)}


def test_a_reader_must_stay_before_the_pass_that_rewrites_its_state():
    [found] = anti_dependencies(flow_model({"A": "+x", "B": "<x", "C": "+x"} | IDLE))
    assert (found.first, found.second, found.states) == ("B", "C", ("x",))
    assert (found.read.file, found.write.file) == ("B.cpp", "C.cpp")
    assert found.particular
    assert not found.removes


def test_state_that_orders_many_pairs_comes_last():
    touches = {"A": "+x +y", "B": "<x", "C": "<x", "D": "<x", "E": "+x", "F": "<y", "G": "-y"}
    found = anti_dependencies(flow_model(touches | IDLE))
    assert [(h.first, h.particular, h.removes) for h in found] == [
        ("F", True, True),
        *((name, False, False) for name in "BCD"),
    ]


def test_passes_that_never_run_together_are_no_hazard():
    apart = {"B": {"arches": ("OLD",)}, "C": {"arches": ("NEW",)}}
    assert anti_dependencies(flow_model({"A": "+x", "B": "<x", "C": "+x"} | IDLE, apart)) == []
