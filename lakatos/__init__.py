"""Lakatos makes mathematical conjectures and finds out which are true."""
