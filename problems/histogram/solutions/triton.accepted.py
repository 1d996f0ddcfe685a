# Programs count into one of several copies of the histogram, so that few atomics collide.
import torch
import triton
import triton.language as tl

COPIES = tl.constexpr(32)


@triton.jit
def count(x, copies, n, bins, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    own = copies + tl.program_id(0) % COPIES * bins
    tl.atomic_add(own + tl.load(x + i, mask=i < n), 1, mask=i < n, sem="relaxed")


@triton.jit
def merge(copies, histogram, bins, BLOCK: tl.constexpr):
    b = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    counts = tl.load(copies + tl.arange(0, COPIES)[:, None] * bins + b, mask=b < bins)
    tl.store(histogram + b, tl.sum(counts, axis=0), mask=b < bins)


def solve(input: torch.Tensor, histogram: torch.Tensor, N: int, num_bins: int) -> None:
    copies = histogram.new_zeros(COPIES.value, num_bins)
    count[(triton.cdiv(N, 1024),)](input, copies, N, num_bins, BLOCK=1024)
    merge[(triton.cdiv(num_bins, 32),)](copies, histogram, num_bins, BLOCK=32)
