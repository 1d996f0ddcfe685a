# Sum each block, let one program scan those sums, and scan each block from where it starts.
import torch
import triton
import triton.language as tl

BLOCK = tl.constexpr(1024)


@triton.jit
def sum_blocks(x, sums, n):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(sums + tl.program_id(0), tl.sum(tl.load(x + i, mask=i < n, other=0.0)))


@triton.jit(do_not_specialize=["blocks"])
def scan_sums(sums, ends, blocks):
    before = 0.0
    for start in range(0, blocks, BLOCK):
        i = start + tl.arange(0, BLOCK)
        each = tl.load(sums + i, mask=i < blocks, other=0.0)
        tl.store(ends + i, before + tl.cumsum(each), mask=i < blocks)
        before += tl.sum(each)


@triton.jit
def scan_blocks(x, y, ends, n):
    block = tl.program_id(0)
    i = block * BLOCK + tl.arange(0, BLOCK)
    start = tl.load(ends + block - 1, mask=block > 0, other=0.0)
    tl.store(y + i, start + tl.cumsum(tl.load(x + i, mask=i < n, other=0.0)), mask=i < n)


def solve(input: torch.Tensor, output: torch.Tensor, N: int) -> None:
    blocks = triton.cdiv(N, BLOCK.value)
    sums, ends = input.new_empty(blocks), input.new_empty(blocks)
    sum_blocks[(blocks,)](input, sums, N)
    scan_sums[(1,)](sums, ends, blocks)
    scan_blocks[(blocks,)](input, output, ends, N)
