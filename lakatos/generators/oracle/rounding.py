"""From real coefficients to small whole ones for which the inequality holds, and cannot be tightened."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from lakatos.verifiers.numeric.vectorised import Array

Coefficients = tuple[int, ...]
"""One for each feature, and last the constant."""
LARGEST = 9
_ROUNDING = 1e-12


def roundings(theta: Array, scales: Sequence[int]) -> list[Coefficients]:
    """The nearest whole vectors whose largest entry is each scale in turn, without their common factors."""
    direction = (theta / max(np.abs(theta).max(), 1e-30)).tolist()
    return list(dict.fromkeys(_coprime([round(scale * x) for x in direction]) for scale in scales))


def _coprime(entries: Sequence[int]) -> Coefficients:
    common = math.gcd(*entries) or 1
    return tuple(entry // common for entry in entries)


def _scale_for(limit: float, weights: Array) -> int:
    """Where a limit is a simple fraction, the whole inequality is scaled up to reach it."""
    scales = (k for k in (1, 2, 3, 4) if k * np.abs(weights).max() <= LARGEST)
    return next((k for k in scales if abs(limit) < 1e6 and abs(k * limit - round(k * limit)) < 1e-9), 1)


class Fitter:
    """Tests and tightens combinations of some features, given as an array (feature, point) without gaps."""

    def __init__(self, features: Array):
        self.features = features
        self._error = _ROUNDING * np.abs(features)

    def _slack(self, weights: Array) -> Array:
        slack: Array = weights @ self.features + np.abs(weights) @ self._error
        return slack

    def holds(self, rounded: Coefficients) -> bool:
        """Whether a small constant is enough to make the combination nonnegative."""
        return bool(self._slack(np.array(rounded, float)).min() >= -2)

    def sharpened(self, rounded: Coefficients, order: Sequence[int]) -> Coefficients | None:
        """Lowers each coefficient in turn as far as it will go, and then the constant."""
        weights = np.array(rounded, float)
        constant = max(math.ceil(-self._slack(weights).min()), 0)
        for index in order:
            feature = self.features[index]
            positive = feature > 0
            if not weights[index] or not positive.any():
                continue
            room = ((self._slack(weights) + constant)[positive] / feature[positive]).min()
            scale = _scale_for(room, weights)
            weights, constant = weights * scale, constant * scale
            weights[index] -= math.floor(min(scale * room, 1000) + 1e-9)
        weights *= _scale_for(self._slack(weights).min(), weights)
        least = self._slack(weights).min()
        constant = -math.floor(least) if abs(least) < 3 * LARGEST else 0
        found = _coprime([*map(int, weights), constant])
        is_trivial = (
            min(found[:-1]) >= 0
            and (constant >= 0 or np.count_nonzero(weights) > 1)
            and self.features[weights != 0].min(initial=0) >= 0
        )
        if least + constant < 0 or is_trivial or max(map(abs, found)) > 3 * LARGEST:
            return None
        is_identity = (np.abs(weights @ self.features + constant) <= np.abs(weights) @ self._error).all()
        return None if is_identity else found
