"""The questions that PyPTO's engineers ask most. Each gets a page on the site."""

from typing import NamedTuple


class Scenario(NamedTuple):
    slug: str
    question: str
    """What selects the passes, in either language, so that both sites show the same ones."""
    en: str
    zh: str


COMMON = (
    Scenario("graph-partition", "切图合图", "Graph partition", "切图合图"),
    Scenario(
        "redundant-ops", "redundant op elimination", "Redundant op elimination", "冗余算子消除"
    ),
    Scenario("dynamic-parameters", "dynamic parameters", "Dynamic parameters", "动态参数"),
    Scenario("vf-fusion", "VF fusion", "VF fusion", "VF 融合"),
    Scenario("memory-reuse", "memory reuse", "Memory reuse", "内存复用"),
)
