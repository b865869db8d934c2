"""Statements and records in the formats of other tools."""
