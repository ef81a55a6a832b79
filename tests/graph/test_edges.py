from passflow.graph import edges
from passflow.model import Place
from tests.helpers import toy_model

NEEDS, RUNS = Place("rules.cpp", 1), Place("rules.cpp", 2)
MODEL = toy_model(
    "A B C D E",
    {
        "B": {
            "requires": ("A",),
            "requires_source": NEEDS,
            "sequence": ("B", "C", "D"),
            "sequence_source": RUNS,
        },
        "C": {"requires": ("B",), "requires_source": NEEDS},
    },
)


def test_each_rule_gives_edges_with_its_place():
    assert edges.declared_dependencies(MODEL) == [
        edges.DeclaredDependency("A", "B", "prerequisite", "B", NEEDS),
        edges.DeclaredDependency("B", "C", "prerequisite", "C", NEEDS),
        edges.DeclaredDependency("B", "C", "sequence", "B", RUNS),
        edges.DeclaredDependency("C", "D", "sequence", "B", RUNS),
    ]
    assert len(edges.rule_graph(MODEL).edges["B", "C"]["edges"]) == 2


def test_predecessors_are_transitive():
    ahead = edges.declared_predecessors(MODEL)
    assert [sorted(ahead[name]) for name in "ABCD"] == [[], ["A"], ["A", "B"], ["A", "B", "C"]]


def test_a_path_is_a_chain_of_rules():
    graph = edges.rule_graph(MODEL)
    assert [edge.after for edge in edges.rule_path(graph, "A", "D")] == ["B", "C", "D"]
    assert edges.rule_path(graph, "D", "A") == edges.rule_path(graph, "A", "Nobody") == []


def test_a_pass_on_a_cycle_precedes_itself():
    model = toy_model("A B", {"A": {"requires": ("B",)}, "B": {"requires": ("A",)}})
    assert "A" in edges.declared_predecessors(model)["A"]
