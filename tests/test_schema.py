"""docs/schema.json describes what `export` and `impact` print.

`python -m tests.test_schema` rewrites it.
"""

import json
import re
from pathlib import Path
from typing import Literal

import jsonschema
import msgspec

import passflow
from passflow.graph.order import Slot
from passflow.impact.facts import Impact
from passflow.model import Finding, Model
from passflow.render.document import IN_BOTH_LANGUAGES

DOCS = Path(__file__).parent.parent / "docs"


class Export(Model, frozen=True):
    """What `passflow export` prints."""

    schema: Literal[1] = 1
    sample: bool = False
    revision: str | None = None
    effective: dict[str, list[Slot]] = {}
    violations: tuple[Finding, ...] = ()


class ImpactDocument(Impact, frozen=True):
    """What `passflow impact --format json` prints."""

    schema: Literal[1] = 1
    sample: bool = False


def schema():
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    (root, _), shapes = msgspec.json.schema_components([Export, ImpactDocument])
    found = root | {"$defs": shapes}
    del found["$defs"]["Message"]
    for shape in found["$defs"].values():
        keys = shape.get("properties", {})
        keys |= {f"{key}_zh": keys[key] for key in IN_BOTH_LANGUAGES if key in keys}
    return _as_printed(json.loads(json.dumps(dialect | found)))


def _as_printed(part):
    """A message is printed as a string."""
    said = {"$ref": "#/$defs/Message"}
    if isinstance(part, list):
        return [_as_printed(item) for item in part]
    if not isinstance(part, dict):
        return part
    if part == said or part.get("anyOf") == [{"type": "string"}, said]:
        return {"type": "string"}
    return {key: _as_printed(item) for key, item in part.items()}


def test_the_published_schema_is_current():
    assert json.loads((DOCS / "schema.json").read_text("utf-8")) == schema()


def test_an_export_fits_the_schema_and_has_no_other_key(cli):
    document = json.loads(cli("export", "--sample").out)
    jsonschema.validate(document, schema())
    assert document.keys() == set(Export.__struct_fields__)


def test_an_impact_fits_the_schema_and_has_no_other_key(cli):
    asked = ("--sample", "GraphUtils::FindProducer", "generate_move_op.cpp:16", "--format", "json")
    document = json.loads(cli("impact", *asked).out)
    assert all(document[key] for key in ("targets", "changes", "tests", "notices"))
    jsonschema.validate(document, schema() | {"$ref": "#/$defs/ImpactDocument"})
    assert document.keys() == set(ImpactDocument.__struct_fields__)


def test_the_python_example_runs(capsys):
    (example,) = re.findall(r"```python\n(.*?)```", (DOCS / "json.md").read_text("utf-8"), re.S)
    exec(example)
    assert capsys.readouterr().out.startswith("Pass_00_AutoCast framework/src/passes/")


def test_every_public_name_exists_and_is_documented():
    manual = (DOCS / "json.md").read_text("utf-8")
    for name in passflow.__all__:
        assert getattr(passflow, name).__doc__
        assert f"`{name}" in manual


if __name__ == "__main__":
    (DOCS / "schema.json").write_text(json.dumps(schema(), indent=1) + "\n", "utf-8")
