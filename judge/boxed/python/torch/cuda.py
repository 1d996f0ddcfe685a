"""The one device. All work goes to one stream, in order."""

from types import SimpleNamespace
from typing import Any

from torch._creation import no_grad as device
from torch._missing import Missing, missing
from torch._tensor import OutOfMemoryError
from warpjudge import host

__all__ = ["OutOfMemoryError", "device"]


def is_available() -> bool:
    return True


def device_count() -> int:
    return 1


def current_device() -> int:
    return 0


def get_device_capability(_device: Any = None) -> tuple[int, int]:
    """That which Triton compiles for."""
    return divmod(int(host.current().job["capability"]), 10)


def get_device_properties(device: Any = None) -> SimpleNamespace:
    major, minor = get_device_capability()
    return SimpleNamespace(major=major, minor=minor, **host.current().job["device"])


def get_device_name(device: Any = None) -> str:
    return str(get_device_properties().name)


def synchronize(device: Any = None) -> None:
    """Whatever reads from the device waits for it anyway."""


set_device = empty_cache = synchronize


def __getattr__(name: str) -> Missing:
    return missing(__name__, name)
