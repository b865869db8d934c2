"""Numeric falsification. Floats propose a point; the kernel decides whether it is a counterexample."""
