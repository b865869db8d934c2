"""Exact arithmetic: real numbers that can be compared, primes, and polynomials. Nothing here rounds."""
