"""A deadline, and shares of the time until it."""

from __future__ import annotations

import time
from dataclasses import dataclass

_WINDING_UP_SHARE = 0.2


@dataclass(frozen=True)
class Clock:
    deadline: float

    @staticmethod
    def of(budget: float, began: float, winding_up: float) -> Clock:
        """For a command that began then, and needs up to `winding_up` seconds to write its results and end."""
        return Clock(began + budget - min(winding_up, _WINDING_UP_SHARE * budget))

    def leaving(self, seconds: float) -> Clock:
        """Starting up can use all of a short budget, and the work still gets these seconds."""
        return Clock(max(self.deadline, time.monotonic() + seconds))

    @property
    def left(self) -> float:
        return max(self.deadline - time.monotonic(), 0)

    def after(self, share: float) -> float:
        """The moment when this share of the remaining time has gone."""
        return time.monotonic() + share * self.left
