"""A simulated radio, for trying everything with no hardware. Nothing is transmitted."""

from ..errors import InputError
from ..radar import Radar
from ..simulation.scenarios import SCENARIOS, scenario
from .virtual_radio import virtual_radio

# Slow enough for any laptop to simulate in real time, and for the eye to follow.
DEMO_RADAR = Radar(
    sample_rate=2e6, bandwidth=1.2e6, pulse_width=200e-6, pri=1e-3, pulses=64, carrier=1.3e9
)
SPELL_S = 1.5
MIN_SPELL_CPIS = 12


class simulated_source(virtual_radio):
    """An endless scene of `simulation.scenarios`; `busy` adds clutter and transmit leakage."""

    def __init__(
        self, radar: Radar, scene: str = "tour", busy: bool = False, seed: int = 0
    ) -> None:
        if scene not in SCENARIOS:
            raise InputError(f"no scene is called {scene!r}: choose from {', '.join(SCENARIOS)}")
        spell_cpis = max(MIN_SPELL_CPIS, round(SPELL_S / (radar.pulses * radar.pri)))
        cpis = (cpi.iq for cpi in scenario(scene, radar, seed, busy, spell_cpis=spell_cpis))
        super().__init__(cpis, radar.rate, radar.carrier or 0.0)
