"""Searches for proofs. Whatever they find is evidence only once the kernel or a trusted solver has checked it."""
