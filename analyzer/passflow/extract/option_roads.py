"""How an option's value gets from the configuration into the IR."""

import re
from collections.abc import Iterator

from passflow.extract.code_prose import without_comments
from passflow.knowledge import prose
from passflow.model import Place
from passflow.source.tree import Tree

_Key = tuple[str, str]
"""The section that a getter reads, in lower case, and the key in it."""


_CONSTANT = re.compile(r'\b([A-Z]\w*+)(?:\[\])?\s*[={(]\s*"([\w.]+)"')
_GETTER = re.compile(
    r"Get(?P<section>\w{1,30}?)(?:Config|Option)"
    r'\s*(?:<[^;(){}]{1,200}>)?\s*\(\s*(?P<key>[\w:]+|"[\w.]+")'
)
_ASSIGNED = re.compile(r"(?:(\w+)(?:\.|->))?(\w+)\s*=[^=;]*$")
_CALL = re.compile(r"\b([A-Z]\w*+)\s*\(")
_FIELD_WRITE = re.compile(r"\b(\w++)\s*=(?!=)")
_CLASS_OR_BRACE = re.compile(r"\b(?:class|struct)\s+(\w+)[^;{}()]{0,200}\{|[{}]")
_LOOK_BACK = 200
_LOOK_AHEAD = 2000


class Roads:
    """The assignments that carry options to the members and fields that passes read."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._constants = {
            name: key
            for file in prose.KEY_HEADERS
            for name, key in _CONSTANT.findall(self._code(file))
        }
        self._members: dict[_Key, tuple[str, Place]] = {}
        self._fields: dict[_Key, list[str]] = {}

        code = self._code(prose.OPTION_LOADER)
        for key, target, at in self._reads(code):
            if target and prose.OPTION_STRUCT.lower() in (target[1] or "").lower():
                place = Place(prose.OPTION_LOADER, code.count("\n", 0, at) + 1)
                self._members.setdefault(key, (target[2], place))

        headers = "\n".join(map(self._code, prose.STAMPED_HEADERS))
        for file in prose.OPTION_STAMPERS:
            code = self._code(file)
            for key, target, at in self._reads(code):
                local = target[2] if target and not target[1] else ""
                fields = _fields_set_by(_calls_given(code, at, local), headers)
                self._fields.setdefault(key, []).extend(fields)

    def member(self, path: tuple[str, ...]) -> tuple[str, Place | None]:
        """The member of the option struct that receives an option, and the assignment."""
        return self._members.get(_key(path), ("", None))

    def stamped_fields(self, path: tuple[str, ...]) -> list[str]:
        """The IR fields that the front end fills from an option, as `Class::field`."""
        return list(dict.fromkeys(self._fields.get(_key(path), ())))

    def _code(self, file: str) -> str:
        return without_comments(self._tree.text(file) or "")

    def _reads(self, code: str) -> Iterator[tuple[_Key, re.Match[str] | None, int]]:
        """Each read of an option, what it is assigned to, and where that starts."""
        for read in _GETTER.finditer(code):
            spelt = read["key"].rpartition(":")[2]
            key = spelt.strip('"') if spelt.startswith('"') else self._constants.get(spelt)
            if key:
                start = max(0, read.start() - _LOOK_BACK)
                start = max(start, *(code.rfind(c, start, read.start()) + 1 for c in ";{}"))
                target = _ASSIGNED.search(code, start, read.start())
                yield (read["section"].lower(), key), target, (target or read).start()


def _key(path: tuple[str, ...]) -> _Key:
    return ".".join(path[:-1]), path[-1]


def _calls_given(code: str, at: int, local: str) -> list[str]:
    """The functions called by the statements that use the value read at `at`."""
    if not local:
        start = max(code.rfind(c, 0, at) for c in ";{}") + 1
        return _CALL.findall(code, start, at)
    rest = code[at : at + _LOOK_AHEAD].partition("\n}")[0]
    statements = re.split(r"[;{}]", rest)[1:]
    uses = re.compile(rf"\b{re.escape(local)}\b")
    return [name for s in statements if uses.search(s) for name in _CALL.findall(s)]


def _fields_set_by(functions: list[str], headers: str) -> list[str]:
    """The fields that these inline functions assign; of a struct-valued one, its parts."""
    fields: dict[str, str] = {}
    for name in functions:
        body = re.search(rf"{name}\s*\([^;{{}}()]*\)[\s\w]*\{{([^{{}}]*)\}}", headers)
        for field in _FIELD_WRITE.findall(body[1]) if body else ():
            declared = re.search(rf" {field}\s*(?:\{{[^{{}};]*\}}|=[^;]*)?;", headers)
            while declared:
                before = headers[headers.rfind("\n", 0, declared.start()) : declared.start()]
                if (typed := re.fullmatch(r"\s*([\w:<>]+)", before)) and typed[1] != "return":
                    fields[f"{_class_at(headers, declared.start())}::{field}"] = typed[1]
                    break
                declared = declared.re.search(headers, declared.end())
    owners = {name.partition("::")[0] for name in fields}
    return [name for name, kind in fields.items() if kind not in owners and name[0] != ":"]


def _class_at(code: str, at: int) -> str:
    """The class whose body holds that offset directly; empty inside a function."""
    opened = [""]
    for found in _CLASS_OR_BRACE.finditer(code, 0, at):
        if found[0] != "}":
            opened.append(found[1] or "")
        elif len(opened) > 1:
            opened.pop()
    return opened[-1]
