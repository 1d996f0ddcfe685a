# Two steps h -> a h + x make one such step, so tl.associative_scan can do a block of them at once.
import torch
import triton
import triton.language as tl


@triton.jit
def compose(first_a, first_x, second_a, second_x):
    return first_a * second_a, first_x * second_a + second_x


@triton.jit
def recur(a, x, h, length, BLOCK: tl.constexpr):
    row = tl.program_id(0) * length
    state = 0.0
    for start in range(0, length, BLOCK):
        t = start + tl.arange(0, BLOCK)
        keep = tl.load(a + row + t, mask=t < length, other=1.0)
        new = tl.load(x + row + t, mask=t < length, other=0.0)
        keep, new = tl.associative_scan((keep, new), 0, compose)
        states = keep * state + new
        tl.store(h + row + t, states, mask=t < length)
        state = tl.sum(tl.where(t == start + BLOCK - 1, states, 0.0))


def solve(a: torch.Tensor, x: torch.Tensor, h: torch.Tensor, B: int, L: int) -> None:
    recur[(B,)](a, x, h, L, BLOCK=1024, num_warps=8)
