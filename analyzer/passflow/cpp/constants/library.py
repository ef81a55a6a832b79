"""The parts of the standard library that build lists.

Each function gives None for a use that it does not know, and the caller reports that.
"""

from collections.abc import Callable
from typing import NamedTuple

from msgspec import structs
from tree_sitter import Node

from passflow.cpp.constants import values, variables
from passflow.cpp.constants.expressions import looked_up, truth
from passflow.cpp.constants.machine import Machine, Slot
from passflow.cpp.constants.values import Cursor, Items, Number, String, Unknown, Value
from passflow.cpp.syntax import callee, one_line, parts

CHANGING = frozenset(
    {"push_back", "emplace_back", "push_front", "emplace_front", "pop_back", "pop_front"}
    | {"insert", "emplace", "try_emplace", "insert_or_assign", "assign", "erase", "clear"}
)
_ENDS = ("begin", "cbegin", "data", "end", "cend", "rbegin", "crbegin", "rend", "crend")


class Call(NamedTuple):
    m: Machine
    node: Node
    given: list[Value]
    call_back: Callable[..., Value] | None = None

    def number(self, number: int) -> Number:
        return Number(int(number), place=self.m.place(self.node))

    def group(self, items: list[Value]) -> Items:
        return Items(items, place=self.m.place(self.node))

    def cursor(self, over: Items, index: int, step: int = 1) -> Cursor:
        return Cursor(over, index, step, place=self.m.place(self.node))

    def one(self, given: list[Value]) -> Value:
        """The item that `emplace` makes of its arguments."""
        given = [values.as_item(value) for value in given]
        return given[0] if len(given) == 1 else self.group(given)


def put_in_order(container: Items) -> None:
    """Sort a `std::map` or `std::set` as iteration sees it."""
    keys = [values.key_of(item) for item in container.items]
    if not container.ordered_by_key:
        return
    if all(isinstance(key, String) for key in keys):
        container.items.sort(key=lambda item: str(values.identity(values.key_of(item))))
    elif all(values.number_of(key) is not None for key in keys):
        container.items.sort(key=lambda item: values.number_of(values.key_of(item)) or 0)


