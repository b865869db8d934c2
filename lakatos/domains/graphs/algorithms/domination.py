"""Dominating sets, by branch and bound."""

from __future__ import annotations

from lakatos.domains.graphs.algorithms.bits import GAVE_UP, UNDEFINED, Rows, count, exhausted, lowest, members
from lakatos.domains.graphs.algorithms.structure import everything, forest


def _smallest_cover(rows: Rows, itself: int, independent: bool) -> int:
    """The fewest vertices that serve all the others. `itself` is 1 if a vertex serves itself, and 0 if not."""
    best, steps = len(rows) + 1, 0
    pending = [(everything(rows), everything(rows), 0)]
    while pending:
        needy, allowed, taken = pending.pop()
        steps += 1
        if exhausted(steps, len(rows)):
            return GAVE_UP
        if not needy:
            best = min(best, taken)
        if taken + 1 >= best:
            continue
        widest = 0
        for v in members(allowed):
            served = (rows[v] | itself << v) & needy
            widest = max(widest, count(served))
            if not served:
                allowed ^= 1 << v
            elif not independent:
                # It is not needed if another vertex serves all that it does.
                rivals = allowed ^ 1 << v
                for u in members(served):
                    rivals &= rows[u] | itself << u
                    if not rivals:
                        break
                if rivals:
                    allowed ^= 1 << v
        if (best - 1 - taken) * widest < count(needy):
            continue
        choices, claimed, apart = allowed, 0, 0
        for v in members(needy):
            options = (rows[v] | itself << v) & allowed
            if count(options) < count(choices):
                choices = options
            if not options & claimed:
                claimed, apart = claimed | options, apart + 1
        if taken + apart >= best:
            continue
        # The branch that serves most is searched first, and the others go without its vertex.
        allowed &= ~choices
        while choices:
            chosen = lowest(choices)
            for v in members(choices):
                if count(rows[v] & needy) < count(rows[chosen] & needy):
                    chosen = v
            served = rows[chosen] | itself << chosen
            pending.append((needy & ~served, allowed & ~served if independent else allowed, taken + 1))
            choices, allowed = choices ^ 1 << chosen, allowed | 1 << chosen
    return best if best <= len(rows) else UNDEFINED


def domination_number(rows: Rows) -> int:
    return _smallest_cover(rows, 1, False)


def total_domination_number(rows: Rows) -> int:
    return _smallest_cover(rows, 0, False)


def independent_domination_number(rows: Rows) -> int:
    return _independent_in_forest(rows) if forest(rows) else _smallest_cover(rows, 1, True)


def _independent_in_forest(rows: Rows) -> int:
    """From the leaves up, the least cost below a vertex that is taken, served from below, or not yet served."""
    n, left, total = len(rows), everything(rows), 0
    taken, served, unserved = [1] * n, [n + 1] * n, [0] * n
    while left:
        for v in members(left):
            if count(rows[v] & left) > 1:
                continue
            left ^= 1 << v
            settled = min(taken[v], served[v])
            if not rows[v] & left:
                total += settled
                continue
            parent = lowest(rows[v] & left)
            taken[parent] += min(served[v], unserved[v])
            served[parent] = min(served[parent] + settled, unserved[parent] + taken[v])
            unserved[parent] += served[v]
    return total
