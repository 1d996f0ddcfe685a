"""Stands where Triton's CUDA driver and its cache of compiled kernels would."""

import hashlib
import importlib
import re
from collections.abc import Callable
from functools import cached_property
from types import SimpleNamespace
from typing import Any

import torch
import triton
from triton._C.libtriton import ir
from triton.backends.compiler import GPUTarget
from triton.backends.nvidia.compiler import ptx_get_version
from triton.compiler.compiler import make_backend
from triton.runtime import autotuner

from warpjudge import host
from warpjudge.autotuner import Autotuner
from warpjudge.errors import FILE_NAME, RejectedError, describe_compile_error
from warpjudge.host import Json

WARP_THREADS = 32
TENSOR_MEMORY_COLUMNS = 512
LATE_IMPORTS = (
    "compiler.code_generator",
    "experimental.gluon.nvidia.hopper",
    "language.extra.cuda",
    "tools.tensor_descriptor",
)
# What a launch, ptxas and the judge need to know.
METADATA = (
    "num_warps",
    "num_ctas",
    "cluster_dims",
    "num_stages",
    "shared",
    "tmem_size",
    "global_scratch_size",
    "global_scratch_align",
    "launch_cooperative_grid",
    "launch_pdl",
    "tensordesc_meta",
    "enable_fp_fusion",
    "rounds_to_tf32",
)


def _locate_in_file(ptx: str) -> str:
    """Gives code from Triton's library, such as tl.sum, the line that called it."""
    own = re.search(rf'^\t\.file\t(\d+) "(?:[^"]*/)?{FILE_NAME}"', ptx, re.MULTILINE)
    if not own:
        return ptx
    pattern = rf"^\t\.loc\t[\d ]+//.*?\b{FILE_NAME}:(\d+):(\d+).*$"
    return re.sub(pattern, rf"\t.loc\t{own[1]} \1 \2", ptx, flags=re.MULTILINE)


class Kernel:
    """Takes the place of triton.compile, and of the CompiledKernel that it returns."""

    function = packed_metadata = None

    def __init__(self, source: Any, target: Any = None, options: Json | None = None) -> None:
        self.src = source
        self.types = list(source.signature.values())
        self._options = options or {}
        digest = hashlib.sha256(f"{source.hash()}{sorted(self._options.items())}".encode())
        plain = re.sub(r"\W", "_", source.name, flags=re.ASCII)[:100]
        # Mangled as plain(hDIGEST), for the tools leave out a function's parameters.
        self.name = f"_Z{len(plain)}{plain}16h{digest.hexdigest()[:15]}"
        host.current().expect(self)

    def _lower(self) -> Json:
        target = Driver.get_current_target()
        backend = make_backend(target)
        ptx_version = ptx_get_version(host.current().job["toolkit"])
        options = backend.parse_options({**self._options, "ptx_version": ptx_version})
        stages: dict[str, Callable[[Any, Json], Any]] = {}
        backend.add_stages(stages, options, self.src.language)
        del stages["cubin"]
        context = ir.context()
        ir.load_dialects(context)
        backend.load_dialects(context)
        self.src.fn._repr = lambda _: self.name
        code = self.src.make_ir(
            target,
            options,
            backend.get_codegen_implementation(options),
            backend.get_module_map(),
            context,
        )
        metadata = {"target": target, **vars(options)}
        for stage in stages.values():
            code = stage(code, metadata)
        # tf32x3 converts its inputs, to multiply what that leaves over too.
        metadata["rounds_to_tf32"] = ".tf32.tf32" in code and "cvt.rna.tf32" not in code
        return {
            "ptx": _locate_in_file(code),
            "metadata": {name: metadata.get(name) for name in METADATA},
        }

    def lower(self) -> Json:
        try:
            return self._lower()
        except Exception as error:
            code = self.src.fn.fn.__code__
            line = code.co_firstlineno if code.co_filename == FILE_NAME else 0
            return {"metadata": {"error": describe_compile_error(error, line)}}

    @cached_property
    def metadata(self) -> SimpleNamespace:
        """Raises where the kernel does not compile, or does not fit the device."""
        described = host.current().describe(self)
        if "error" in described:
            raise RejectedError(described["error"])
        device = torch.cuda.get_device_properties()
        for needed, limit, what in (
            (described["shared"], device.shared_memory_per_block_optin, "shared memory"),
            (described["num_warps"] * WARP_THREADS, device.max_threads_per_block, "threads"),
            (described["tmem_size"] or 0, TENSOR_MEMORY_COLUMNS, "tensor memory"),
        ):
            if needed > limit:
                raise triton.OutOfResources(needed, limit, what)
        return SimpleNamespace(name=self.src.name, **described)

    def _init_handles(self) -> None:
        """Triton's tutorials call this before they read n_regs."""

    @property
    def n_regs(self) -> int:
        return host.current().resources(self)[0]

    @property
    def n_spills(self) -> int:
        return host.current().resources(self)[1] // 4

    def launch_metadata(self, *_: Any) -> None:
        return None

    def run(self, x: int, y: int, z: int, *rest: Any) -> None:
        # A stream, a function, two kinds of metadata and two hooks come before the arguments.
        host.current().launch(self, (x, y, z), rest[6:])

    def __getitem__(self, grid: tuple[int, ...]) -> Callable[..., None]:
        return lambda *arguments, stream=None: host.current().launch(
            self, (*grid, 1, 1)[:3], arguments
        )


class Driver:
    @property
    def utils(self) -> "Driver":
        return self

    @staticmethod
    def get_current_target() -> Any:
        return GPUTarget("cuda", host.current().job["capability"], WARP_THREADS)

    @staticmethod
    def get_current_device() -> int:
        return 0

    @staticmethod
    def get_current_stream(_device: int = 0) -> int:
        return 0

    @staticmethod
    def get_active_torch_device() -> torch.device:
        return torch.device("cuda", 0)

    @staticmethod
    def get_device_properties(_device: int = 0) -> dict[str, int]:
        device = torch.cuda.get_device_properties()
        return {
            "max_shared_mem": device.shared_memory_per_block_optin,
            "max_num_regs": device.regs_per_multiprocessor,
            "multiprocessor_count": device.multi_processor_count,
            "warpSize": WARP_THREADS,
        }


def install() -> None:
    triton.runtime.driver.set_active(Driver())
    triton.compile = triton.compiler.compile = Kernel
    autotuner.Autotuner = triton.runtime.Autotuner = Autotuner
    # Triton imports these when it first needs them, which would be once in each forked process.
    for name in LATE_IMPORTS:
        importlib.import_module(f"triton.{name}")
