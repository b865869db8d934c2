"""Lean 4: statements in its words, a persistent session with its kernel, and lake projects."""
