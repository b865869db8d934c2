"""Timings and counts, each beside a peer or a control. `python -m benchmarks` runs them all."""
