"""Which of a real compile's orders are shown."""

from collections.abc import Sequence

from passflow.report.ranked import Ranked
from passflow.runs import Order

_MOST_ORDERS = 10


def telling_orders(orders: Sequence[Order]) -> Ranked[Order]:
    """What differs or failed survives the cut."""
    ranked = sorted(orders, key=lambda order: not order.difference and order.ending == "complete")
    return Ranked.of(ranked, _MOST_ORDERS).sorted(orders.index)
