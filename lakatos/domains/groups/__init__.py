"""Non-abelian simple groups of permutations, each given by two generators."""
