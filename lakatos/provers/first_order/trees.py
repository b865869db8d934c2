"""Gradient-boosted trees that estimate a probability: the one learner behind premises and hints."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lakatos.provers.first_order.selection.index import Floats

Model: TypeAlias = Callable[[Floats], Floats]
MIN_OF_EACH_LABEL = 100


class Examples:
    def __init__(self) -> None:
        self.features: list[Floats] = []
        self.labels: list[NDArray[np.bool_]] = []

    def add(self, features: Floats, labels: NDArray[np.bool_]) -> None:
        self.features.append(features)
        self.labels.append(labels)

    def fit(self, seed: int) -> Model | None:
        """None if there is too little to learn from."""
        rows, positives = sum(map(len, self.labels)), sum(int(block.sum()) for block in self.labels)
        if min(positives, rows - positives) < MIN_OF_EACH_LABEL:
            return None
        import lightgbm

        settings = {
            "objective": "binary",
            "learning_rate": 0.1,
            "num_leaves": int(np.clip(positives / 100, 8, 48)),
            "min_data_in_leaf": 20,
            "lambda_l2": 5,
            "feature_fraction": 0.5,
            "max_bin": 63,
            "num_threads": 1,
            "force_col_wise": True,
            "seed": seed,
            "verbose": -1,
        }
        data = lightgbm.Dataset(np.concatenate(self.features), np.concatenate(self.labels).astype(np.float32))
        booster = lightgbm.train(settings, data, num_boost_round=120)
        return lambda block: np.asarray(booster.predict(block, num_threads=1))
