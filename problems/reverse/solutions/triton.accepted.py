# One program owns both elements of each of its pairs, and loads both before it stores either.
import torch
import triton
import triton.language as tl


@triton.jit
def reverse(x, n, BLOCK: tl.constexpr):
    left = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    right = n - 1 - left
    paired = left < right
    first = tl.load(x + left, mask=paired)
    last = tl.load(x + right, mask=paired)
    # The two sides may be spread differently over the program's threads.
    tl.debug_barrier()
    tl.store(x + left, last, mask=paired)
    tl.store(x + right, first, mask=paired)


def solve(input: torch.Tensor, N: int) -> None:
    reverse[(triton.cdiv(N // 2, 1024),)](input, N, BLOCK=1024)
