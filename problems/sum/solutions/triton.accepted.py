# Each program sums its block, and adds the result to the total with one atomic.
import torch
import triton
import triton.language as tl


@triton.jit
def total(x, output, n, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.atomic_add(output, tl.sum(tl.load(x + i, mask=i < n, other=0.0)), sem="relaxed")


def solve(input: torch.Tensor, output: torch.Tensor, N: int) -> None:
    total[(triton.cdiv(N, 4096),)](input, output, N, BLOCK=4096, num_warps=8)
