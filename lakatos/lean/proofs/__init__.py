"""Our certificates as Lean's tactics."""
