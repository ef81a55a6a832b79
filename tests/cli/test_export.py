import json

from passflow.knowledge import layout
from tests.extract.declared import trees
from tests.helpers import commit, edit, write


def test_the_document_has_the_fixed_keys(cli, tmp_path):
    root = write(tmp_path, trees.files(rules="needs_[$A] = {$B};"))
    status, out, err = cli("export", "--declared", "--repo", root, "--format", "json")
    document = json.loads(out)
    assert (status, err, document["schema"], document["revision"]) == (0, "", 1, None)
    entry = document["strategies"]["Main"]["entries"][0]
    assert (entry["pass"], entry["source"]["file"]) == ("Alpha", layout.PASS_MANAGER)
    expected = {"registered": True, "stage": "tile_graph", "arches": [], "requires": ["Beta"]}
    assert (expected | {"sequence": [], "accesses": []}).items() <= document["passes"][
        "Alpha"
    ].items()
    [violation] = document["violations"]
    assert (violation["rule"], violation["passes"]) == ("missing-prerequisite", ["Alpha", "Beta"])
    assert cli("export", "--declared", "--repo", root).out == out  # from the cache


def test_a_revision_is_read_from_git_and_written_to_a_file(cli, tmp_path):
    root, output = write(tmp_path / "tree", trees.files()), tmp_path / "model.json"
    first = commit(root)
    edit(root, layout.PASS_MANAGER, "PassName::ALPHA, ", "")
    result = cli(
        "export", "--declared", "--repo", root, "--rev", "HEAD", "--arch", "2", "-o", output
    )
    document = json.loads(output.read_text())
    assert (result.out, document["revision"], list(document["effective"])) == ("", first, ["DAV_2"])
    assert len(document["strategies"]["Main"]["entries"]) == 3


def test_what_is_unresolved_is_a_warning(cli, tmp_path):
    root = write(tmp_path, trees.files(body='RegisterStrategy("Main", Chosen());'))
    status, _, err = cli("export", "--declared", "--repo", root)
    assert (status, err) == (
        0,
        f"warning: {layout.PASS_MANAGER}:23: unresolved: the call `Chosen()`\n",
    )
