"""From a callee's symbolic values to its caller's."""

from collections.abc import Callable

from passflow.cpp.effects.symbolic import (
    BOUND,
    OPCODE,
    All,
    Compare,
    Either,
    Expr,
    Found,
    Item,
    Joined,
    Listed,
    Lookup,
    New,
    Not,
    Option,
    Param,
    Read,
    Size,
    Within,
    compare,
    conjunction,
    either,
    item,
    joined_text,
    listed,
    lookup,
    negation,
    option,
    parts,
    read,
    size_of,
    within,
)


def substitute(
    value: Expr | None, argument: Callable[[int], Expr | None], line: int
) -> Expr | None:
    """A callee's expression as the caller on `line` sees it."""
    if value is None or not value.flags & BOUND:
        return value
    if type(value) is Param:
        return argument(value.index)
    if type(value) is Read:
        key = value.key and substitute(value.key, argument, line)
        if value.key is not None and key is None:
            return None
        holder = substitute(value.holder, argument, line)
        return read(value.state, holder, key, value.flags & OPCODE)
    if type(value) is New:
        return New(value.cls, line)
    if type(value) is Found:
        return Found(value.name, -line)

    if type(value) is Item:
        index = f"{value.index}#{line}" if value.index.count("#") == 2 else value.index
        return item(substitute(value.container, argument, line), index)
    if type(value) is Not:
        return negation(substitute(value.test, argument, line))
    if type(value) is Either:
        return either(
            [
                (substitute(t, argument, line), substitute(v, argument, line))
                for t, v in value.choices
            ]
        )
    bound = [substitute(part, argument, line) for part in parts(value)]
    match value:
        case Compare():
            return compare(value.operator, *bound)
        case All():
            return conjunction(bound + [None] * value.partial)
        case Within():
            return within(*bound)
        case Lookup():
            return lookup(*bound)
        case Listed():
            return listed(bound, value.exact)
        case Joined():
            return joined_text(*bound)
        case Size():
            return size_of(*bound)
        case Option():
            return bound[0] and option(bound[0], bound[1])
    return None
