"""TPTP's first-order syntax: `fof`, `cnf` and `include`."""
