"""Rules for the package as a whole. The layers are import-linter's, in pyproject.toml."""

import grimp
import networkx

RECURSIVE_BY_DESIGN = "passflow.extract.flow."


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
        if len(modules) > 1 and not all(name.startswith(RECURSIVE_BY_DESIGN) for name in modules)
    ]
    assert circles == []
