"""From a certificate to a user's goal: a lemma in our own words, and the tactics that may lead from it to the goal."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from lakatos.kernel.evidence import EXACT, Claim, Evidence
from lakatos.lean.carriers import needs_field
from lakatos.lean.goals.reading import Reading
from lakatos.lean.goals.scripts import GAP, Opening, identifier, listed
from lakatos.lean.proofs.inlining import inline

_SQUARE_ROOT = "Real.sqrt (fun x h => ⟨Real.sqrt_nonneg x, Real.sq_sqrt h⟩)"


class Certificates(NamedTuple):
    never_false: Evidence
    defined: Evidence | None


class Bridge(NamedTuple):
    before: Sequence[str]
    """The tactics that name the goal's variables."""
    lemma: str
    """`have key : ...`"""
    proof: str
    endings: Sequence[str]

    def script(self, ending: str, has_proof: bool = True) -> str:
        return "\n".join([*self.before, f"{self.lemma} := {self.proof if has_proof else GAP}", ending])


def certificates(evidence: Sequence[Evidence], wording: str) -> Certificates | None:
    """Those that were found for this very wording, and rest on nothing else."""
    usable = {
        item.claim: item
        for item in evidence
        if item.checker == EXACT and item.certificate and item.wording == wording and not (item.assumes or item.cites)
    }
    main = usable.get(Claim.TRUE) or usable.get(Claim.NEVER_FALSE)
    return Certificates(main, usable.get(Claim.DEFINED)) if main else None


def bridges(
    proposition: Mapping[str, Any], opening: Opening, reading: Reading, found: Certificates
) -> Iterator[Bridge]:
    """`proposition` is the goal once the opening has run."""
    terms = {name: opening.names[place] for place, name in reading.variables.items()}
    terms |= {name: f"({text})" for name, text in reading.atoms.items()}
    before, key = list(opening.lines), opening.unused("key")
    if inner := [v.name for v in reading.statement.goal.variables if v.name not in terms]:
        terms |= {name: opening.unused(identifier(name)) for name in inner}  # The goal denies that they exist.
        before.append(f"rintro ⟨{', '.join(terms[name] for name in inner)}, _⟩")
    fields = (name for name, (kind, _, _) in zip(opening.names, proposition["binders"]) if kind == "type")
    field = next(fields, "Real" if needs_field(reading.statement.goal.formula) else "Rat")
    arguments = [terms[variable.name] for variable in reading.statement.goal.variables]
    defined = found.defined and found.defined.certificate
    for lemma in inline(reading.statement, found.never_false.certificate, field, defined):
        if set(lemma.roots) <= {"sqrt"}:
            use = " ".join([key, *[_SQUARE_ROOT] * len(lemma.roots), *arguments])
            endings = _endings(key, use, listed(proposition["unfolded"]), bool(reading.statement.goal.hypotheses))
            yield Bridge(before, f"have {key} : {lemma.proposition}", lemma.proof, endings)


def _endings(key: str, use: str, definitions: str, has_hypotheses: bool) -> list[str]:
    side = f"first | assumption | omega | grind{definitions}"
    ready = [f"specialize {use}"] * (use != key)
    discharged = [*ready, *[f"repeat specialize {key} (by {side})"] * has_hypotheses]
    closers = ["omega", f"exact_mod_cast {key}", f"grind{definitions}", "push_cast at *\nfirst | omega | grind"]
    closers += [f"simp only{definitions} at *\nomega"] * bool(definitions)
    return [
        f"apply {use} <;> assumption" if has_hypotheses else f"exact {use}",
        *("\n".join([*discharged, closer]) for closer in closers),
        "\n".join([*ready, f"simp_all{definitions}"]),
    ]
