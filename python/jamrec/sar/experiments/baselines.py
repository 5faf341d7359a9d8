"""Classifiers without a network, which show how much of a result needs one."""

from collections.abc import Callable

import numpy as np
from scipy import fft
from sklearn.base import ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from ..windows import WINDOW_SIDE

Judge = Callable[[np.ndarray], np.ndarray]  # windows [..., side, side] to "is false" [...]

_RINGS = 16


def spectral_averages(windows: np.ndarray) -> np.ndarray:
    """The log of the mean power in 16 rings of spatial frequency."""
    taper = np.hanning(WINDOW_SIDE).astype(np.float32)
    power = np.abs(fft.rfft2(windows * np.outer(taper, taper))) ** 2
    radius = np.hypot(fft.fftfreq(WINDOW_SIDE)[:, None], fft.rfftfreq(WINDOW_SIDE)).ravel()
    rings = np.minimum(radius * 2 * _RINGS, _RINGS - 1).astype(int)[:, None] == np.arange(_RINGS)
    return np.log(power.reshape(len(windows), -1) @ (rings / rings.sum(0)) + 1e-9)


def _pixels(windows: np.ndarray) -> np.ndarray:
    return windows[:, ::2, ::2].reshape(len(windows), -1)


def _fitted(
    model: ClassifierMixin, describe: Callable[[np.ndarray], np.ndarray], pairs: np.ndarray
) -> Judge:
    def features(windows: np.ndarray) -> np.ndarray:
        return describe(windows.reshape(-1, WINDOW_SIDE, WINDOW_SIDE).astype(np.float32))

    model.fit(features(pairs), np.tile([False, True], len(pairs)))
    return lambda windows: model.predict(features(windows)).reshape(windows.shape[:-2])


def spectral_baseline(pairs: np.ndarray) -> Judge:
    """Logistic regression on `spectral_averages`."""
    model = make_pipeline(StandardScaler(), LogisticRegression(C=100, max_iter=1000))
    return _fitted(model, spectral_averages, pairs[:8000])


def svm_baseline(pairs: np.ndarray) -> Judge:
    """A radial-kernel SVM on the pixels, from as many chips as the paper trains on."""
    return _fitted(SVC(C=10), _pixels, pairs[:1050])