def method(call: Call, owner: Slot, name: str) -> Value | None:
    target = owner.value
    if isinstance(target, String):
        if name in ("empty", "size", "length"):
            return call.number(not target.text if name == "empty" else len(target.text))
        return target if name in ("c_str", "data") else None
    if not isinstance(target, Items):
        return None
    if name not in CHANGING:
        return _read(call, owner, target, name)
    call.m.spend(len(target.items) // 50, call.node)
    if target.keyed or (name.endswith(("emplace", "insert", "_assign")) and not _at_cursor(call)):
        return _change_keyed(call, owner, target, name)
    return _change_list(call, owner, target, name)


def _at_cursor(call: Call) -> bool:
    return bool(call.given) and isinstance(call.given[0], Cursor | Unknown)


def _read(call: Call, owner: Slot, target: Items, name: str) -> Value | None:
    items, given = target.items, call.given
    if name in ("reserve", "shrink_to_fit", "size"):
        return call.number(len(items))
    if name == "empty":
        certain = any(not item.when and not isinstance(item, Unknown) for item in items)
        return call.number(not items) if certain or not items else call.m.unknown(call.node)
    if name in _ENDS:
        if name.endswith("begin"):
            put_in_order(target)
        if name.lstrip("c").startswith("r"):
            return call.cursor(target, len(items) - 1 if name.endswith("begin") else -1, -1)
        return call.cursor(target, len(items) if name.endswith("end") else 0)
    if name in ("front", "back") and items:
        return items[0 if name == "front" else -1]
    if name == "at" and len(given) == 1:
        found = variables.item(call.m, owner, given[0], call.node, create=False)
        return looked_up(found.value, given[0])
    if name in ("find", "count", "contains") and len(given) == 1:
        index = _position(call, items, given[0], values.key_of)
        if isinstance(index, Unknown):
            return index
        if name != "find":
            return call.number(index < len(items))
        return call.cursor(target, index)
    return None


def _position(
    call: Call, items: list[Value], wanted: Value, key: Callable[[Value], Value] = lambda v: v
) -> int | Unknown:
    """Where `wanted` is first, or the length if it is certainly absent."""
    call.m.spend(len(items) // 50, call.node)
    sought = values.identity(wanted)
    for index, item in enumerate(items if sought is not None else ()):
        if values.identity(key(item)) == sought:
            return index
    unsure = (why for value in (wanted, *map(key, items)) for why in values.unknowns(value))
    return next(unsure, None) or len(items)


def _change_list(call: Call, owner: Slot, target: Items, name: str) -> Value | None:
    given, when, length = call.given, call.m.when, len(target.items)
    if name.endswith(("_back", "_front")):
        at_end = name.endswith("_back")
        if name.startswith("pop"):
            return _erase(call, owner, target, [length - 1 if at_end else 0])
        values.insert(target, length if at_end else 0, [call.one(given)], when)
        return target.items[-1 if at_end else 0]
    if name == "clear":
        return _erase(call, owner, target, list(range(length)))
    if name == "assign":
        if (new := _several(given)) is not None:
            variables.assign(call.m, owner, call.group(new))
        return None if new is None else target
    at = given[0] if given else None
    if not (isinstance(at, Cursor) and at.over.items is target.items and 0 <= at.index <= length):
        return None
    if name == "erase":
        last = given[1] if given[1:] else structs.replace(at, index=at.index + 1)
        if not isinstance(last, Cursor) or last.index > length:
            return None
        return _erase(call, owner, target, list(range(at.index, last.index))) and at
    if name == "emplace" or (len(given) == 2 and _is_one_item(call, target, given[1])):
        new = [call.one(given[1:])]
    elif (new := _several(given[1:])) is None:
        return None
    values.insert(target, at.index, new, when)
    return at


def _is_one_item(call: Call, target: Items, value: Value) -> bool:
    """Whether `insert(at, value)` adds one item: braces may also hold several."""
    written = parts(call.node.child_by_field_name("arguments"))[-1]
    if not isinstance(value, Items) or written.type != "initializer_list":
        return True
    holds_groups = any(isinstance(item, Items) for item in target.items)
    is_flat = not any(isinstance(item, Items) for item in value.items)
    is_mixed = len({type(item) for item in value.items} - {Unknown}) > 1
    return bool(value.items) and is_flat and (holds_groups or is_mixed)


def _several(given: list[Value]) -> list[Value] | None:
    if len(given) == 1 and isinstance(given[0], Items):
        return list(given[0].items)
    if why := next((value for value in given if isinstance(value, Unknown)), None):
        return [why]
    return variables.between(*given) if len(given) == 2 else None


def _erase(call: Call, owner: Slot, target: Items, indices: list[int]) -> Value | None:
    if not all(0 <= index < len(target.items) for index in indices):
        return None
    condition = call.m.beyond(owner.when)
    for index in reversed(indices):
        if condition:
            target.items[index] = values.under(target.items[index], values.opposite(condition))
        elif not isinstance(target.items[index], Unknown):
            del target.items[index]
    return target


def _change_keyed(call: Call, owner: Slot, target: Items, name: str) -> Value | None:
    given, keys = call.given, [values.key_of(item) for item in target.items]
    target.keyed = True
    if name == "clear":
        return _erase(call, owner, target, list(range(len(keys))))
    if name == "erase":
        index = _position(call, keys, call.one(given))
        found = [] if isinstance(index, Unknown) or index == len(keys) else [index]
        return _erase(call, owner, target, found) if values.identity(call.one(given)) else None
    new = variables.between(*given) if len(given) == 2 else None
    if new is None:
        only = call.one(given)
        is_list = isinstance(only, Items) and isinstance(values.key_of(only), Items)
        new = list(only.items) if is_list and isinstance(only, Items) else [only]
    is_new = False
    for item in new:
        key = values.key_of(item)
        old = next((p for p in target.items if variables.same(values.key_of(p), key)), None)
        is_new = old is None
        if old is not None and name == "insert_or_assign" and not call.m.when:
            target.items.remove(old)
        if is_new or name == "insert_or_assign":
            values.insert(target, len(target.items), [item], call.m.when)
    return call.group([call.m.unknown(call.node), call.number(is_new)])


def _as_method(call: Call) -> Value | None:
    if len(call.given) != 1:
        return None
    return method(call._replace(given=[]), Slot(call.given), callee(call.node))


def _appender(call: Call) -> Value | None:
    target = call.given[0] if len(call.given) == 1 else None
    return call.cursor(target, 0, step=0) if isinstance(target, Items) else None


def _step(call: Call) -> Value | None:
    start, *rest = call.given or [call.number(0)]
    count = values.number_of(rest[0]) if rest else 1
    if not isinstance(start, Cursor) or count is None:
        return None
    sign = -start.step if callee(call.node) == "prev" else start.step
    return structs.replace(start, index=start.index + sign * count)


def _find(call: Call) -> Value | None:
    first, *_, wanted = call.given * 2 or [call.number(0)] * 2
    items = variables.between(*call.given[:2]) if len(call.given) == 3 else None
    if items is None or not isinstance(first, Cursor) or call.call_back is None:
        return None
    index: int | Unknown = len(items)
    if callee(call.node) == "find":
        index = _position(call, items, wanted)
    else:
        for at, item in enumerate(items):
            if (verdict := truth(call.call_back(wanted, item))) is not False:
                index = at if verdict else call.m.unknown(call.node)
                break
    if isinstance(index, Unknown):
        return index
    return structs.replace(first, index=first.index + index * first.step)


def _for_each(call: Call) -> Value | None:
    items = variables.between(*call.given[:2]) if len(call.given) == 3 else None
    if items is None or call.call_back is None:
        return None
    for item in items:
        with call.m.assuming(item.when):
            call.call_back(call.given[2], item)
    return call.given[2]


def _copy(call: Call) -> Value | None:
    """`copy`, `copy_if` and `transform` into a `back_inserter`."""
    m, name, given = call.m, callee(call.node), call.given
    if len(given) != (3 if name == "copy" else 4) or call.call_back is None:
        return None
    items, output = variables.between(*given[:2]), given[2]
    if items is None or not isinstance(output, Cursor) or output.step:
        return None
    for item in items:
        new, when = item, values.joined(m.when, item.when)
        if name != "copy" and not isinstance(item, Unknown):
            result = call.call_back(given[3], item)
            if name == "transform":
                new = result
            elif truth(result) is None:
                when += (one_line(parts(call.node.child_by_field_name("arguments"))[-1]),)
            elif not truth(result):
                continue
        values.insert(output.over, len(output.over.items), [new], when)
    return output


def _remove(call: Call) -> Value | None:
    """`std::remove` and `remove_if` move what they drop to the end, for `erase` to cut off."""
    name, given = callee(call.node), call.given
    whole = given[0] if given and name.startswith("erase") else None
    if len(given) == 3 and isinstance(given[0], Cursor):
        selected = variables.between(*given[:2])
        whole = given[0].over if selected and len(selected) == len(given[0].over.items) else None
    if not isinstance(whole, Items) or call.call_back is None or call.m.when:
        return None
    kept: list[Value] = []
    dropped: list[Value] = []
    for item in whole.items:
        if name.endswith("_if"):
            verdict = truth(call.call_back(given[-1], item))
        else:
            verdict = variables.same(item, given[-1]) if values.identity(given[-1]) else None
        if verdict is None and not isinstance(item, Unknown):
            return None
        (dropped if verdict else kept).append(item)
    whole.items[:] = kept if name.startswith("erase") else kept + dropped
    return call.cursor(whole, len(kept))


def _call_once(call: Call) -> Value | None:
    return call.call_back(*call.given[1:]) if call.call_back and call.given[1:] else None


def _same_value(call: Call) -> Value | None:
    return call.given[0] if len(call.given) == 1 else None


FUNCTIONS: dict[str, Callable[[Call], Value | None]] = {
    **dict.fromkeys((*_ENDS, "size", "empty"), _as_method),
    **dict.fromkeys(("move", "forward", "as_const", "to_array", "make_move_iterator"), _same_value),
    **dict.fromkeys(("make_pair", "make_tuple"), lambda call: call.group(call.given)),
    **dict.fromkeys(("next", "prev"), _step),
    **dict.fromkeys(("copy", "copy_if", "transform"), _copy),
    **dict.fromkeys(("find", "find_if"), _find),
    "for_each": _for_each,
    "call_once": _call_once,
    **dict.fromkeys(("remove", "remove_if", "erase", "erase_if"), _remove),
    "back_inserter": _appender,
}
