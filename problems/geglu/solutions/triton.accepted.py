# The two halves of the input are views of it. libdevice's erfc is accurate where 1 + erf is not.
import torch
import triton
import triton.language as tl
from triton.language.extra import libdevice


@triton.jit
def geglu(values, gates, output, n, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    value = tl.load(values + i, mask=i < n)
    gate = tl.load(gates + i, mask=i < n)
    gelu = 0.5 * gate * libdevice.erfc(-0.7071067811865476 * gate)
    tl.store(output + i, value * gelu, mask=i < n)


def solve(input: torch.Tensor, output: torch.Tensor, N: int) -> None:
    values, gates = input.chunk(2)
    geglu[(triton.cdiv(N // 2, 1024),)](values, gates, output, N // 2, BLOCK=1024)
