"""Rules for the package as a whole. The layers are import-linter's, in pyproject.toml."""

import ast
import re
from pathlib import Path

import grimp
import networkx

import passflow

PACKAGE = Path(passflow.__file__).parent
CHINESE_SENTENCE = re.compile(r"[一-鿿]{4}|[一-鿿][，。：；]|[一-鿿]{2} ?[{\w]+ [一-鿿]")


def test_no_import_circle_not_even_a_lazy_one():
    imports = grimp.build_graph("passflow", cache_dir=None)
    graph = networkx.DiGraph(
        (module, imported)
        for module in imports.modules
        for imported in imports.find_modules_directly_imported_by(module)
    )
    circles = [
        sorted(modules)
        for modules in networkx.strongly_connected_components(graph)
        if len(modules) > 1
    ]
    assert circles == []


def nodes():
    for path in sorted(PACKAGE.rglob("*.py")):
        file = path.relative_to(PACKAGE).as_posix()
        yield from ((file, node) for node in ast.walk(ast.parse(path.read_bytes())))


def test_chinese_sentences_stand_in_the_catalogues():
    """Words that are searched for in a tree belong in knowledge/."""
    found = [
        f"{file}:{node.lineno}"
        for file, node in nodes()
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        if CHINESE_SENTENCE.search(node.value)
        and not file.startswith("knowledge/")
        and not node.value.startswith("passflow ")  # an example in a command's help
    ]
    assert found == []


def type_names(tree):
    """The public classes and aliases of a module, but for those of command-line options."""
    for node in tree.body:
        if isinstance(node, ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Assign) and not ast.unparse(node.value).startswith("Annotated"):
            yield from (target.id for target in node.targets if isinstance(target, ast.Name))


def test_a_type_name_means_one_thing():
    """cpp/ is apart: its names are those of C++, and each of its two evaluators has a `Frame`."""
    homes = {}
    for file, node in nodes():
        if isinstance(node, ast.Module) and not file.startswith("cpp/"):
            for name in type_names(node):
                if name[0].isupper() and not name.isupper():
                    homes.setdefault(name, []).append(file)
    assert {name: files for name, files in homes.items() if files[1:]} == {}
