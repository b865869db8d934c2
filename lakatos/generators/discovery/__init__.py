"""One run of `discover`: its request, its course within the budget, and its result."""
