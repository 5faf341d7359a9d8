"""A USRP through gr-uhd."""

import time
from collections.abc import Callable
from typing import Any

from gnuradio import uhd

from ..errors import InputError
from .radio import Radio, Tuning, require_choice, require_tuned

LOCK_TIMEOUT_S = 3.0
BOARD = 0


def open_usrp(device_args: str, tuning: Tuning) -> Radio:
    stream = uhd.stream_args(cpu_format="fc32", channels=[tuning.channel])
    # From here on, gr-uhd numbers the one streamed channel 0, whichever it is on the device.
    source = uhd.usrp_source(device_args, stream)
    if tuning.clock_source:
        _select_clock(source, tuning.clock_source)
    source.set_samp_rate(tuning.sample_rate)
    if tuning.antenna:
        source.set_antenna(require_choice("--antenna", tuning.antenna, source.get_antennas(0)), 0)
    if tuning.gain_db is not None:
        source.set_gain(tuning.gain_db, 0)
    source.set_center_freq(uhd.tune_request(tuning.frequency, tuning.lo_offset), 0)
    sample_rate, frequency = source.get_samp_rate(), source.get_center_freq(0)
    require_tuned(tuning.frequency, frequency, sample_rate)
    # Last, because a new rate can change the master clock that the device's time counts.
    _set_time(source, tuning.time_source)
    return Radio("USRP", source, sample_rate, frequency)


def _select_clock(source: Any, wanted: str) -> None:
    name = require_choice("--clock-source", wanted, source.get_clock_sources(BOARD))
    source.set_clock_source(name, BOARD)
    if name != "internal" and "ref_locked" in source.get_mboard_sensor_names(BOARD):
        _wait_for(
            lambda: source.get_mboard_sensor("ref_locked", BOARD).to_bool(),
            f"the USRP did not lock to its {name} clock; check the reference, "
            "or leave out --clock-source",
        )


def _set_time(source: Any, wanted: str | None) -> None:
    """Make device time UTC, so that records of several receivers can be compared."""
    name = wanted and require_choice("--time-source", wanted, source.get_time_sources(BOARD))
    if name:
        source.set_time_source(name, BOARD)
    if name not in ("external", "gpsdo"):
        source.set_time_now(uhd.time_spec(time.time()), uhd.ALL_MBOARDS)
        return
    _wait_for_pps(source, name)
    if name == "gpsdo":
        second = source.get_mboard_sensor("gps_time", BOARD).to_int()
    else:
        second = round(time.time())
    source.set_time_next_pps(uhd.time_spec(second + 1, 0.0))
    # Streaming across the edge that loads the time would look like a gap of decades.
    _wait_for_pps(source, name)


def _wait_for_pps(source: Any, name: str) -> None:
    previous = source.get_time_last_pps(BOARD).get_real_secs()
    _wait_for(
        lambda: source.get_time_last_pps(BOARD).get_real_secs() != previous,
        f"no PPS from the USRP's {name} time source; check the cable, or leave out --time-source",
    )


def _wait_for(condition: Callable[[], bool], complaint: str) -> None:
    deadline = time.monotonic() + LOCK_TIMEOUT_S
    while not condition():
        if time.monotonic() > deadline:
            raise InputError(complaint)
        time.sleep(0.02)
