"""Independent sets, cliques and colourings, by branch and bound."""

from __future__ import annotations

from lakatos.domains.graphs.algorithms.bits import GAVE_UP, Rows, count, exhausted, lowest, members
from lakatos.domains.graphs.algorithms.structure import core, everything


def _clique_cover(rows: Rows, left: int) -> int:
    """The number of cliques in a greedy cover. An independent set has at most one vertex in each."""
    cliques = 0
    while left:
        cliques, fitting = cliques + 1, left
        while fitting:
            v = lowest(fitting)
            left, fitting = left ^ 1 << v, fitting & rows[v]
    return cliques


def independence_number(rows: Rows) -> int:
    best, steps = 0, 0
    pending = [(everything(rows), 0)]
    while pending:
        left, taken = pending.pop()
        steps += 1
        if exhausted(steps, len(rows)):
            return GAVE_UP
        before, pivot = 0, 0
        while left != before:
            before, most = left, 1
            for v in members(before):
                degree = count(rows[v] & left)
                if degree > most:
                    pivot, most = v, degree
                elif degree <= 1 and left >> v & 1:  # Some largest set holds it.
                    left, taken = left & ~(rows[v] | 1 << v), taken + 1
        if not left:
            best = max(best, taken)
        elif taken + _clique_cover(rows, left) > best:
            pending.append((left & ~(rows[pivot] | 1 << pivot), taken + 1))
            pending.append((left ^ 1 << pivot, taken))
    return best


def vertex_cover_number(rows: Rows) -> int:
    independent = independence_number(rows)
    return GAVE_UP if independent == GAVE_UP else len(rows) - independent


def clique_number(rows: Rows) -> int:
    best, steps = 1, 0
    pending = [(everything(rows), 0, len(rows))]
    while pending:
        left, taken, bound = pending.pop()
        steps += 1
        if exhausted(steps, len(rows)):
            return GAVE_UP
        best = max(best, taken)
        # Colour greedily: a clique among a vertex and those before it has at most one of each colour so far.
        colours, earlier = 0, 0
        while left and bound > best:
            colours, fitting = colours + 1, left
            while fitting:
                v = lowest(fitting)
                if taken + colours > best:
                    pending.append((earlier & rows[v], taken + 1, taken + colours))
                left, earlier, fitting = left ^ 1 << v, earlier | 1 << v, fitting & ~(rows[v] | 1 << v)
    return best


def _most_constrained(rows: Rows, left: int, barred: list[int]) -> int:
    chosen, most = 0, -1
    for v in members(left):
        score = count(rows[v] & left)
        for vertices in barred:
            score += (vertices >> v & 1) * len(rows)
        if score > most:
            chosen, most = v, score
    return chosen


def _colourable(rows: Rows, colours: int) -> int:
    left, steps = core(rows, everything(rows), colours), 0
    barred = [0] * colours
    trail = [(0, 0, 0)]
    v, colour = _most_constrained(rows, left, barred), 0
    while left:
        steps += 1
        if exhausted(steps, len(rows)):
            return GAVE_UP
        while colour < colours and barred[colour] >> v & 1:
            colour += 1
        if colour < colours:
            trail.append((v, colour, barred[colour]))
            barred[colour] |= rows[v]
            left ^= 1 << v
            v, colour = _most_constrained(rows, left, barred), 0
        elif len(trail) == 1:
            return 0
        else:
            v, colour, before = trail.pop()
            barred[colour], left = before, left | 1 << v
            # Colours come into use in order, and the unused ones are all alike.
            colour = colour + 1 if before else colours
    return 1


def chromatic_number(rows: Rows) -> int:
    colours = clique_number(rows)
    while colours != GAVE_UP:
        answer = _colourable(rows, colours)
        if answer == 1:
            return colours
        colours = GAVE_UP if answer == GAVE_UP else colours + 1
    return GAVE_UP
