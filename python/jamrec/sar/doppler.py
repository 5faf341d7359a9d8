"""A clue that only a complex image holds: where a target's Doppler band lies."""

import numpy as np

_TARGET_OVER_MEDIAN = 12  # in power; speckle alone almost never gets there


def doppler_offset(chip: np.ndarray) -> float | None:
    """The target's Doppler centroid less its clutter's, in cycles a row; None without a target.

    A false target is lit when its jammer is, so it is offset by their distance along the track.
    A moving ship is offset too, so this number is only reported: the phase model weighs the band
    together with other evidence.
    """
    chip = np.nan_to_num(chip.astype(complex), posinf=0, neginf=0)
    steps = chip[1:] * chip[:-1].conj()
    power = np.abs(chip[1:]) ** 2 + np.abs(chip[:-1]) ** 2
    target = power > _TARGET_OVER_MEDIAN * np.median(power)
    turn = steps[target].sum() * steps[~target].sum().conj()
    return round(float(np.angle(turn)) / (2 * np.pi), 3) if turn else None
