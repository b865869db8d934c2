"""Finds coefficients for which f - g has one sign on the data, for a whole batch of feature sets at once.

The loss is (1 - w^2)^2, where w is the mean sign of g - f, with tanh for the sign. Every method takes the features as
an array (candidate, point, feature) and gives the coefficients of g - f as an array (candidate, feature).
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from lakatos.arithmetic.limits import check_time
from lakatos.generators.space import Random
from lakatos.verifiers.numeric.vectorised import Array

Method = Callable[[Array, Random], Array]
_STEPS = 16
_RIDGE = 1e-6


def _unit(vectors: Array) -> Array:
    unit: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30)
    return unit


def _bounded(features: Array) -> Array:
    """Each point scaled to size 1. That changes no sign, and without it the largest point alone would count."""
    bounded: Array = features / np.maximum(np.abs(features).max(axis=2, keepdims=True), 1e-300)
    return bounded.astype(np.float32)


def _descend(features: Array, theta: Array, step: Callable[[Array, Array], Array]) -> Array:
    """Stops each candidate as soon as its true loss is zero, which leaves it close to a sharp inequality."""
    active = np.arange(len(theta))
    for done in range(_STEPS):
        check_time()
        values = (features @ theta[active, :, None])[:, :, 0]
        is_mixed = (values.min(axis=1) < 0) & (values.max(axis=1) > 0)
        features, values, active = features[is_mixed], values[is_mixed], active[is_mixed]
        # The smooth sign hardens as the descent goes on.
        smooth = np.tanh(values * np.float32(2 * 1.3**done))
        omega = smooth.mean(axis=1, keepdims=True)
        wrong = (1 - smooth * smooth) * (values * omega < 0) + np.float32(1e-4) * (1 - smooth * smooth)
        downhill = omega * (1 - omega * omega) * (wrong[:, None, :] @ features)[:, 0, :]
        theta[active] = step(theta[active], _unit(downhill) * np.float32(0.5 * 0.8**done))
    return theta


def geometric(features: Array, rng: Random) -> Array:
    """Descent on the quotient of the pairs (f, g) by the linear maps that preserve f < g.

    Those maps leave only the ray of g - f unchanged, so the quotient is a sphere. Its metric is the one that the
    data gives to functions, M = E[x x^T]; the natural gradient is the ordinary one in coordinates that whiten M.
    """
    bounded = _bounded(features)
    metric = (bounded.transpose(0, 2, 1) @ bounded).astype(float) / bounded.shape[1]
    scales, axes = np.linalg.eigh(metric)
    whitening = (axes / np.sqrt(np.maximum(scales, 0) + _RIDGE)[:, None, :]).astype(np.float32)

    def along_sphere(theta: Array, move: Array) -> Array:
        return _unit(theta + move - theta * (theta * move).sum(axis=1, keepdims=True))

    start = _unit(rng.standard_normal(scales.shape, dtype=np.float32))
    theta = _descend(_unit(bounded @ whitening), start, along_sphere)
    coefficients: Array = (whitening @ theta[:, :, None])[:, :, 0]
    return coefficients


def plain(features: Array, rng: Random) -> Array:
    """Euclidean descent on the coefficients of f and of g, side by side."""
    bounded, count = _bounded(features), features.shape[2]
    start = _unit(rng.standard_normal((len(features), 2 * count), dtype=np.float32))
    theta = _descend(np.concatenate([bounded, -bounded], axis=2), start, np.add)
    difference: Array = theta[:, :count] - theta[:, count:]
    return difference


def random(features: Array, rng: Random) -> Array:
    """The control: coefficients that have not seen the data."""
    return rng.standard_normal((len(features), features.shape[2]))
