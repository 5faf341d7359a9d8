"""The options of `jamrec live` that choose and tune the radio."""

import argparse
import dataclasses

from ..errors import InputError
from ..live.radio import Radio, Tuning, at_delivered_rate
from ..radar import Radar
from ..terminal import notify
from .options import add_radar_argument
from .quantities import finite, positive, whole_number

MAX_CHANNELS = 256
HARDWARE_ONLY = ("gain", "antenna", "channel", "lo_offset", "clock_source", "time_source")


def add_radio_arguments(parser: argparse.ArgumentParser) -> None:
    add_radar_argument(parser, required=False)
    source = parser.add_argument_group("source").add_mutually_exclusive_group(required=True)
    source.add_argument(
        "--usrp", nargs="?", const="", metavar="ARGS", help="a USRP; ARGS such as addr=192.168.10.2"
    )
    source.add_argument("--soapy", metavar="ARGS", help="a SoapySDR radio, such as driver=lime")
    source.add_argument(
        "--iq-stream", metavar="ADDRESS", help="complex64 samples from a ZMQ PUB sink"
    )
    source.add_argument(
        "--simulate",
        nargs="?",
        const="tour",
        metavar="SCENE",
        help="no radio: tour (default), clean, crossing, formation, or a type such as ISRR",
    )
    option = parser.add_argument_group("tuning").add_argument
    option("--sample-rate", type=positive, metavar="HZ", help="default: the profile's")
    option("--frequency", "--freq", type=positive, metavar="HZ", help="default: carrier - offset")
    option("--gain", type=finite, metavar="DB", help="default: the radio's")
    option("--antenna", metavar="NAME", help="such as RX2")
    option("--channel", type=whole_number(0), metavar="N", help="default: 0")
    option("--lo-offset", type=finite, metavar="HZ", help="moves the DC spike out of the band")
    option("--clock-source", metavar="NAME", help="such as internal, external or gpsdo")
    option("--time-source", metavar="NAME", help="such as external or gpsdo, for PPS")


def load_radar(args: argparse.Namespace) -> Radar:
    """The profile at the rate that will be asked for."""
    if args.radar is not None:
        radar = Radar.load(args.radar)
    elif args.simulate is not None:
        from ..live.simulated import DEMO_RADAR

        radar = DEMO_RADAR
    else:
        raise InputError("give the radar's profile with --radar R.toml")
    if args.sample_rate is None and radar.sample_rate is None:
        raise InputError(f"give --sample-rate, or add sample_rate to {args.radar}")
    return at_delivered_rate(radar, args.sample_rate or radar.rate)


def open_radio(args: argparse.Namespace, radar: Radar) -> tuple[Radio, Radar]:
    """The chosen source, and the profile at the rate that it really delivers."""
    if args.usrp is None and args.soapy is None:
        return _open_software(args, radar), radar
    radio = _open_hardware(args, _tuning(args, radar))
    delivered = at_delivered_rate(radar, radio.sample_rate)
    if delivered is not radar:
        notify(
            f"the {radio.name} runs at {radio.sample_rate:.9g} S/s, not "
            f"{radar.rate:.9g}; using its rate"
        )
    return radio, delivered


def _tuning(args: argparse.Namespace, radar: Radar) -> Tuning:
    if radar.window is not None:
        raise InputError("a radio streams without range gates: remove window from the profile")
    frequency = args.frequency or (radar.carrier and radar.carrier - radar.offset)
    if not frequency:
        raise InputError(f"give --frequency, or add carrier to {args.radar}")
    if (args.channel or 0) >= MAX_CHANNELS:
        raise InputError(f"--channel counts from 0, and no radio has {MAX_CHANNELS} or more")
    given = {name: getattr(args, name) for name in HARDWARE_ONLY}
    given["gain_db"] = given.pop("gain")
    return dataclasses.replace(
        Tuning(radar.rate, frequency), **{k: v for k, v in given.items() if v is not None}
    )


def _open_hardware(args: argparse.Namespace, tuning: Tuning) -> Radio:
    driver = "gr-soapy" if args.usrp is None else "gr-uhd"
    try:
        if args.usrp is None:
            from ..live.soapy import open_soapy

            return open_soapy(args.soapy, tuning)
        from ..live.usrp import open_usrp

        return open_usrp(args.usrp, tuning)
    except ImportError as error:
        raise InputError(f"{driver} is not installed ({error}): add it to GNU Radio") from None
    except InputError:
        raise
    except (RuntimeError, ValueError, IndexError) as error:
        cause = " ".join(str(error).split())
        raise InputError(
            f"{driver} could not set the radio up: {cause}; check its connection and the options"
        ) from None


def _open_software(args: argparse.Namespace, radar: Radar) -> Radio:
    for name in (*HARDWARE_ONLY, "frequency"):
        if getattr(args, name) is not None:
            raise InputError(f"--{name.replace('_', '-')} needs --usrp or --soapy: leave it out")
    if args.simulate is None:
        from ..live.iq_stream import iq_stream_source

        return Radio("IQ stream", iq_stream_source(args.iq_stream), radar.rate, None)
    from ..live.simulated import simulated_source

    return Radio("simulator", simulated_source(radar, args.simulate), radar.rate, radar.carrier)
