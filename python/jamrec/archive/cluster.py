"""Workers of a Dask cluster. They must see the recordings, and any model, at the same paths."""

from collections.abc import Callable
from pathlib import Path

from ..errors import InputError, RunError
from .job import Outcome, Settings, failed, replay_file

_CONNECT_TIMEOUT_S = 10


class ClusterWorkers:
    """A client of the scheduler at `address`, which it leaves running."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
            from distributed.comm import get_address_host_port
        except ImportError:
            raise InputError('--cluster needs Dask: pip install "dask[distributed]"') from None
        try:
            get_address_host_port(address)  # Client hangs on to an address that it cannot parse
            self._client = Client(address, timeout=_CONNECT_TIMEOUT_S, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"no Dask scheduler answers at {address} ({error}): start one, or drop --cluster"
            ) from None
        self.count = sum(self._client.nthreads().values())
        if self.count == 0:
            self.close()
            raise InputError(f"the Dask cluster at {address} has no workers: start some")

    def submit(self, path: Path, settings: Settings) -> Callable[[], Outcome]:
        """Queues a recording, and returns the call that waits for its outcome."""
        from distributed import KilledWorker

        # Not pure: the same path may hold other samples tomorrow.
        future = self._client.submit(replay_file, path, settings, pure=False)

        def outcome() -> Outcome:
            try:
                return future.result()
            except KilledWorker:
                return failed(path, "every Dask worker that tried to read it died")
            except Exception as error:
                raise RunError(f"the Dask cluster failed: {error!r}") from error

        return outcome

    def close(self) -> None:
        """Abandons whatever is still running."""
        self._client.close()
