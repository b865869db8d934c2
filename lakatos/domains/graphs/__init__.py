"""Finite simple graphs: their invariants, the theorems that are known about them, and where to look for one."""
