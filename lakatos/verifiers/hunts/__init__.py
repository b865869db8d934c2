"""Counterexamples beyond enumeration. Each hunt proposes points, and the kernel decides."""
