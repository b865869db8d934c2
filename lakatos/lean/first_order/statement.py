"""A first-order statement as a Lean theorem: symbols are parameters, and premises are hypotheses."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations, groupby

from lakatos.kernel.first_order import FiniteModel
from lakatos.language.tptp.syntax import Apply, Formula, Symbol, denotes_itself, signature
from lakatos.lean.first_order.spelling import UNIVERSE, Spelling, function_of, symbol_type

# Lean finds a decision procedure by a search whose default limit is passed by a formula of some twenty atoms.
_DECIDE = "by set_option synthInstance.maxSize 1000000 in decide +kernel"


class Problem:
    """That the conclusion holds wherever the premises do, or the denial of that.

    "Quoted" objects differ, and in a denial numerals do too.
    """

    def __init__(self, premises: Mapping[str, Formula], conclusion: Formula, is_denied: bool) -> None:
        self.spelling, self.conclusion, self.is_denied = Spelling(), conclusion, is_denied
        uses = {
            symbol: use for formula in [*premises.values(), conclusion] for symbol, use in signature(formula).items()
        }
        self.symbols = dict(sorted(uses.items(), key=lambda item: (item[1].is_predicate, item[1].arity, item[0])))
        self.spelling.all_of(self.symbols)
        self.premises = {name: (self.spelling.new(name), formula) for name, formula in premises.items()}
        objects = [Apply(s) for s in self.symbols if (denotes_itself(s) if is_denied else s[0] == '"')]
        self.distinct = {
            self.spelling.new(f"distinct_{number}"): pair for number, pair in enumerate(combinations(objects, 2), 1)
        }

    def _binders(self) -> list[str]:
        spelling = self.spelling
        groups = groupby(self.symbols, key=self.symbols.__getitem__)
        return [
            f"({UNIVERSE} : Type) [Nonempty {UNIVERSE}]",
            *(f"({' '.join(spelling.all_of(symbols))} : {symbol_type(use)})" for use, symbols in groups),
            *(f"({name} : {spelling.formula(formula)})" for name, formula in self.premises.values()),
            *(f"({name} : {spelling.negated(Apply('=', pair))})" for name, pair in self.distinct.items()),
        ]

    @property
    def signature(self) -> str:
        binders, conclusion = "\n    ".join(self._binders()), self.spelling.formula(self.conclusion)
        return f":\n    ¬∀ {binders},\n    {conclusion}" if self.is_denied else f"{binders} :\n    {conclusion}"

    def countermodel_proof(self, model: FiniteModel) -> str:
        """A proof of a denial, in which Lean's kernel evaluates every formula at every point."""
        tables = [_table(model.size, use, model.tables[symbol]) for symbol, use in self.symbols.items()]
        checks = [_DECIDE] * (len(self.premises) + len(self.distinct))
        arguments = "".join(f"\n    ({argument})" for argument in [f"Fin {model.size}", *tables, *checks])
        return f"fun claim => absurd (claim{arguments})\n    ({_DECIDE})"


def _table(size: int, use: Symbol, values: Sequence[int]) -> str:
    variables = [f"x{place}" for place in range(use.arity)]
    cell = " + ".join(f"{size ** (use.arity - 1 - at)} * {name}.val" for at, name in enumerate(variables)) or "0"
    entry = f"([{', '.join(str(int(value)) for value in values)}] : List Nat).getD ({cell}) 0"
    return function_of(variables, f"{entry} = 1" if use.is_predicate else f"Fin.ofNat {size} ({entry})")
