"""ProofWatch: the clauses of earlier proofs, as watchlists for the next."""
