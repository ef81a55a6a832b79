"""The passes that use an option, a file, a state or any other identifier."""

import re

from passflow.extract.preprocess import COMMENT, LITERAL, live_source
from passflow.knowledge import prose
from passflow.model import Access, Model, Place
from passflow.source.tree import Tree
from passflow.topics.corpus import Corpus
from passflow.topics.selection import Chosen, core

_NOT_CODE = re.compile(f"{COMMENT}|{LITERAL}", re.DOTALL)
_MOST_USERS = 8
_MOST_WRITERS = 5
_MOST_MENTIONS = 4
_VERBS = {
    ("opcode", "write"): ("Creates {} operations.", "创建 {} 操作。"),
    ("opcode", "read"): ("Looks for {} operations.", "识别并处理 {} 操作。"),
    ("other", "write"): ("Writes {}.", "写入 {}。"),
    ("other", "read"): ("Reads {}.", "读取 {}。"),
}


def fold(name: str) -> str:
    """A name without its case and separators."""
    return re.sub(r"[\W_]", "", name).lower()


def of_option(key: str, tree: Tree, corpus: Corpus) -> list[Chosen]:
    """Its readers, and the passes that the docs name beside it; those that are both come first."""
    short = key.rpartition(".")[2]
    documented = {
        name: Place(passage.file, passage.lines.numbers[0])
        for passage in corpus.prose.passages
        if passage.tie == "mention" and passage.options == (short,)
        for name in passage.passes
        if name in corpus.passes
    }
    readers = corpus.steered.get(key, {})
    chosen = []
    for name in sorted(readers, key=lambda name: name not in documented):
        access = readers[name]
        if access.kind == "config":
            en, zh = f"Reads the option {key}.", f"读取选项 {key}。"
        else:
            en = f"Reads {access.state}, which the front end fills from {key}."
            zh = f"读取 {access.state}，前端按选项 {key} 设置该字段。"
        chosen.append(core(name, en, zh, access.source))
    return chosen or [
        core(name, f"The docs name it beside {key}.", f"文档在介绍 {key} 时提到该 Pass。", place)
        for name, place in documented.items()
    ]


def of_file(file: str, corpus: Corpus) -> list[Chosen]:
    base, ownership = file.rpartition("/")[2], corpus.ownership
    owners, chosen = ownership.owners(file), []
    for name in owners if len(owners) <= 1 else ownership.users(file)[:_MOST_USERS]:
        found = corpus.model.passes[name]
        if ownership.is_home(file):
            chosen.append(
                core(name, f"{base} is its own file.", f"{base} 是它的源文件。", found.source)
            )
        else:
            chosen.append(
                core(name, f"Uses the code of {base}.", f"用到 {base} 中的代码。", Place(file, 1))
            )
    return chosen


def of_state(token: str, model: Model) -> tuple[list[str], list[Chosen]]:
    """The states that a name or an accessor stands for; their main writers, then their readers."""
    *scope, last = re.split(r"::|\.", token)
    wanted = {fold(last), *([fold(prose.OPCODE_PREFIX + last)] if last.isupper() else [])}
    states = [
        name
        for name, state in model.states.items()
        if state.kind != "config" and {fold(name.rpartition(":")[2]), fold(state.key)} & wanted
    ]
    states = [name for name in states if scope and f"{scope[-1]}::" in name] or states

    direct: list[tuple[str, Access]] = [
        (name, access)
        for name, found in model.passes.items()
        if found.registered
        for access in found.accesses
        if access.state in states and not access.incidental and access.effect != "copy"
    ]
    direct.sort(key=lambda pair: (pair[1].in_check, len(pair[1].chain) > 6, -pair[1].sites))
    writers = {n: a for n, a in reversed(direct) if a.mode == "write" and a.effect == "originate"}
    first = [(n, a) for n, a in direct if writers.get(n) is a][:_MOST_WRITERS]
    chosen: dict[str, Chosen] = {}
    for name, access in (*first, *(pair for pair in direct if pair[1].mode == "read")):
        en, zh = _VERBS["opcode" if access.kind == "opcode" else "other", access.mode]
        chosen.setdefault(
            name, core(name, en.format(access.state), zh.format(access.state), access.source)
        )
    return states, list(chosen.values())[:_MOST_USERS]


def of_identifier(name: str, tree: Tree, corpus: Corpus) -> list[Chosen]:
    """The few passes whose live code has an identifier or string. Many would say nothing."""
    needle, whole = name.encode(), re.compile(rf"\b{re.escape(name)}\b", re.ASCII)
    files: dict[str, list[tuple[int, str]]] = {}
    for code in corpus.prose.code:
        data = tree.read(code.file) or b""
        owners = corpus.ownership.owners(code.file)
        if needle in data and (count := len(whole.findall(data.decode(errors="replace")))):
            for owner in owners:
                files.setdefault(owner, []).append((-count, code.file))
    if len(files) > 2 * _MOST_MENTIONS:
        return []

    totals = {owner: -sum(count for count, _ in found) for owner, found in files.items()}
    chosen = []
    for owner in sorted(files, key=lambda owner: -totals[owner])[:_MOST_MENTIONS]:
        places = (_live_use(whole, tree, file) for _, file in sorted(files[owner]))
        if 4 * totals[owner] >= max(totals.values()) and (
            place := next(filter(None, places), None)
        ):
            chosen.append(core(owner, f"Its code uses {name}.", f"它的代码用到 {name}。", place))
    return chosen


def _live_use(pattern: re.Pattern[str], tree: Tree, file: str) -> Place | None:
    text = tree.text(file) or ""
    text = live_source(text).text if "#if 0" in text else text
    code = _NOT_CODE.sub(lambda m: "\n" * m[0].count("\n") if m[0][0] == "/" else m[0], text)
    found = pattern.search(code)
    return Place(file, code.count("\n", 0, found.start()) + 1) if found else None
