# A view makes each pixel one 32-bit word, in which 255 - x is a flip of the colours' bits.
import torch
import triton
import triton.language as tl


@triton.jit
def invert(pixels, n, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(pixels + i, tl.load(pixels + i, mask=i < n) ^ 0x00FFFFFF, mask=i < n)


def solve(image: torch.Tensor, width: int, height: int) -> None:
    pixels = image.view(torch.int32)
    invert[(triton.cdiv(pixels.numel(), 1024),)](pixels, pixels.numel(), BLOCK=1024)
