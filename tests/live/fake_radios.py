"""Stand-ins for gr-uhd's and gr-soapy's sources that refuse any call the real binding would.

No real source is ever constructed: that would run device discovery, which broadcasts.
"""

import re

from gnuradio import soapy, uhd

TYPES = {
    "float": (int, float),
    "int": int,
    "bool": bool,
    "str": str,
    "device_addr_t": (str, uhd.device_addr_t),
    "stream_args_t": uhd.stream_args_t,
    "time_spec_t": uhd.time_spec_t,
    "tune_request_t": uhd.tune_request_t,
    "List[str]": list,
    "list[str]": list,
}


def accepts(method, args):
    """Whether one of the overloads that pybind11 lists in the docstring takes these arguments."""
    for signature in re.findall(r"\(self: [\w.]+(.*)\) ->", method.__doc__):
        parameters = re.findall(r", \w+: ([\w.\[\]]+)( =)?", signature)
        wanted = [TYPES.get(name.rpartition(".")[2], ()) for name, _ in parameters]
        required = sum(not default for _, default in parameters)
        if required <= len(args) <= len(wanted) and all(map(isinstance, args, wanted)):
            return True
    return False


class FakeSource:
    """Getters return `answers[name]`, calling it if it is a function. `calls` keeps the order."""

    def __init__(self, binding, answers):
        self._binding, self.answers, self.calls = binding, answers, []

    def __call__(self, *args):
        self._record("__init__", args)
        return self

    def __getattr__(self, name):
        def method(*args):
            self._record(name, args)
            answer = None if name.startswith("set_") else self.answers[name]
            return answer(*args) if callable(answer) else answer

        return method

    def _record(self, name, args):
        assert accepts(getattr(self._binding, name), args), f"the binding refuses {name}{args}"
        self.calls.append((name, args))

    def arguments(self, name):
        return next(args for called, args in reversed(self.calls) if called == name)

    def order(self, *names):
        return [called for called, _ in self.calls if called in names]


def fake_usrp(monkeypatch, **answers):
    edges = iter(range(10**6))
    usual = {
        "get_samp_rate": 25e6,
        "get_center_freq": 3e9,
        "get_antennas": ["TX/RX", "RX2"],
        "get_clock_sources": ["internal", "external", "gpsdo"],
        "get_time_sources": ["none", "internal", "external", "gpsdo"],
        "get_mboard_sensor_names": ["ref_locked", "gps_time"],
        "get_mboard_sensor": lambda name, _: (
            uhd.sensor_value_t(name, 1_800_000_000, "s", "%d")
            if name == "gps_time"
            else uhd.sensor_value_t(name, True, "locked", "unlocked")
        ),
        "get_time_last_pps": lambda _: uhd.time_spec(float(next(edges))),
    }
    fake = FakeSource(uhd.usrp_source, usual | answers)
    monkeypatch.setattr(uhd, "usrp_source", fake)
    return fake


def fake_soapy(monkeypatch, **answers):
    usual = {
        "get_sample_rate": 25e6,
        "get_frequency": 3e9,
        "has_gain_mode": True,
        "list_antennas": ["LNAH", "LNAW"],
        "list_clock_sources": ["internal", "external"],
        "list_time_sources": ["internal", "external"],
    }
    fake = FakeSource(soapy.source, usual | answers)
    monkeypatch.setattr(soapy, "source", fake)
    return fake
