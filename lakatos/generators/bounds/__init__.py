"""Sharp bounds and equations for a target, from enumerated expressions and from fitted ones."""
