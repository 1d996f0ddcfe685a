# Four masked loads give the interior its neighbours, and a fifth gives the border its own value.
import torch
import triton
import triton.language as tl


@triton.jit(do_not_specialize=["rows"])
def sweep(x, y, rows, cols, ROWS: tl.constexpr, COLS: tl.constexpr):
    r = tl.program_id(1) * ROWS + tl.arange(0, ROWS)[:, None]
    c = tl.program_id(0) * COLS + tl.arange(0, COLS)[None, :]
    inside = (r < rows) & (c < cols)
    interior = (r > 0) & (r < rows - 1) & (c > 0) & (c < cols - 1)
    cell = x + r * cols + c
    vertical = tl.load(cell - cols, mask=interior) + tl.load(cell + cols, mask=interior)
    across = tl.load(cell - 1, mask=interior) + tl.load(cell + 1, mask=interior)
    border = tl.load(cell, mask=inside & ~interior)
    tl.store(y + r * cols + c, tl.where(interior, 0.25 * (vertical + across), border), mask=inside)


def solve(input: torch.Tensor, output: torch.Tensor, rows: int, cols: int) -> None:
    sweep[(triton.cdiv(cols, 64), triton.cdiv(rows, 8))](input, output, rows, cols, ROWS=8, COLS=64)
