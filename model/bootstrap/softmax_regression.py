"""Fits a linear correction to given logits."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

_MAX_ITERATIONS = 200


def fit_correction(features: np.ndarray, logits: np.ndarray, targets: np.ndarray, penalties: np.ndarray) -> np.ndarray:
    """Return the weights [feature, class] that minimize the cross entropy of `logits + features @ weights`.

    A row of `targets` is a distribution times the example's weight. `penalties` is each feature's L2 coefficient.
    """
    shape, example_weights = (features.shape[1], logits.shape[1]), targets.sum(axis=1, keepdims=True)
    scales = (penalties + example_weights[:, 0] @ features**2 / logits.shape[1]) ** -0.5  # a diagonal preconditioner
    features, penalties = features * scales, (penalties * scales**2)[:, None]

    def compute_loss(flat_weights: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat_weights.reshape(shape)
        log_probabilities = log_softmax(logits + features @ weights, axis=1)
        gradient = features.T @ (np.exp(log_probabilities) * example_weights - targets) + penalties * weights
        return (penalties * weights**2).sum() / 2 - (targets * log_probabilities).sum(), gradient.ravel()

    options = {"maxiter": _MAX_ITERATIONS, "ftol": 1e-7}
    result = minimize(compute_loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options=options)
    return result.x.reshape(shape) * scales[:, None]
