"""The receiving end of a ZMQ stream."""

import zmq

from ..errors import InputError
from ..publisher import complete_address


def subscribe(address: str, max_message_bytes: int) -> zmq.Socket:
    """Connects, and keeps reconnecting, to a publisher that need not be running yet."""
    socket: zmq.Socket = zmq.Context.instance().socket(zmq.SUB)
    socket.linger = 0
    socket.maxmsgsize = max_message_bytes
    socket.subscribe(b"")
    try:
        socket.connect(complete_address(address))
    except zmq.ZMQError:
        socket.close()
        raise InputError(
            f"cannot connect to {address!r}: give an address such as tcp://127.0.0.1:5555"
        ) from None
    return socket
