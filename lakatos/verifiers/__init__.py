"""The chain, and those of its stages that falsify or that hand a statement to an outside solver."""
