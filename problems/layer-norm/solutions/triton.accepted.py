# A program holds a row in registers, and finds its mean and then its variance from there.
import torch
import triton
import triton.language as tl


@triton.jit
def normalise(x, weight, bias, y, cols, eps, BLOCK: tl.constexpr):
    c = tl.arange(0, BLOCK)
    inside = c < cols
    row = tl.program_id(0) * cols
    values = tl.load(x + row + c, mask=inside, other=0.0)
    centred = tl.where(inside, values - tl.sum(values) / cols, 0.0)
    scaled = centred * tl.rsqrt(tl.sum(centred * centred) / cols + eps)
    shifted = scaled * tl.load(weight + c, mask=inside) + tl.load(bias + c, mask=inside)
    tl.store(y + row + c, shifted, mask=inside)


def solve(
    input: torch.Tensor,
    weight: torch.Tensor,
    bias: torch.Tensor,
    output: torch.Tensor,
    N: int,
    C: int,
    eps: float,
) -> None:
    normalise[(N,)](input, weight, bias, output, C, eps, BLOCK=max(triton.next_power_of_2(C), 256))
