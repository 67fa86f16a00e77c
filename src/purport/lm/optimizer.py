"""Updates a network's weights by Adam, with the gradients of matrices whitened for their inputs."""

import numpy as np

from ..numeric.arrays import Floats
from ..numeric.kernels import kernel

_OBSERVE_EVERY, _WHITEN_EVERY, _FIRST_WHITENING = 16, 256, 32  # steps


class Learned:
    """An array that is trained in place."""

    def __init__(self, weights: Floats) -> None:
        self._weights, self._moments = weights.reshape(-1), np.zeros((2, weights.size), np.float32)
        self._steps = 0
        self._covariance: Floats | float = 0.0
        self._whitener: Floats | None = None

    def update(self, gradient: Floats, rate: float, inputs: Floats | None = None) -> None:
        """Take a step. Given the `inputs` that a matrix multiplied, their weak directions learn faster."""
        if inputs is not None and self._steps % _OBSERVE_EVERY == 0:
            self._covariance = 0.9 * self._covariance + inputs.T @ inputs
            if self._steps % _WHITEN_EVERY == _FIRST_WHITENING:
                variances, axes = np.linalg.eigh(np.asarray(self._covariance, np.float64))
                factors = (variances / (variances.mean() + 1e-30) + 0.1) ** -0.7
                self._whitener = (axes * factors @ axes.T).astype(np.float32)
        if self._whitener is not None:
            gradient = self._whitener @ gradient
        self._steps += 1
        rate *= (1 - 0.998**self._steps) ** 0.5 * min(1, self._steps / 20)
        _adam(self._weights, gradient.reshape(-1), self._moments, rate)


@kernel
def _adam(weights: Floats, gradient: Floats, moments: Floats, rate: float) -> None:
    mean, square, step = moments[0], moments[1], np.float32(rate)
    for j in range(len(weights)):
        slope = gradient[j] + np.float32(1e-12)  # subnormal numbers are slow
        mean[j] += np.float32(0.1) * (slope - mean[j])
        square[j] += np.float32(0.002) * (slope * slope - square[j])
        weights[j] -= step * mean[j] / (np.sqrt(square[j]) + np.float32(1e-4))
