"""passflow: which passes of CANN PyPTO take part, in what order, and why that order matters.

>>> import passflow
>>> model = passflow.load_model(passflow.open_tree("path/to/pypto", rev="HEAD"))
>>> [slot.name for slot in passflow.effective_order(model, model.default_strategy, "DAV_3510")]
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from passflow.api import load_model
    from passflow.errors import PassflowError
    from passflow.graph.order import effective_order
    from passflow.model import Model
    from passflow.source.locate import open_sample, open_tree
    from passflow.source.tree import Tree

__version__ = "0.1.0"
__all__ = [
    "Model",
    "PassflowError",
    "Tree",
    "effective_order",
    "load_model",
    "open_sample",
    "open_tree",
]

# Imported on first use: every command imports this package, and a commit hook waits for it.
_HOMES = {
    "Model": "model",
    "PassflowError": "errors",
    "Tree": "source.tree",
    "effective_order": "graph.order",
    "load_model": "api",
    "open_sample": "source.locate",
    "open_tree": "source.locate",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'passflow' has no attribute {name!r}")
    return getattr(import_module(f"passflow.{_HOMES[name]}"), name)
