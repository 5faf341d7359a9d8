"""Any SoapySDR radio through gr-soapy."""

from gnuradio import soapy

from .radio import Radio, Tuning, require_choice, require_tuned


def open_soapy(device_args: str, tuning: Tuning) -> Radio:
    # gr-soapy streams channels 0 to N-1, so those below the wanted one come along unused.
    channel, outputs = tuning.channel, tuning.channel + 1
    tune_args = f"OFFSET={tuning.lo_offset!r}" if tuning.lo_offset else ""
    source = soapy.source(device_args, "fc32", outputs, "", "", [tune_args], [""])
    if tuning.clock_source:
        offered = source.list_clock_sources()
        source.set_clock_source(require_choice("--clock-source", tuning.clock_source, offered))
    if tuning.time_source:
        offered = source.list_time_sources()
        source.set_time_source(require_choice("--time-source", tuning.time_source, offered))
    for streamed in range(outputs):
        source.set_sample_rate(streamed, tuning.sample_rate)
    if tuning.antenna:
        offered = source.list_antennas(channel)
        source.set_antenna(channel, require_choice("--antenna", tuning.antenna, offered))
    if source.has_gain_mode(channel):
        # Automatic gain would move the noise floor whenever a jammer comes on.
        source.set_gain_mode(channel, False)
    if tuning.gain_db is not None:
        source.set_gain(channel, tuning.gain_db)
    source.set_frequency(channel, tuning.frequency)
    sample_rate, frequency = source.get_sample_rate(channel), source.get_frequency(channel)
    require_tuned(tuning.frequency, frequency, sample_rate)
    return Radio("Soapy radio", source, sample_rate, frequency, outputs)
