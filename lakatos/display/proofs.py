"""A certificate as a proof that a person can follow."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from lakatos.display.terminal import plural
from lakatos.kernel.certificates import INDUCTION_HYPOTHESIS, Step
from lakatos.kernel.rules.boxes import BY_INTERVALS, BY_POINTS

_LONGEST = 420


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST // 2]} ... {text[-40:]}"


def _box_leaves(tree: Any) -> list[str]:
    return [tree] if isinstance(tree, str) else _box_leaves(tree[2]) + _box_leaves(tree[3])


def _cone_leaves(tree: Any) -> list[Any]:
    if isinstance(tree, list):
        return [tree]
    return [leaf for side in ("above", "below") if side in tree for leaf in _cone_leaves(tree[side])]


def _boxes(step: Step) -> str:
    leaves, names = _box_leaves(step["tree"]), step["variables"]
    ways = {BY_INTERVALS: "bounds on each side rule it out", BY_POINTS: "computing every case rules it out"}
    ordered = f"By symmetry let {' >= '.join(names)}. " if step.get("ordered") else ""
    if len(leaves) == 1:
        return f"{ordered}Over the whole range of {', '.join(names)}, {ways[leaves[0]]}."
    parts = "; ".join(f"in {leaves.count(leaf):,}, {how}" for leaf, how in ways.items() if leaf in leaves)
    return f"{ordered}Cut the range of {', '.join(names)} into {plural(len(leaves), 'box')}: {parts}."


def _difference_substitution(step: Step) -> str:
    values, leaves = (
        ", ".join(f"{name} = {value}" for name, value in step["values"].items()),
        _cone_leaves(step["tree"]),
    )
    cases = (
        f"Order them, and write the larger as the smaller plus a difference, in {plural(len(leaves), 'case')}: then no"
    )
    taken = {isinstance(factor, list) for leaf in leaves for factor, *_ in leaf}
    removed = " and ".join(["squares"] * (True in taken) + ["multiples of the hypotheses"] * (False in taken))
    return (
        f"Put {values}, none of them negative, in {_short(step['polynomial'])}. "
        f"{cases if isinstance(step['tree'], dict) else 'No'} coefficient is negative"
        f"{f' once {removed} are taken away' if removed else ''}, so neither is its value."
    )


def _identity(step: Step) -> str:
    using = [f"{old} = {new}" for old, new in step.get("where", ())] + [f"{step.get('modulo')} = 0"] * (
        "modulo" in step
    )
    start = f"Since {_short(' and '.join(using))}, we have" if using else "Now"
    return f"{start} {_short(step['left'])}  =  {_short(step['right'])}."


class _Narrator:
    def __init__(self, lemma_name: Callable[[str], str], fact_text: Callable[[str], str | None]):
        self.lemma_name, self.fact_text = lemma_name, fact_text

    def lines(self, steps: Sequence[Step], indent: str) -> Iterator[str]:
        for step in steps:
            yield indent + self._sentence(step)
            if step.get("steps"):
                yield from self.lines(step["steps"], indent + "    ")

    def _use(self, step: Step) -> str:
        name, at = step.get("fact") or self.lemma_name(step["lemma"]), _short(", ".join(step["values"]))
        text = None if name == INDUCTION_HYPOTHESIS else self.fact_text(name)
        return f"Apply {name} at {at}" + (f" ({text})." if text else ".")

    def _sentence(self, step: Step) -> str:
        reason = "; for otherwise:" if step.get("steps") else "."
        match step["rule"]:
            case "have":
                return f"We have {_short(step['formula'])}{reason}"
            case "lemma":
                return f"{step['name'].title()}: {_short(step['statement'])}{reason}"
            case "use":
                return self._use(step)
            case "example":
                return f"Take {', '.join(step['values'])} for what is to exist."
            case "unfold":
                return f"Write out one step of {_short(step['term'])}."
            case "induction":
                return f"Take one with the least {step['variable']}, so that the statement holds for every smaller one."
            case "telescope":
                sums = " + ".join(f"({weight})*{total}" for weight, total in step["sums"])
                return f"The terms of {sums} are the differences in {step['index']} of {step['potential']}{reason}"
            case "mean value":
                between = f"{step['point']} between {step['low']} and {step['high']}"
                return f"Apply the mean value theorem to {step['function']}, which gives a {between}."
            case "identity":
                return _identity(step)
            case "difference substitution":
                return _difference_substitution(step)
            case "rational roots":
                return f"As it is rational, {step['value']} is a rational root of {step['polynomial']}."
            case "boxes":
                return _boxes(step)
            case "residues":
                return (
                    f"These repeat, and nowhere in a whole period are all true: {_short('; '.join(step['formulas']))}."
                )
            case "solver":
                return "Z3 shows that this is impossible."
        return "Computing its value shows that there is none."


def narrated(
    steps: Sequence[Step], lemma_name: Callable[[str], str], fact_text: Callable[[str], str | None]
) -> list[str]:
    lines = _Narrator(lemma_name, fact_text).lines(steps, "  ")
    end = "  This is a contradiction." if steps else "  The signs and sizes of its terms rule that out."
    return ["  Suppose a counterexample.", *lines, end]
