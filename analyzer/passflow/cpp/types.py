"""Types as written, to just what is needed to find a receiver's class."""

import re
from typing import NamedTuple

from passflow.cpp.symbols import Named, Symbol, Symbols, visible

# The kinds of type. Everything that is not understood is OTHER.
OTHER, NUMBER, STRING, CLASS, ENUM, SEQUENCE, MAP, TUPLE, CALLABLE, ANY = range(10)


class Type(NamedTuple):
    kind: int
    named: Named | None = None
    parts: tuple["Type", ...] = ()
    """A sequence's element, a map's key and value, a tuple's members."""
    pointer: bool = False
    """Pointers, smart pointers and iterators all stand for what they point to."""

    def pointed_to(self) -> "Type":
        return Type(self.kind, self.named, self.parts, True)


UNKNOWN = Type(OTHER)
FOREIGN = Type(OTHER, None, (UNKNOWN,))
"""A class that is named, but declared in a file that is not read."""
A_NUMBER = Type(NUMBER)
A_TRUTH = Type(NUMBER, None, (A_NUMBER,))
"""A `bool`, which differs from other numbers only in the overload that it selects."""
A_STRING = Type(STRING)

_TOKEN = re.compile(r"[\w:]+|[<>,*(]|\[\]")
_IGNORED = frozenset({"const", "typename", "struct", "class", "enum", "volatile", "constexpr"})
_NUMBER = re.compile(r"u?int\w*|s?size_t|bool|float|double|long|short|unsigned|signed|void")
_POINTERS = frozenset({"shared_ptr", "unique_ptr", "weak_ptr", "reference_wrapper"})
_KINDS = {
    **dict.fromkeys(("vector", "list", "deque", "array", "span", "initializer_list"), SEQUENCE),
    **dict.fromkeys(("set", "unordered_set", "multiset", "unordered_multiset"), SEQUENCE),
    **dict.fromkeys(("queue", "stack", "priority_queue", "forward_list"), SEQUENCE),
    **dict.fromkeys(("map", "unordered_map", "multimap", "unordered_multimap"), MAP),
    **dict.fromkeys(("pair", "tuple"), TUPLE),
    **dict.fromkeys(("string", "string_view", "char"), STRING),
    **dict.fromkeys(("any", "Any", "variant"), ANY),
    "function": CALLABLE,
}
_DEEPEST = 12
_LARGEST_ALIAS = 200  # aliases that double each other must end


def may_be_any_class(held: Type) -> bool:
    """Whether nothing is known of a type, so that a member with a unique name tells its class."""
    return held.kind == OTHER and not held.parts


def element(container: Type) -> Type:
    """What iterating over a standard container gives."""
    if container.kind == MAP:
        return Type(TUPLE, None, container.parts)
    return container.parts[0] if container.kind == SEQUENCE else UNKNOWN


def is_writable(written: str) -> bool:
    """Whether a variable or parameter declared so can change the object that it is bound to."""
    return written.endswith(("&", "*")) and not written.startswith("const ")


def _size(held: Type) -> int:
    return 1 + sum(map(_size, held.parts))


class Types:
    def __init__(self, symbols: Symbols) -> None:
        self._symbols = symbols
        self._known: dict[tuple[str, str, str], Type] = {}
        self._universal: dict[str, Type] = {}
        """The types that mean the same wherever they are written, which most do."""
        symbols.link_bases(
            {
                cls: [base for text in cls.facts.bases if (base := self.of(text, cls).named)]
                for cls in symbols.classes()
            }
        )

    def of(self, written: str, at: Symbol) -> Type:
        """The type that `written` means in the declaration or body of `at`."""
        found = self._universal.get(written) or self._known.get((written, at.scope, at.file))
        if found is None:
            key = (written, at.scope, at.file)
            self._known[key] = UNKNOWN  # an alias of itself ends here
            tokens = [t for t in reversed(_TOKEN.findall(written)) if t not in _IGNORED]
            found = self._known[key] = self._read(tokens[:], at, 0)
            if all(map(self._has_one_meaning, tokens)) and not isinstance(at, Named):
                self._universal[written] = found
        return found

    def _has_one_meaning(self, name: str) -> bool:
        namesakes = self._symbols.types.get(name.rpartition("::")[2], ())
        return not namesakes or (len(namesakes) == 1 and not namesakes[0].facts.file_local)

    def _read(self, tokens: list[str], at: Symbol, depth: int) -> Type:
        """Take one type off the end of the reversed `tokens`."""
        if not tokens or depth > _DEEPEST:
            return UNKNOWN
        name, arguments = tokens.pop(), []
        if tokens and tokens[-1] == "<":
            while tokens and tokens.pop() != ">":
                if tokens and tokens[-1] != ">":
                    arguments.append(self._read(tokens, at, depth + 1))
        found = self._name(name, tuple(arguments), at)
        while tokens and tokens[-1] not in (",", ">"):
            token = tokens.pop()
            if token == "*":
                found = found.pointed_to()
            elif token == "[]":
                found = Type(SEQUENCE, None, (found,))
            elif token == "(":
                found = Type(CALLABLE)
            elif token.endswith("iterator"):
                found = element(found).pointed_to()
            elif token.startswith("::"):
                found = UNKNOWN
        return found

    def _name(self, name: str, arguments: tuple[Type, ...], at: Symbol) -> Type:
        if _NUMBER.fullmatch(name.removeprefix("std::")):
            return A_TRUTH if name == "bool" else A_NUMBER
        if _KINDS.get(name.rpartition("::")[2]) == ANY:
            return Type(ANY)  # older trees define their own
        if not name.startswith("std::") and (named := self._find(name, at)):
            if named.facts.kind == "alias":
                target = self.of(named.facts.bases[0], named)
                return target if _size(target) <= _LARGEST_ALIAS else UNKNOWN
            return Type(CLASS if named.facts.kind == "class" else ENUM, named, arguments)
        short = name.rpartition("::")[2]
        padded = (*arguments, UNKNOWN, UNKNOWN)
        if short in _POINTERS:
            return padded[0].pointed_to()
        if short in ("optional", "atomic"):
            return padded[0]
        kind = _KINDS.get(short, OTHER)
        if kind == OTHER and name.startswith("std::"):
            kind = NUMBER  # a stream, a lock: nothing of the tree's is in it
        elif kind == OTHER:
            may_be_anything = name in ("auto", "decltype") or name in self._symbols.generics
            return UNKNOWN if may_be_anything else FOREIGN
        return Type(kind, None, {SEQUENCE: padded[:1], MAP: padded[:2]}.get(kind, arguments))

    def _find(self, name: str, at: Symbol) -> Named | None:
        if name.rpartition("::")[2] not in self._symbols.types:
            return None
        found = visible(self._symbols.types, name, at.scope, at.file)
        return next((named for named in found if named is not at), None)
