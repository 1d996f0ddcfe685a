# tl.sort orders each block. Runs then merge in pairs: a search finds where each element belongs.
import torch
import triton
import triton.language as tl


@triton.jit(do_not_specialize=["n"])
def sort_blocks(x, y, n, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(y + i, tl.sort(tl.load(x + i, mask=i < n, other=3e38)), mask=i < n)


@triton.jit(do_not_specialize=["n", "levels"])
def merge_runs(x, y, n, levels, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    values = tl.load(x + i, mask=i < n)
    run = tl.program_id(0) * BLOCK >> levels
    other = (run ^ 1) << levels
    end = tl.minimum(other + (1 << levels), n)
    ahead = tl.zeros([BLOCK], tl.int32)
    for level in range(levels, -1, -1):
        probe = other + ahead + (1 << level) - 1
        found = tl.load(x + probe, mask=probe < end)
        # Of equal values, those of the first run come first.
        before = (found < values) | ((found == values) & (run % 2 == 1))
        ahead += tl.where((probe < end) & before, 1 << level, 0)
    tl.store(y + i - (run % 2 << levels) + ahead, values, mask=i < n)


def solve(data: torch.Tensor, N: int) -> None:
    grid = (triton.cdiv(N, 256),)
    runs, spare = torch.empty_like(data), torch.empty_like(data)
    sort_blocks[grid](data, runs, N, BLOCK=256, num_warps=1)
    for levels in range(8, (N - 1).bit_length()):
        merge_runs[grid](runs, spare, N, levels, BLOCK=256)
        runs, spare = spare, runs
    data.copy_(runs)
