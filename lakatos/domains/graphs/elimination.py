"""Exact optima on large graphs of small treewidth, where branch and bound has too many equally good choices.

Each vertex is chosen or not, and is served or not by its edges. A table gives the least cost of what has been
eliminated, for each state of the vertices that border on it. Eliminating a vertex joins the tables that mention it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from lakatos.arithmetic.limits import Undefined, check_time
from lakatos.domains.graphs.algorithms.bits import Rows, members

MAX_WIDTH = 10
_Costs = dict[tuple[int, int], int]
"""By the set of chosen vertices and the set of served ones."""


class Rules(NamedTuple):
    edge: Sequence[tuple[int, int, int]]
    """The ways to settle an edge: which ends are chosen, which it serves, and the cost. The ends are bits 0 and 1."""
    is_content: Callable[[int, int], int]
    """Whether a vertex may end so: chosen or not, and served or not."""
    price: int
    """Of choosing a vertex. Where it is negative, the optimum is a maximum."""


_APART, _SERVING = [(0, 0, 0), (1, 0, 0), (2, 0, 0)], [(0, 0, 0), (1, 3, 0), (2, 3, 0)]
INDEPENDENCE = Rules(_APART, lambda chosen, served: True, -1)
VERTEX_COVER = Rules([(1, 0, 0), (2, 0, 0), (3, 0, 0)], lambda chosen, served: True, 1)
DOMINATION = Rules([*_SERVING, (3, 3, 0)], lambda chosen, served: chosen or served, 1)
INDEPENDENT_DOMINATION = Rules(_SERVING, lambda chosen, served: chosen or served, 1)
TOTAL_DOMINATION = Rules([(0, 0, 0), (1, 2, 0), (2, 1, 0), (3, 3, 0)], lambda chosen, served: served, 1)
# The chosen vertices are the ends of a maximal matching: they cover every edge, and each is on a paid one.
MAXIMAL_MATCHING = Rules([(1, 0, 0), (2, 0, 0), (3, 0, 0), (3, 3, 1)], lambda chosen, served: served or not chosen, 0)


def narrow_order(rows: Rows) -> list[int] | None:
    """An order of elimination in which no table borders on more than `MAX_WIDTH` vertices, if greed finds one."""
    left, order = dict(enumerate(rows)), []

    def new_edges(v: int) -> tuple[int, int]:
        degree = left[v].bit_count()
        if degree > MAX_WIDTH:
            return degree**2, degree
        return sum((left[v] & ~left[u]).bit_count() - 1 for u in members(left[v])), degree

    while left:
        check_time()
        order.append(v := min(left, key=new_edges))
        if (around := left.pop(v)).bit_count() > MAX_WIDTH:
            return None
        for u in members(around):
            left[u] = (left[u] | around) & ~(1 << u | 1 << v)
    return order


def _joined(first: _Costs, second: _Costs, shared: int) -> _Costs:
    agreeing, joined = defaultdict(list), _Costs()
    for (chosen, served), cost in second.items():
        agreeing[chosen & shared].append((chosen, served, cost))
    for (chosen, served), cost in first.items():
        check_time()
        for more_chosen, more_served, more in agreeing[chosen & shared]:
            state = chosen | more_chosen, served | more_served
            if state not in joined or cost + more < joined[state]:
                joined[state] = cost + more
    return joined


def optimum(rules: Rules, rows: Rows, order: Sequence[int]) -> int:
    tables: list[tuple[int, _Costs]] = []
    gone = 0
    for v in order:
        own = 1 << v
        touching = [table for table in tables if table[0] & own]
        tables = [table for table in tables if not table[0] & own]
        for u in members(rows[v] & ~gone):
            ends = (0, own, 1 << u, own | 1 << u)
            touching.append((ends[3], {(ends[chosen], ends[served]): cost for chosen, served, cost in rules.edge}))
        border, costs = own, {(0, 0): 0, (own, 0): rules.price}
        for vertices, other in touching:
            border, costs = border | vertices, _joined(costs, other, border & vertices)
        kept = _Costs()
        for (chosen, served), cost in costs.items():
            if rules.is_content(chosen & own, served & own):
                state = chosen & ~own, served & ~own
                kept[state] = min(cost, kept.get(state, cost))
        if not kept:
            raise Undefined
        tables.append((border & ~own, kept))
        gone |= own
    return abs(sum(costs[0, 0] for _, costs in tables))
