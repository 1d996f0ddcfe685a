# Each block gives its maximum and its sum. One program joins those, and a last pass divides.
import torch
import triton
import triton.language as tl


@triton.jit
def summarise(x, maxima, sums, n, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    scores = tl.load(x + i, mask=i < n, other=-float("inf"))
    most = tl.max(scores)
    tl.store(maxima + tl.program_id(0), most)
    tl.store(sums + tl.program_id(0), tl.sum(tl.exp(scores - most)))


@triton.jit(do_not_specialize=["blocks"])
def join(maxima, sums, whole, blocks, BLOCK: tl.constexpr):
    most = -float("inf")
    total = 0.0
    for start in range(0, blocks, BLOCK):
        i = start + tl.arange(0, BLOCK)
        each = tl.load(maxima + i, mask=i < blocks, other=-float("inf"))
        higher = tl.maximum(most, tl.max(each))
        parts = tl.load(sums + i, mask=i < blocks, other=0.0) * tl.exp(each - higher)
        total = total * tl.exp(most - higher) + tl.sum(parts)
        most = higher
    tl.store(whole, most)
    tl.store(whole + 1, total)


@triton.jit
def divide(x, y, whole, n, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    weights = tl.exp(tl.load(x + i, mask=i < n) - tl.load(whole))
    tl.store(y + i, weights / tl.load(whole + 1), mask=i < n)


def solve(input: torch.Tensor, output: torch.Tensor, N: int) -> None:
    blocks = triton.cdiv(N, 2048)
    maxima, sums, whole = input.new_empty(blocks), input.new_empty(blocks), input.new_empty(2)
    summarise[(blocks,)](input, maxima, sums, N, BLOCK=2048)
    join[(1,)](maxima, sums, whole, blocks, BLOCK=1024)
    divide[(blocks,)](input, output, whole, N, BLOCK=2048)
