# Three strided loads take the channels of a block of pixels.
import torch
import triton
import triton.language as tl


@triton.jit
def to_grey(image, grey, pixels, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = i < pixels
    red = tl.load(image + 3 * i, mask=inside)
    green = tl.load(image + 3 * i + 1, mask=inside)
    blue = tl.load(image + 3 * i + 2, mask=inside)
    tl.store(grey + i, 0.299 * red + 0.587 * green + 0.114 * blue, mask=inside)


def solve(input: torch.Tensor, output: torch.Tensor, width: int, height: int) -> None:
    to_grey[(triton.cdiv(width * height, 512),)](input, output, width * height, BLOCK=512)
