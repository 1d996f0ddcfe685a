# Sum each block, scan those sums in the same way, and scan each block from where it starts.
import torch
import triton
import triton.language as tl

BLOCK = tl.constexpr(1024)


@triton.jit
def sum_blocks(x, sums, n):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(sums + tl.program_id(0), tl.sum(tl.load(x + i, mask=i < n, other=0.0)))


@triton.jit
def scan_blocks(x, y, ends, n):
    block = tl.program_id(0)
    i = block * BLOCK + tl.arange(0, BLOCK)
    start = tl.load(ends + block - 1, mask=block > 0, other=0.0)
    tl.store(y + i, start + tl.cumsum(tl.load(x + i, mask=i < n, other=0.0)), mask=i < n)


def solve(input: torch.Tensor, output: torch.Tensor, N: int) -> None:
    blocks = triton.cdiv(N, BLOCK.value)
    sums, ends = input.new_empty(blocks), input.new_empty(blocks)
    if blocks > 1:
        sum_blocks[(blocks,)](input, sums, N)
        solve(sums, ends, blocks)
    scan_blocks[(blocks,)](input, output, ends, N)
