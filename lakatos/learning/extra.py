"""Starting torch, or saying that the extra `neural` is missing."""

from __future__ import annotations

from importlib.util import find_spec

from lakatos.errors import LakatosError
from lakatos.processes.workers import all_cores

PACKAGES = ("torch", "safetensors", "transformers", "matplotlib")


def has_neural() -> bool:
    return all(find_spec(name) for name in PACKAGES)


def require_neural(job: str) -> None:
    """Call this before importing a module that needs torch. It imports nothing itself."""
    if not has_neural():
        raise LakatosError(f"{job} needs torch and the rest of the extra `neural`: pip install 'lakatos[neural]'")


def start_torch(job: str, jobs: int | None, seed: int = 0) -> None:
    require_neural(job)
    if (jobs is not None and jobs < 1) or seed < 0:
        raise LakatosError("jobs must be at least 1, and the seed at least 0")
    from lakatos.learning.devices import use_threads

    use_threads(jobs or all_cores())
