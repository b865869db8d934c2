"""The one transformer, with its training, sampling and files. `clock`, `extra` and `probe` need no torch."""

import os

# Threads that spin while they wait make torch ten times slower as soon as another program uses a core.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
