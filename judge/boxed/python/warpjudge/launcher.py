"""Lays out a kernel's parameters as Triton's own launcher does, and sends them to the relay."""

import ctypes
import operator
import struct
from collections.abc import Iterator, Sequence
from typing import Any

import torch
from triton.backends.nvidia.driver import TMA_DTYPE_DEVICE_TO_HOST
from triton.runtime import _allocation

from warpjudge import relay
from warpjudge.host import Json, Kernel

MOST_PARAMETERS = 512
TENSOR_MAP_BYTES = 128
L2_PROMOTION_128_BYTES = 2
FLOATS = {
    "fp16": torch.float16,
    "bf16": torch.bfloat16,
    "fp32": torch.float32,
    "fp64": torch.float64,
}


def _integer(value: Any, size: int) -> bytes:
    return (operator.index(value) % (1 << 8 * size)).to_bytes(size, "little")


def _pointer(value: Any) -> bytes:
    if not getattr(value, "is_cuda", True):
        raise ValueError("Pointer argument cannot be accessed from Triton (cpu tensor?)")
    return _integer(value.data_ptr() if hasattr(value, "data_ptr") else value or 0, 8)


def _tensor_map(descriptor: Any, layout: Json) -> bytes:
    rank = len(descriptor.shape)
    strides = [stride * layout["elem_size"] for stride in reversed(descriptor.strides[:-1])]
    encoded = ctypes.create_string_buffer(TENSOR_MAP_BYTES)
    status = relay.encode_tensor_map(
        encoded,
        TMA_DTYPE_DEVICE_TO_HOST[layout["elem_type"]],
        rank,
        descriptor.base.data_ptr(),
        (ctypes.c_uint64 * rank)(*reversed(descriptor.shape)),
        (ctypes.c_uint64 * rank)(*strides),
        (ctypes.c_uint32 * rank)(*reversed(layout["block_size"])),
        (ctypes.c_uint32 * rank)(*[1] * rank),
        0,
        layout["swizzle"],
        L2_PROMOTION_128_BYTES,
        descriptor.padding == "nan",
    )
    if status:
        raise ValueError("the tensor descriptor's shape, strides or block shape are not valid")
    return encoded.raw


def _descriptor(descriptor: Any, layout: Json | None) -> Iterator[bytes]:
    """Before Hopper, Triton turns a descriptor into a pointer and its bounds."""
    if layout:
        yield _tensor_map(descriptor, layout)
    else:
        yield _pointer(descriptor.base)
        yield from (_integer(side, 8) for side in (*descriptor.shape, *descriptor.strides))
        yield _integer(descriptor.padding == "nan", 1)
    yield from (_integer(side, 4) for side in descriptor.shape)
    yield from (_integer(stride, 8) for stride in descriptor.strides)


def _parameters(
    types: Sequence[Any], values: Sequence[Any], layouts: Iterator[Json]
) -> Iterator[bytes]:
    for kind, value in zip(types, values, strict=False):
        if isinstance(kind, tuple):
            yield from _parameters(kind, value, layouts)
        elif kind[0] == "*":
            yield _pointer(value)
        elif kind in FLOATS:
            yield FLOATS[kind].pack(value)
        elif kind.startswith("tensordesc"):
            yield from _descriptor(value, next(layouts, None))
        elif kind != "constexpr":
            yield _integer(value, (int(kind[1:]) + 7) // 8)


class Launcher:
    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel
        found = (ctypes.c_int * (5 + MOST_PARAMETERS))()
        if relay.find_kernel(kernel.name.encode(), kernel.metadata.shared, found):
            raise RuntimeError("the device has no such kernel")
        self.number, self.registers, self.local_bytes, total_bytes, count = found[:5]
        offsets = [*found[5 : 5 + count], total_bytes]
        sizes = map(operator.sub, offsets[1:], offsets)
        # A tensor map is aligned within the constant bank, so even the first may follow a gap.
        self.layout = struct.Struct(f"{offsets[0]}x" + "".join(f"{size}s" for size in sizes))

    def launch(self, grid: Sequence[int], arguments: Sequence[Any]) -> None:
        x, y, z = map(operator.index, grid)
        if min(x, y, z) <= 0:
            return
        if max(x, y, z) >= 1 << 31:
            raise OverflowError(f"the grid {x, y, z} is too large")
        about = self.kernel.metadata
        scratch = None
        if about.global_scratch_size:
            size = x * y * z * about.num_ctas * about.global_scratch_size
            scratch = _allocation._allocator.get()(size, about.global_scratch_align, 0)
        layouts = iter(about.tensordesc_meta or ())
        # The last is for Triton's profiler.
        parameters = self.layout.pack(
            *_parameters(self.kernel.types, arguments, layouts), _pointer(scratch), _pointer(None)
        )
        # Triton 3.5 may spread a cluster over all three axes.
        cluster = about.cluster_dims or (about.num_ctas, 1, 1)
        status = relay.launch(
            *(self.number, x, y, z, about.num_warps, *cluster, about.shared),
            *(about.launch_cooperative_grid, about.launch_pdl, parameters, len(parameters)),
        )
        if status:
            raise RuntimeError(f"the launch failed with CUDA error {status}")
