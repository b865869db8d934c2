"""Whether one term is an instance of another."""

from collections.abc import Mapping

from lakatos.language.tptp.syntax import Term

Binding = Mapping[str, Term]


def match(pattern: Term, term: Term, binding: Binding) -> Binding | None:
    """The binding, extended so that it turns the pattern into the term. The term's own variables are rigid."""
    if isinstance(pattern, str):
        if pattern not in binding:
            return {**binding, pattern: term}
        return binding if binding[pattern] == term else None
    if isinstance(term, str) or pattern.symbol != term.symbol:
        return None
    for inner_pattern, inner_term in zip(pattern.arguments, term.arguments):
        if (extended := match(inner_pattern, inner_term, binding)) is None:
            return None
        binding = extended
    return binding
