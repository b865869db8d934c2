"""Closed forms, recurrences and congruences of a sequence, in exact arithmetic."""
