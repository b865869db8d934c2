"""Premise selection: which of the formulas that a goal may use are likely to be needed."""
