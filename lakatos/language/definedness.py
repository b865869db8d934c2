"""Kleene's three values, said in two.

`defined(t)`, `holds(f)` and `fails(f)` are formulas that are themselves never undefined, and that mean the same
whatever value a two-valued system gives to `1/0`. Every solver is asked about these, never about the bare statement.
"""

from __future__ import annotations

from lakatos.language import operators as ops
from lakatos.language.definitions import Definition
from lakatos.language.operators import FALSE, ONE, TRUE, ZERO, all_of, any_of, compare, negation
from lakatos.language.sorts import BOOL, NAT, RAT, Sort
from lakatos.language.terms import QUANTIFIERS, App, Bind, Term, per_term, substitute, subterms


@per_term
def is_positive(term: Term) -> bool:
    """Whether the term is positive wherever it is defined, for a reason that needs no search."""
    if term.constant is not None:
        return term.constant > 0
    match term:
        case App("+", (a, b)):
            return is_nonnegative(a) and is_nonnegative(b) and (is_positive(a) or is_positive(b))
        case App("*" | "/", (a, b)):
            return is_positive(a) and is_positive(b)
        case App("^" | "sqrt" | "cbrt", (base, *_)):
            return is_positive(base)
    return isinstance(term, App) and term.op in ("exp", "pi", "euler_gamma", "factorial")


@per_term
def is_nonnegative(term: Term) -> bool:
    if term.sort is NAT or is_positive(term):
        return True
    match term:
        case App("+" | "*" | "/", (a, b)):
            return is_nonnegative(a) and is_nonnegative(b)
        case App("^", (base, exponent)):
            return is_nonnegative(base) or (exponent.constant is not None and exponent.constant % 2 != 1)
    return isinstance(term, App) and term.op in ("abs", "sqrt")


def simplified(condition: Term) -> Term:
    """A condition on defined terms, without the parts that their signs and sorts decide."""
    match condition:
        case App("and", parts):
            return all_of(*map(simplified, parts))
        case App("or", parts):
            return any_of(*map(simplified, parts))
        case App("=", (App("%", (whole, one)), zero)) if one is ONE and zero is ZERO and whole.sort.is_whole:
            return TRUE
        case App(op, (left, right)) if op in ops.RELATIONS:
            if right is ZERO and op in ("!=", ">", ">=") and is_positive(left):
                return TRUE
            if op == ">=" and right.constant is not None:
                least = 1 if left.sort.is_whole and is_positive(left) else 0
                if right.constant <= least and is_nonnegative(left):
                    return TRUE
            return compare(left, op, right)
    return condition


def belongs(term: Term, sort: Sort) -> Term:
    """That a number lies in Nat or Int, where it is defined."""
    if term.sort.within(sort) or not sort.is_whole:
        return TRUE
    least = compare(term, ">=", ZERO) if sort is NAT else TRUE
    return simplified(all_of(compare(ops.MOD(term, ONE), "=", ZERO), least))


@per_term
def requirement(term: Term) -> Term:
    """What an application asks of its arguments, once they are defined."""
    match term:
        case App("/" | "%", (_, divisor)):
            return simplified(compare(divisor, "!=", ZERO))
        case App("^", (base, exponent)):
            not_zero_to_negative = any_of(compare(base, "!=", ZERO), compare(exponent, ">=", ZERO))
            whole = compare(ops.MOD(exponent, ONE), "=", ZERO)
            if whole is FALSE:
                return simplified(compare(base, ">=" if is_positive(exponent) else ">", ZERO))
            return simplified(all_of(not_zero_to_negative, any_of(whole, compare(base, ">=", ZERO))))
        case App(_, args) if parameters := term.symbol.variables:
            sorts = (belongs(arg, parameters[min(i, len(parameters) - 1)].sort) for i, arg in enumerate(args))
            condition = term.symbol.condition or TRUE
            # A condition is not met where it is itself undefined, as `diameter(G) > 0` is at a disconnected graph.
            condition = condition if is_total(condition) else holds(condition)
            return all_of(*sorts, simplified(substitute(condition, dict(zip(parameters, args)))))
    return TRUE


def _is_total_recursion(symbol: Definition) -> bool:
    """Whether a recursive function is defined on all of its stated domain.

    The check that it ends has shown that no recursive call falls below the base case.
    """
    assert symbol.decreasing is not None
    index = symbol.variables.index(symbol.decreasing)
    whole = {symbol.decreasing: symbol.whole_parameter}
    for part in subterms(substitute(symbol.expanded_body, whole)):
        if isinstance(part, App) and part.symbol is symbol:
            if not part.parts[index].sort.is_whole:
                return False
        elif isinstance(part, App) and (requirement(part) is not TRUE or is_opaque(part)):  # noqa: SIM114
            return False
        elif isinstance(part, Bind) and part.kind in ("min", "max"):
            return False
    return True


