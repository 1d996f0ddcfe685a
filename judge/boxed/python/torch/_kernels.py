"""The fills and copies that cudaMemset and cudaMemcpy cannot do. They are compiled like the
submission's own kernels, and are plain on purpose: they are not meant to solve a problem.
"""

import triton
import triton.language as tl

BLOCK = 1024
RANK = 4
SIDES = ["count", "n1", "n2", "n3"]
STRIDES = ["t0", "t1", "t2", "t3", "s0", "s1", "s2", "s3"]


@triton.jit(do_not_specialize=[*SIDES, *STRIDES, "bits"])
def torch_copy(
    to: tl.tensor,
    source: tl.tensor,
    bits: tl.int64,
    count: tl.int32,
    n1: tl.int32,
    n2: tl.int32,
    n3: tl.int32,
    t0: tl.int64,
    t1: tl.int64,
    t2: tl.int64,
    t3: tl.int64,
    s0: tl.int64,
    s1: tl.int64,
    s2: tl.int64,
    s3: tl.int64,
    DENSE: tl.constexpr,
    BLOCK: tl.constexpr,
) -> None:
    """Without a source, it stores `bits`."""
    index = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    if DENSE:
        to_offset = index
        source_offset = index
    else:
        i3, i2, i1, i0 = (
            index % n3,
            index // n3 % n2,
            index // n3 // n2 % n1,
            index // n3 // n2 // n1,
        )
        to_offset = i0 * t0 + i1 * t1 + i2 * t2 + i3 * t3
        source_offset = i0 * s0 + i1 * s1 + i2 * s2 + i3 * s3
    if source is None:
        value = bits
    else:
        value = tl.load(source + source_offset, mask=index < count)
    tl.store(to + to_offset, value.to(to.dtype.element_ty), mask=index < count)


@triton.jit(do_not_specialize=["count", "start", "step"])
def torch_arange(
    to: tl.tensor, count: tl.int32, start: tl.float64, step: tl.float64, BLOCK: tl.constexpr
) -> None:
    index = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    value = start + index.to(tl.float64) * step
    tl.store(to + index, value.to(to.dtype.element_ty), mask=index < count)
