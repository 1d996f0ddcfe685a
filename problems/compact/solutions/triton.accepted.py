# Count what each block keeps, scan the counts, and scatter each block from its own offset.
import torch
import triton
import triton.language as tl

BLOCK = tl.constexpr(1024)


@triton.jit
def count(x, counts, n):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    kept = tl.load(x + i, mask=i < n, other=0.0) > 0
    tl.store(counts + tl.program_id(0), tl.sum(kept.to(tl.int32)))


@triton.jit(do_not_specialize=["blocks"])
def scan(counts, offsets, blocks):
    before = 0
    for start in range(0, blocks, BLOCK):
        i = start + tl.arange(0, BLOCK)
        each = tl.load(counts + i, mask=i < blocks, other=0)
        tl.store(offsets + i, before + tl.cumsum(each) - each, mask=i < blocks)
        before += tl.sum(each)


@triton.jit
def scatter(x, offsets, out, n):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    values = tl.load(x + i, mask=i < n, other=0.0)
    places = tl.load(offsets + tl.program_id(0)) + tl.cumsum((values > 0).to(tl.int32)) - 1
    tl.store(out + places, values, mask=values > 0)


def solve(A: torch.Tensor, N: int, out: torch.Tensor) -> None:
    blocks = triton.cdiv(N, BLOCK.value)
    counts = torch.empty(blocks, dtype=torch.int32, device=A.device)
    offsets = torch.empty_like(counts)
    count[(blocks,)](A, counts, N)
    scan[(1,)](counts, offsets, blocks)
    scatter[(blocks,)](A, offsets, out, N)
