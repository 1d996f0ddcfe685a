# One kernel adds up the squares, in double precision between blocks, and a second scales.
import torch
import triton
import triton.language as tl


@triton.jit
def add_squares(x, total, n, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    values = tl.load(x + i, mask=i < n, other=0.0)
    tl.atomic_add(total, tl.sum(values * values).to(tl.float64), sem="relaxed")


@triton.jit
def scale(x, y, total, gamma, beta, n, eps, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    factor = gamma * tl.rsqrt(tl.load(total).to(tl.float32) / n + eps)
    tl.store(y + i, tl.load(x + i, mask=i < n) * factor + beta, mask=i < n)


def solve(
    input: torch.Tensor, gamma: float, beta: float, output: torch.Tensor, N: int, eps: float
) -> None:
    total = torch.zeros(1, dtype=torch.float64, device=input.device)
    grid = (triton.cdiv(N, 2048),)
    add_squares[grid](input, total, N, BLOCK=2048)
    scale[grid](input, output, total, gamma, beta, N, eps, BLOCK=2048)
