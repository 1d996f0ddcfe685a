"""Calls solve for each round, in a new process that has not yet seen the file."""

import ctypes
import functools
import gc
import statistics
import sys
import traceback
from collections.abc import Callable, Sequence
from typing import Any

import torch

from warpjudge import driver, errors, host, relay, submission
from warpjudge.host import Json, Kernel
from warpjudge.launcher import Launcher

# Of what a call has read from the device, this much can be given to a rehearsal.
MOST_READ_BYTES = 32 << 10
READ_OVERHEAD_BYTES = 4
# For each of an autotuner's configs.
TUNING_RUNS = 7
TUNING_LIMIT_MS = 25
FLUSH_L2_MULTIPLE = 4
TRACEBACK_FRAMES = 20


def check(status: int) -> None:
    """The executor has usually given a verdict by now, which says more."""
    if status:
        raise RuntimeError(f"CUDA error {status}")


@functools.cache
def event_named(_name: str) -> int:
    event = ctypes.c_uint64()
    check(relay.create_event(event))
    return event.value


class Round(host.Host):
    def __init__(self, job: Json, call: Json) -> None:
        super().__init__(job, call)
        self.kernels: dict[str, Json] = call["kernels"]
        self.launchers: dict[str, Launcher] = {}
        self.reads: list[bytes] = []
        self.read_bytes = 0
        self.told_untuned = False

    def allocate(self, size: int) -> int:
        address = ctypes.c_uint64()
        relay.allocate(address, min(size, sys.maxsize))
        return address.value

    def free(self, address: int) -> None:
        relay.free(address)

    def fill(self, address: int, byte: int, size: int) -> None:
        check(relay.fill(address, byte, size, 0))

    def copy(self, to: int, source: int, size: int) -> None:
        check(relay.copy(to, source, size, relay.ON_DEVICE))

    def upload(self, to: int, data: bytes) -> None:
        buffer = ctypes.create_string_buffer(data)
        check(relay.copy(to, ctypes.addressof(buffer), len(data), relay.TO_DEVICE))

    def download(self, source: int, size: int) -> bytes:
        buffer = ctypes.create_string_buffer(size)
        check(relay.copy(ctypes.addressof(buffer), source, size, relay.TO_HOST))
        self.read_bytes += size + READ_OVERHEAD_BYTES
        if self.read_bytes <= MOST_READ_BYTES:
            self.reads.append(buffer.raw)
        return buffer.raw

    def expect(self, kernel: Kernel) -> None:
        pass

    def describe(self, kernel: Kernel) -> Json:
        if kernel.name not in self.kernels:
            question = {"wanted": kernel.name, "reads": [read.hex() for read in self.reads]}
            self.kernels = relay.ask(question)["kernels"]
        return self.kernels[kernel.name]

    def _launcher(self, kernel: Kernel) -> Launcher:
        if kernel.name not in self.launchers:
            self.launchers[kernel.name] = Launcher(kernel)
        return self.launchers[kernel.name]

    def resources(self, kernel: Kernel) -> tuple[int, int]:
        launcher = self._launcher(kernel)
        return launcher.registers, launcher.local_bytes

    def launch(self, kernel: Kernel, grid: Sequence[int], arguments: Sequence[Any]) -> None:
        self._launcher(kernel).launch(grid, arguments)

    def measure_ms(self, work: Callable[[], None]) -> float:
        size = FLUSH_L2_MULTIPLE * torch.cuda.get_device_properties().L2_cache_size
        flush = torch.empty(size, dtype=torch.uint8, device="cuda")
        start, end = event_named("start"), event_named("end")
        times_ms: list[float] = []
        while len(times_ms) < TUNING_RUNS and sum(times_ms) < TUNING_LIMIT_MS:
            # A timed round starts with a cold cache too. Meanwhile Python gets ahead of the device.
            flush.zero_()
            check(relay.record_event(start, 0))
            work()
            check(relay.record_event(end, 0))
            elapsed_ms = ctypes.c_float()
            check(relay.await_event(end) or relay.time_events(elapsed_ms, start, end))
            times_ms.append(elapsed_ms.value)
        return statistics.median_low(times_ms)

    def report_choice(self, key: str, choice: int | None) -> None:
        if choice is not None:
            relay.ask({"tuned": key, "choice": choice})
        elif not self.told_untuned:
            self.told_untuned = True
            relay.ask({"untuned": key})


def report(error: BaseException) -> None:
    failure = errors.describe_failure(error)
    frames = errors.own_frames(error)[-TRACEBACK_FRAMES:]
    if frames and failure["verdict"] == "runtime_error":
        lines = ["Traceback (most recent call last):\n", *traceback.format_list(frames)]
        print(*lines, failure["message"], sep="", file=sys.__stderr__)
    relay.ask({"failure": failure})


def main(job: Json) -> None:
    driver.install()
    # Or each call's collector would touch, and so copy, every page of the parent's objects.
    gc.freeze()
    relay.await_call()
    call = relay.ask({"begin": True})
    host.set_current(Round(job, call))
    try:
        submission.call_solve(call["arguments"])
    except BaseException as error:
        traceback.clear_frames(error.__traceback__)
        report(error)
    relay.finish_call()
