# Each program sums a tile of outputs, one tap of the filter at a time. The cache does the rest.
import torch
import triton
import triton.language as tl


@triton.jit(do_not_specialize=["rows", "cols", "high", "wide"])
def convolve(image, taps, output, rows, cols, high, wide, ROWS: tl.constexpr, COLS: tl.constexpr):
    r = tl.program_id(1) * ROWS + tl.arange(0, ROWS)[:, None]
    c = tl.program_id(0) * COLS + tl.arange(0, COLS)[None, :]
    inside = (r < rows) & (c < cols)
    pitch = cols + wide - 1
    sums = tl.zeros([ROWS, COLS], tl.float32)
    for i in range(high):
        for j in range(wide):
            pixels = tl.load(image + (r + i) * pitch + c + j, mask=inside, other=0.0)
            sums += pixels * tl.load(taps + i * wide + j)
    tl.store(output + r * cols + c, sums, mask=inside)


def solve(
    input: torch.Tensor,
    kernel: torch.Tensor,
    output: torch.Tensor,
    input_rows: int,
    input_cols: int,
    kernel_rows: int,
    kernel_cols: int,
) -> None:
    rows, cols = output.shape
    grid = (triton.cdiv(cols, 32), triton.cdiv(rows, 16))
    convolve[grid](input, kernel, output, rows, cols, kernel_rows, kernel_cols, ROWS=16, COLS=32)
