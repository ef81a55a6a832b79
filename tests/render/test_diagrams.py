import re

from passflow.graph.edges import DeclaredDependency
from passflow.model import Place
from passflow.render.diagrams import dependency_diagrams, flow_diagrams, rule_diagrams
from passflow.render.formatter import Formatter, Links
from passflow.report.facts import FlowNode, PassDependency

FMT, HERE = Formatter("en"), Place("rules.cpp", 1)


def edge(before, after, kind="prerequisite"):
    return DeclaredDependency(before, after, kind, after, HERE)


def arrows(source):
    names = dict(re.findall(r'(p\d+)\["(\w+)', source))
    found = re.findall(r"(p\d+)\S* (==>|-->|-\.->)(?:\|.*\|)? (p\d+)", source)
    return {f"{names[a]} {line} {names[b]}" for a, line, b in found}


def test_stages_are_columns_and_no_arrow_leaves_one():
    steps = [
        FlowNode("A", "tensor_graph", True),
        FlowNode("B", "tile_graph", False, gap=3),
        FlowNode("C", "tile_graph", True, gap=1, only=("NEW",)),
    ]
    (source,) = flow_diagrams(steps, FMT)
    assert re.findall(r'subgraph s\d\["(.*)"', source) == ["Tensor Graph", "Tile Graph"]
    assert 's0 -->|"3 other passes"| s1' in source
    assert 'p1 -->|"1 other pass"| p2["C<br>NEW only"]:::core' in source
    assert "p0 -->" not in source


def test_large_diagrams_are_split_and_lose_nothing():
    names = [f"P{n}" for n in range(700)]
    flows = flow_diagrams([FlowNode(name, "tile_graph", False) for name in names], FMT)
    assert re.findall(r'"(P\d+)"', "".join(flows)) == names
    rules = rule_diagrams([edge("Root", name) for name in names], (), FMT)
    assert sum(len(arrows(source)) for source in rules) == len(names)
    assert all(source.count("-->") < 100 and len(source) < 10_000 for source in flows + rules)


def test_declared_and_inferred_arrows_differ():
    edges = [edge("A", "B", "sequence"), edge("A", "B"), edge("B", "C"), edge("A", "C")]
    (declared,) = rule_diagrams(edges, ["A"], FMT)
    assert arrows(declared) == {"A ==> B", "B --> C"}
    (inferred,) = dependency_diagrams(
        [PassDependency("A", "B", "needs", ("Op::id",), HERE, HERE, True)], (), FMT
    )
    assert arrows(inferred) == {"A -.-> B"}
    assert '|"id"|' in inferred


def test_a_broken_rule_is_drawn_even_if_others_imply_it():
    edges = [edge("A", "B"), edge("B", "C"), edge("A", "C")]
    (source,) = rule_diagrams(edges, (), FMT, broken=edges[2:])
    assert 'p0["A"]:::other -->|"broken"| p1["C"]' in source
    assert "linkStyle 0 " in source


def test_passes_lead_to_their_pages():
    fmt = Formatter("en", links=Links(pass_=lambda name: f'{name}".html'))
    assert 'click p0 "A%22.html"' in flow_diagrams([FlowNode("A", None, True)], fmt)[0]
