"""What torch and Triton need of a device. The runner has a real one, and a rehearsal pretends."""

import os
import signal
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Protocol

Json = dict[str, Any]


class Kernel(Protocol):
    """One variant of a @triton.jit function."""

    name: str  # in its PTX, where no other variant has it
    types: list[Any]  # of its arguments, as Triton writes them

    @property
    def metadata(self) -> Any: ...

    def lower(self) -> Json:
        """Compiles it, and returns its `ptx` and `metadata`."""


class Host(ABC):
    """One call of solve."""

    def __init__(self, job: Json, call: Json) -> None:
        self.job = job
        self.tunes: bool = call["tunes"]
        self.choices: dict[str, int] = call["choices"]

    @abstractmethod
    def allocate(self, size: int) -> int:
        """Returns 0 where there is no room."""

    @abstractmethod
    def free(self, address: int) -> None: ...

    @abstractmethod
    def fill(self, address: int, byte: int, size: int) -> None: ...

    @abstractmethod
    def copy(self, to: int, source: int, size: int) -> None: ...

    @abstractmethod
    def upload(self, to: int, data: bytes) -> None: ...

    @abstractmethod
    def download(self, source: int, size: int) -> bytes: ...

    @abstractmethod
    def expect(self, kernel: Kernel) -> None:
        """Hears of a kernel that is about to be needed."""

    @abstractmethod
    def describe(self, kernel: Kernel) -> Json:
        """Its metadata, which has an `error` if it does not compile."""

    @abstractmethod
    def resources(self, kernel: Kernel) -> tuple[int, int]:
        """The registers and the bytes of local memory that each of its threads takes."""

    @abstractmethod
    def launch(self, kernel: Kernel, grid: Sequence[int], arguments: Sequence[Any]) -> None: ...

    @abstractmethod
    def measure_ms(self, work: Callable[[], None]) -> float:
        """How long the device takes for the launches that `work` makes."""

    @abstractmethod
    def report_choice(self, key: str, choice: int | None) -> None:
        """Hears which config an autotuner chose, or with None that it was not let tune."""


def die_if_killed(exit_code: int) -> None:
    """Only the judge can tell whether a child was killed for its memory or from outside."""
    if -exit_code in (signal.SIGKILL, signal.SIGTERM):
        os.kill(os.getpid(), -exit_code)


_current: list[Host] = []


def current() -> Host:
    return _current[0]


def set_current(host: Host) -> None:
    _current[:] = [host]
