"""Induction, simple and strong, with the lemmas that make a hypothesis strong enough."""
