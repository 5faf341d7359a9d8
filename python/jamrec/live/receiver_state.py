"""What `jamrec watch` knows of one receiver, from its records and from their absence."""

from dataclasses import dataclass

from ..errors import InputError
from ..records import Record, decode
from .narration import narrate, totals, verdict


@dataclass
class ReceiverState:
    """Times are monotonic seconds. `hear` and `check` return what is news, if anything."""

    address: str
    timeout_s: float
    heard_at: float
    state: str = "waiting"
    verdict: str = ""
    totals: str = ""
    _files_left: int = 0
    _a_file_failed: bool = False
    _samples: int | None = None
    _complained: bool = False

    def hear(self, message: bytes, now: float) -> list[str]:
        try:
            record = decode(message)
            news = self._absorb(record)
        except InputError as error:
            return self._complain(str(error))
        except (KeyError, TypeError, ValueError):
            return self._complain("a record lacks the usual fields")
        self.heard_at = now
        return news

    def check(self, now: float) -> list[str]:
        if now - self.heard_at < self.timeout_s:
            return []
        if self.state in ("running", "NO SAMPLES"):
            self.state, self.verdict = "DEAD", ""
            return [f"DEAD: nothing heard for {self.timeout_s:g} s"]
        if self.state == "waiting":
            self.state = "NO ANSWER"
            return [f"no answer in {self.timeout_s:g} s; is it running with --zmq?"]
        return []

    @property
    def exit_status(self) -> int | None:
        """None until it has run and stopped."""
        if self.state == "DEAD" or (self.state in ("ended", "FAILED") and not self._files_left):
            return int(self.state != "ended" or self._a_file_failed)
        return None

    def summary(self) -> str:
        return "  ".join(filter(None, (f"{self.state:<10}", self.verdict, self.totals)))

    def _absorb(self, record: Record) -> list[str]:
        line, state, previous = narrate(record), self._state_after(record), self.state
        news = [line] if line else []
        if record["type"] in ("start", "error"):
            self._files_left = record.get("files_left", 0)
            self._a_file_failed |= record["type"] == "error" and "files_left" in record
        if record["type"] == "cpi":
            latest = verdict(record)
            # Whoever joins in the middle of a spell has missed its event.
            if not self.verdict:
                news.append(f"CPI {record['seq']}: {latest}")
            self.verdict = latest
        elif "classified" in record:
            self.totals = f"({totals(record)})"
        if state != previous:
            if state == "NO SAMPLES":
                news.append("alive, but its radio delivers no samples")
            elif state == "running" and previous in ("DEAD", "NO SAMPLES"):
                news.insert(0, "back again")
        if state != "running":
            self.verdict = ""
        self.state = state
        return news

    def _state_after(self, record: Record) -> str:
        match record["type"]:
            case "error":
                return "FAILED"
            case "end":
                return "FAILED" if self.state == "FAILED" else "ended"
            case "event" if self.state == "FAILED":
                return "FAILED"
            case "heartbeat":
                before, self._samples = self._samples, record["samples"]
                return "NO SAMPLES" if before == self._samples else "running"
        return "running"

    def _complain(self, cause: str) -> list[str]:
        """Once only: a wrong port may deliver thousands of messages a second."""
        first, self._complained = not self._complained, True
        return [f"ignoring unreadable messages: {cause}"] if first else []
