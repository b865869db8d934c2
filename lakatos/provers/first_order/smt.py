"""First-order formulas in SMT-LIB, over one sort `U`: as they stand, or spelled out over a finite domain."""

from collections.abc import Mapping, Sequence
from itertools import product

from lakatos.language.tptp.syntax import Apply, Connective, Formula, Symbol, Term

_BUILT_IN = {"&": "and", "|": "or", "~": "not", "=>": "=>", "<=>": "=", "=": "=", "$true": "true", "$false": "false"}


def declarations(symbols: Mapping[str, Symbol]) -> str:
    return "(declare-sort U 0)" + "".join(
        f"(declare-fun {smt_name(symbol)} ({'U ' * use.arity}) {'Bool' if use.is_predicate else 'U'})"
        for symbol, use in symbols.items()
    )


def smt_name(symbol: str) -> str:
    return _BUILT_IN.get(symbol) or (f"s_{symbol}" if symbol.isidentifier() else f"x_{symbol.encode().hex()}")


def applied(name: str, arguments: Sequence[str]) -> str:
    return f"({name} {' '.join(arguments)})" if arguments else name


def smt_formula(formula: Formula, domain: Sequence[str] = ()) -> str:
    """With a `domain` of constants, each quantifier becomes a conjunction or disjunction over them."""

    def term(part: Term, values: Mapping[str, str]) -> str:
        if isinstance(part, str):
            return values[part]
        return applied(smt_name(part.symbol), [term(argument, values) for argument in part.arguments])

    def walk(part: Formula, values: Mapping[str, str]) -> str:
        if isinstance(part, Apply):
            return term(part, values)
        if isinstance(part, Connective):
            return applied(_BUILT_IN[part.operator], [walk(operand, values) for operand in part.operands])
        if domain:
            points = product(domain, repeat=len(part.variables))
            cases = [walk(part.body, {**values, **dict(zip(part.variables, point))}) for point in points]
            return applied("and" if part.quantifier == "!" else "or", cases)
        body = walk(part.body, {**values, **{variable: f"v_{variable}" for variable in part.variables}})
        binders = "".join(f"(v_{variable} U)" for variable in part.variables)
        return f"({'forall' if part.quantifier == '!' else 'exists'} ({binders}) {body})"

    return walk(formula, {})
