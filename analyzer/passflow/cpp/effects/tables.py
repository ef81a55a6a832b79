"""A `switch` that returns a constant in each case is a table, and stays small as one."""

from collections.abc import Sequence

from passflow.cpp.effects import symbolic
from passflow.cpp.effects.symbolic import All, Const, Expr, Listed, Within
from passflow.cpp.effects.values import Value

Returned = tuple[Expr | None, Value]
"""A value, and the test under which it is returned."""

_MANY_CASES = 6


def tabulated(returned: Sequence[Returned]) -> Sequence[Returned]:
    if len(returned) < _MANY_CASES:
        return returned
    tables: dict[tuple[Expr | None, Expr], list[tuple[Expr | None, Value]]] = {}
    others: list[Returned] = []
    for test, value in returned:
        *outer, case = test.tests if type(test) is All else (test,)
        is_named = type(value.expr) is Const and value.expr.kind != "number"
        if is_named and type(case) is Within and type(case.container) is Listed and case.item:
            around = symbolic.conjunction([*outer, *[None] * (type(test) is All and test.partial)])
            rows = tables.setdefault((around, case.item), [])
            rows += [(key, value) for key in case.container.items]
        else:
            others.append((test, value))
    for (around, subject), rows in tables.items():
        table = symbolic.table(
            tuple(key for key, _ in rows), tuple(value.expr for _, value in rows)
        )
        others.append((around, Value(rows[0][1].type, (), (), symbolic.lookup(table, subject))))
    return others
