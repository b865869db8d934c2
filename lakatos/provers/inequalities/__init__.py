"""Certificates for inequalities between algebraic expressions."""