@per_term
def is_opaque(term: Term) -> bool:
    """Whether only computing the application tells if it is defined."""
    if not isinstance(term, App):
        return False
    # No formula says that a number is rational.
    if any(v.sort is RAT and not arg.sort.within(RAT) for v, arg in zip(term.symbol.variables, term.parts)):
        return True
    return term.symbol.opaque and not (isinstance(term.symbol, Definition) and _is_total_recursion(term.symbol))


@per_term
def is_total(term: Term) -> bool:
    """Whether the term is defined everywhere, for a reason that needs no search."""
    if isinstance(term, App):
        if term.op in ("+", "-", "*"):
            return is_total(term.parts[0]) and is_total(term.parts[1])
        if term.op == "defined":
            return True
        return all(map(is_total, term.parts)) and requirement(term) is TRUE and not is_opaque(term)
    return not (isinstance(term, Bind) and term.kind in ("min", "max")) and all(map(is_total, term.parts))


def accepts(application: Term) -> Term:
    """That the arguments are defined and meet the requirement."""
    return all_of(*map(defined, application.parts), requirement(application))


def _quantify(kind: str, over: Bind, body: Term) -> Term:
    if body is (TRUE if kind == "forall" else FALSE) or (over.domain is None and body.free.isdisjoint(over.variables)):
        return body
    return Bind.of(kind, over.variables, over.domain, body)


@per_term
def defined(term: Term) -> Term:
    """Where a term has a value, or a formula is true or false."""
    if is_total(term):
        return TRUE
    match term:
        case App("and", parts):
            return any_of(accepts(term), *map(fails, parts))
        case App("or", parts):
            return any_of(accepts(term), *map(holds, parts))
        case App("->", (premise, conclusion)):
            return any_of(fails(premise), accepts(term), holds(conclusion))
        case App("if", (condition, chosen, otherwise)):
            branches = any_of(fails(condition), defined(chosen)), any_of(holds(condition), defined(otherwise))
            return all_of(defined(condition), *branches)
        case App():
            return all_of(accepts(term), ops.DEFINED(term) if is_opaque(term) else TRUE)
    assert isinstance(term, Bind)
    domain = defined(term.domain) if term.domain else TRUE
    if term.kind in QUANTIFIERS:
        decisive = _quantify("exists", term, (fails if term.kind == "forall" else holds)(term.body))
        return all_of(domain, any_of(_quantify("forall", term, defined(term.body)), decisive))
    guard = term.guard or TRUE
    members = _quantify("forall", term, all_of(defined(guard), any_of(fails(guard), defined(term.body))))
    return all_of(domain, members, _quantify("exists", term, holds(guard)) if term.kind in ("min", "max") else TRUE)


@per_term
def holds(formula: Term) -> Term:
    """Where the formula is true."""
    return _is(formula, True)


@per_term
def fails(formula: Term) -> Term:
    """Where the formula is false."""
    return _is(formula, False)


def _is(formula: Term, truth: bool) -> Term:
    same, other = (holds, fails) if truth else (fails, holds)
    match formula:
        case App("not", (inner,)):
            return other(inner)
        case App("and" | "or" as op, parts):
            return (all_of if (op == "and") == truth else any_of)(*map(same, parts))
        case App("->", (premise, conclusion)):
            return (any_of if truth else all_of)(other(premise), same(conclusion))
        case App("<->", (left, right)):
            return any_of(all_of(holds(left), same(right)), all_of(fails(left), other(right)))
        case App("defined", (inner,)):
            return defined(inner) if truth else negation(defined(inner))
        case Bind(kind, _, domain, body):
            quantified = _quantify("forall" if (kind == "forall") == truth else "exists", formula, same(body))
            return all_of(defined(domain) if domain else TRUE, quantified)
    assert formula.sort is BOOL
    return all_of(defined(formula), formula if truth else negation(formula))


def conditions(formula: Term) -> list[Term]:
    """Conditions that together make every term of the formula defined, in the words a person would use."""
    if isinstance(formula, App) and formula.op in ops.CONNECTIVES:
        return list(dict.fromkeys(condition for part in formula.parts for condition in conditions(part)))
    if isinstance(formula, Bind) and formula.kind in QUANTIFIERS:
        inside = [_quantify("forall", formula, condition) for condition in conditions(formula.body)]
        return [*(conditions(formula.domain) if formula.domain else []), *inside]
    return [] if is_total(formula) else ops.operands("and", defined(formula))
