"""Calls solve for each case with no device, and compiles each kernel that it would launch.

A kernel is compiled in a process of its own, while the call goes on. Nothing here need be
complete: a kernel that a rehearsal misses is compiled when the runner asks for it. That rehearsal
is `wanted` for one kernel, and is given what the runner has read from the device so far.
"""

import contextlib
import io
import json
import os
import resource
import selectors
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NoReturn

from warpjudge import driver, host, submission
from warpjudge.errors import FILE_NAME, RejectedError, error_at
from warpjudge.host import Json, Kernel

RECORDS_FD = 3
EXIT_REJECTED = 1
# Of processor time, so that a busy host changes nothing. Host code that needs more may never end,
# which the runner finds out.
CALL_LIMIT_S = 1
ALL_CALLS_LIMIT_S = 10
# A loop may wait for ever for a value that only a kernel would write.
MOST_GUESSES = 16
ALIGNMENT = 512
ASSUMED_REGISTERS = 32


class StopCallError(BaseException):
    pass


class Discarded(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)


def write_record(record: Json) -> None:
    """One write to a file that is open for appending, so that no two records mix."""
    os.write(RECORDS_FD, json.dumps(record).encode() + b"\n")


@contextlib.contextmanager
def clock_stopped() -> Iterator[None]:
    left_s, _ = signal.setitimer(signal.ITIMER_PROF, 0)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, left_s)


class Compiler:
    def __init__(self, job: Json) -> None:
        self.job = job
        self.metadata: dict[str, Json] = job["kernels"]
        self.started = set(self.metadata)
        self.workers = selectors.PollSelector()
        self.needed: dict[str, str] = {}  # the first case that is sure to launch each kernel
        self.errors: list[Json] = []

    def start(self, kernel: Kernel) -> None:
        if kernel.name in self.started or len(self.started) >= self.job["most_kernels"]:
            return
        with clock_stopped():
            while len(self.workers.get_map()) >= self.job["workers"]:
                self._collect()
            reader, writer = os.pipe()
            process = os.fork()
            if not process:
                self._work(kernel, writer)
            os.close(writer)
            self.workers.register(reader, selectors.EVENT_READ, (kernel.name, process))
            self.started.add(kernel.name)
        if kernel.name == self.job.get("wanted"):
            signal.setitimer(signal.ITIMER_PROF, CALL_LIMIT_S)

    @staticmethod
    def _work(kernel: Kernel, writer: int) -> NoReturn:
        try:
            _, most = resource.getrlimit(resource.RLIMIT_DATA)
            resource.setrlimit(resource.RLIMIT_DATA, (most, most))
            sys.stdout = sys.__stdout__
            lowered = kernel.lower()
            write_record({"name": kernel.name, **lowered})
            os.write(writer, json.dumps(lowered["metadata"]).encode())
        finally:
            os._exit(0)

    def _collect(self) -> None:
        for ready, _ in self.workers.select():
            name, process = ready.data
            self.workers.unregister(ready.fd)
            with open(ready.fd, "rb") as pipe:
                text = pipe.read()
            host.die_if_killed(os.waitstatus_to_exitcode(os.waitpid(process, 0)[1]))
            crash = error_at(0, 0, "Triton's compiler crashed, perhaps for lack of memory")
            self.metadata[name] = json.loads(text) if text else {"error": crash}
            if not text:
                write_record({"name": name, "metadata": self.metadata[name]})

    def wait_for(self, kernel: Kernel) -> Json:
        with clock_stopped():
            while kernel.name not in self.metadata:
                if not self.workers.get_map():
                    raise StopCallError
                self._collect()
        return self.metadata[kernel.name]

    def reject(self, error: Json, label: str | None) -> None:
        if not any(known["line"] == error["line"] for known in self.errors):
            self.errors.append(error)
            place = f"{FILE_NAME}:{error['line']}:{error['column']}: " if error["line"] else ""
            case = f" (with {label})" if label else ""
            print(f"{place}error: {error['message']}{case}", file=sys.__stdout__)

    def finish(self) -> NoReturn:
        signal.setitimer(signal.ITIMER_PROF, 0)
        while self.workers.get_map():
            self._collect()
        for name, label in self.needed.items():
            if "error" in self.metadata.get(name, {}):
                self.reject(self.metadata[name]["error"], label)
        os._exit(EXIT_REJECTED if self.errors else 0)


class Rehearsal(host.Host):
    def __init__(self, compiler: Compiler, call: Json) -> None:
        super().__init__(compiler.job, call)
        self.compiler = compiler
        self.reads = [bytes.fromhex(read) for read in reversed(call.get("reads", []))]
        self.guesses = 0
        self.next_address = 1 << 44
        # An error in the first case is seldom about the case.
        self.label = "" if call is self.job["calls"][0] else call["label"]

    @property
    def is_sure(self) -> bool:
        """Whether the runner will do the same. A replay leaves the verdict to it anyway."""
        return not self.guesses and "wanted" not in self.job

    def allocate(self, size: int) -> int:
        address = self.next_address
        self.next_address += (size // ALIGNMENT + 1) * ALIGNMENT
        return address

    def free(self, address: int) -> None:
        pass

    def fill(self, address: int, byte: int, size: int) -> None:
        pass

    def copy(self, to: int, source: int, size: int) -> None:
        pass

    def upload(self, to: int, data: bytes) -> None:
        pass

    def download(self, source: int, size: int) -> bytes:
        if self.reads:
            return self.reads.pop()
        self.guesses += 1
        if self.guesses > MOST_GUESSES:
            raise StopCallError
        return bytes(size)

    def expect(self, kernel: Kernel) -> None:
        self.compiler.start(kernel)

    def describe(self, kernel: Kernel) -> Json:
        return self.compiler.wait_for(kernel)

    def resources(self, kernel: Kernel) -> tuple[int, int]:
        self.guesses = max(self.guesses, 1)
        return ASSUMED_REGISTERS, 0

    def launch(self, kernel: Kernel, grid: Sequence[int], arguments: Sequence[Any]) -> None:
        if self.is_sure:
            self.compiler.needed.setdefault(kernel.name, self.label)

    def measure_ms(self, work: Callable[[], None]) -> float:
        return 0

    def report_choice(self, key: str, choice: int | None) -> None:
        pass


def rehearse(compiler: Compiler, call: Json) -> None:
    rehearsal = Rehearsal(compiler, call)
    host.set_current(rehearsal)
    # The runner meets any other failure again, and reports it with its case.
    with contextlib.suppress(BaseException):
        try:
            submission.call_solve(call["arguments"])
        except RejectedError as error:
            if rehearsal.is_sure:
                compiler.reject(error.error, rehearsal.label)


def main(job: Json) -> None:
    driver.install()
    compiler = Compiler(job)
    # From here on, whatever goes wrong may be the submission's doing.
    write_record({"started": True})
    sys.stdout = sys.stderr = Discarded()
    _, most = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (min(job["host_bytes"], most), most))
    signal.signal(signal.SIGPROF, lambda *_: compiler.finish())
    vars(time)["sleep"] = lambda _: None
    for call in job["calls"]:
        if not compiler.errors and time.process_time() < ALL_CALLS_LIMIT_S:
            signal.setitimer(signal.ITIMER_PROF, 0 if "wanted" in job else CALL_LIMIT_S)
            rehearse(compiler, call)
    compiler.finish()
