"""A proof as a graph of steps. Only those that its conclusion rests on are written."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from lakatos.arithmetic.limits import check_time
from lakatos.language.terms import Term
from lakatos.mizar.notation import Notation


@dataclass(eq=False)
class Step:
    """A sentence: `opening`, a label if it is cited, then the claim and its justification."""

    claim: Term | str
    reasons: tuple[Reason, ...] = ()
    opening: str = ""
    """Such as `assume` or `thus`. A step that has one is always written."""
    proof: Block | None = None
    links: Sequence[tuple[Term, tuple[Reason, ...]]] = ()
    """The rest of a chain of equalities."""
    scheme: str = ""

    def cited(self) -> Iterator[Step]:
        reasons = (*self.reasons, *(reason for _, more in self.links for reason in more))
        return (reason for reason in reasons if isinstance(reason, Step))


Reason = Step | str
"""An earlier step, or a reference to the library."""


@dataclass(eq=False)
class Block:
    steps: list[Step] = field(default_factory=list)

    def add(self, step: Step) -> Step:
        check_time()
        self.steps.append(step)
        return step

    def have(self, claim: Term, *reasons: Reason) -> Step:
        said = (reason for reason in reasons if isinstance(reason, Step) and not reason.links)
        return next((step for step in said if step.claim is claim), None) or self.add(Step(claim, reasons))

    def say(self, opening: str, claim: Term | str = "", *reasons: Reason) -> Step:
        return self.add(Step(claim, reasons, opening))


def written(proof: Block, notation: Notation) -> list[str]:
    """The sentences from `proof` to `end;`, indented."""
    cited: set[Step] = set()
    pending = [step for step in proof.steps if step.opening]
    while pending:
        step = pending.pop()
        pending += set(step.cited()) - cited
        cited.update(step.cited())
        pending += [inner for inner in step.proof.steps if inner.opening] if step.proof else []
    labels: dict[Step, str] = {}

    def names(reasons: Iterable[Reason]) -> str:
        return ", ".join(reason if isinstance(reason, str) else labels[reason] for reason in dict.fromkeys(reasons))

    def by(reasons: Sequence[Reason]) -> str:
        return f" by {names(reasons)}" if reasons else ""

    def lines(block: Block, indent: str) -> Iterator[str]:
        yield f"{indent}proof"
        for step in block.steps:
            if step in cited:
                labels[step] = f"A{len(labels) + 1}"
            elif not step.opening:
                continue
            check_time()
            claim = step.claim if isinstance(step.claim, str) else notation.formula(step.claim)
            text = " ".join(filter(None, (step.opening, f"{labels[step]}:" if step in cited else "", claim)))
            if step.proof:
                yield f"{indent}  {text}"
                yield from lines(step.proof, indent + "  ")
            elif step.scheme:
                yield f"{indent}  {text} from {step.scheme}{f'({names(step.reasons)})' if step.reasons else ''};"
            else:
                links = [f"{indent}    .= {notation.term(term)}{by(reasons)}" for term, reasons in step.links]
                *first, last = f"{indent}  {text}{by(step.reasons)}", *links
                yield from (*first, f"{last};")
        yield f"{indent}end;"

    return list(lines(proof, ""))
