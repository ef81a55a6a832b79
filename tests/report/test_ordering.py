from msgspec import structs

import passflow
from passflow.graph.anti_dependencies import AntiDependency
from passflow.model import Place
from passflow.render.phrases import Phrases
from passflow.render.sections import reason
from passflow.report import dataflow, ordering
from passflow.report.facts import PassDependency
from passflow.report.view import PipelineView
from passflow.workspace import Workspace

AT = Place("a.cpp", 1)
STATE = "Operation::subgraphID_"


def sample():
    return PipelineView(Workspace(passflow.open_sample()).model())


def test_a_later_strategy_is_not_passed_off_as_a_rule():
    view = sample()
    view.positions["InsertSync"] = tuple(
        structs.replace(each, strategy="Later") for each in view.positions["InsertSync"]
    )
    links = [
        PassDependency("GraphPartition", name, "needs", (STATE,), AT, AT, False)
        for name in ("AddAlloc", "InsertSync")
    ]
    (found,) = ordering.reasons(view, links, ["GraphPartition"]).items
    text = reason(found, Phrases("en", plain=True))
    assert "no rule guards this for AddAlloc. A later strategy runs InsertSync," in text


def test_an_order_that_the_rules_forbid_is_not_one_to_keep():
    view = sample()
    view.hazards = [
        AntiDependency("NBufferMerge", second, False, (STATE,), AT, AT, True)
        for second in ("GraphPartition", "RemoveRedundantOp")
    ]
    kept = ordering.hazards(view, ["NBufferMerge"]).items
    assert [each.second for each in kept] == ["RemoveRedundantOp"]


def test_a_producer_names_its_architectures_if_the_consumer_has_more():
    view = sample()
    flow = dataflow.telling(view, ["GraphPartition"])[0]
    assert dataflow.producer(view, flow).only == ()
    view.runs_on(flow.producer).intersection_update(view.arches[:1])
    assert dataflow.producer(view, flow).only == view.arches[:1]
