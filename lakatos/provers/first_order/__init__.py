"""First-order proving with an unmodified E: premise selection, watchlists, a portfolio, and finite models."""
