"""A scratch tree with several times the passes and code of a checkout."""

import re
import shutil

import passflow
from passflow.knowledge import layout
from tests.helpers import write

_NAME = re.compile(r"\b[A-Z]\w*[a-z]\w*")
_MACHINERY = tuple(path.rpartition("/")[0] for path in (layout.PASS_MANAGER, layout.PASS_TYPE))


def enlarge(checkout, target, times):
    """Copy the passes' code `times` over under new names, and schedule every copy."""
    tree = passflow.open_tree(checkout)
    model = passflow.load_model(tree, declared=True)
    shutil.copytree(tree.root, target, symlinks=True, ignore=shutil.ignore_patterns(".git"))
    every = tree.files("framework", layout.CPP_SUFFIXES)
    own = [
        p for p in tree.files(layout.PASSES, layout.CPP_SUFFIXES) if not p.startswith(_MACHINERY)
    ]
    outside = (layout.INTERFACE, layout.PUBLIC_HEADERS, *_MACHINERY)
    shared = {n for p in every if p.startswith(outside) for n in _NAME.findall(tree.text(p))}
    shared -= model.passes.keys()
    suffixes = ["", *(f"Copy{n}" for n in range(1, times))]
    for suffix in suffixes[1:]:

        def rename(found, suffix=suffix):
            return found[0] if found[0] in shared else found[0] + suffix

        for path in own:
            folder, _, rest = path.removeprefix(f"{layout.PASSES}/").partition("/")
            copy = f"{layout.PASSES}/{folder}/{suffix.lower()}/{rest}"
            write(target, {copy: _NAME.sub(rename, tree.text(path))})
    write(target, _declarations(model, suffixes))
    return target


def _declarations(model, suffixes):
    def every(names):
        return [name + suffix for name in names for suffix in suffixes]

    def listed(names):
        return ", ".join(f"PassName::{name}" for name in names)

    passes = every(name for name, found in model.passes.items() if found.registered)
    cases = "".join(f'case PassName::{name}: return "{name}";\n' for name in passes)
    strategies = "".join(
        f'RegisterStrategy("{name}", {{\n'
        + "".join(f'{{"{p}", PassName::{p}}},\n' for p in every(e.name for e in strategy.entries))
        + "});\n"
        for name, strategy in model.strategies.items()
    )
    rules = "".join(
        f"preDependencies_[PassName::{name}{suffix}] = "
        f"{{{listed(other + suffix for other in found.requires)}}};\n"
        for name, found in model.passes.items()
        for suffix in suffixes
        if found.requires
    )
    texts = {
        layout.PASS_TYPE: f"enum class PassName {{ {', '.join(passes)} }};\n"
        f"inline const char* PassNameStr(PassName name) {{ switch (name) {{\n{cases}}} }}",
        layout.PASS_MANAGER: "PassManager::PassManager() {\n"
        + "".join(f"REG_PASS({name});\n" for name in passes)
        + f"{strategies}}}",
        layout.PASS_DEPENDENCY: f"PassDependency::PassDependency() {{\n{rules}}}",
    }
    return {path: f"namespace npu::tile_fwk {{\n{text}\n}}\n" for path, text in texts.items()}
