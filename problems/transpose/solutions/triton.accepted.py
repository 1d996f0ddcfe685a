# Each program moves a tile. Triton passes it through shared memory, so that both sides coalesce.
import torch
import triton
import triton.language as tl


@triton.jit
def transpose(x, y, rows, cols, TILE: tl.constexpr):
    r = tl.program_id(1) * TILE + tl.arange(0, TILE)[:, None]
    c = tl.program_id(0) * TILE + tl.arange(0, TILE)[None, :]
    inside = (r < rows) & (c < cols)
    tl.store(y + c * rows + r, tl.load(x + r * cols + c, mask=inside), mask=inside)


def solve(input: torch.Tensor, output: torch.Tensor, rows: int, cols: int) -> None:
    transpose[(triton.cdiv(cols, 32), triton.cdiv(rows, 32))](input, output, rows, cols, TILE=32)
