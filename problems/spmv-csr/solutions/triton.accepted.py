# A program takes a few rows, and walks along them together until the longest has ended.
import torch
import triton
import triton.language as tl


@triton.jit(do_not_specialize=["rows"])
def spmv(offsets, columns, values, x, y, rows, ROWS: tl.constexpr, STEP: tl.constexpr):
    r = tl.program_id(0) * ROWS + tl.arange(0, ROWS)
    begin = tl.load(offsets + r, mask=r < rows, other=0)
    end = tl.load(offsets + r + 1, mask=r < rows, other=0)
    sums = tl.zeros([ROWS, STEP], tl.float32)
    for step in range(0, tl.max(end - begin), STEP):
        entry = begin[:, None] + step + tl.arange(0, STEP)[None, :]
        inside = entry < end[:, None]
        factors = tl.load(x + tl.load(columns + entry, mask=inside), mask=inside, other=0.0)
        sums += tl.load(values + entry, mask=inside, other=0.0) * factors
    tl.store(y + r, tl.sum(sums, axis=1), mask=r < rows)


def solve(
    row_offsets: torch.Tensor,
    columns: torch.Tensor,
    values: torch.Tensor,
    x: torch.Tensor,
    y: torch.Tensor,
    M: int,
    N: int,
    nnz: int,
) -> None:
    spmv[(triton.cdiv(M, 8),)](row_offsets, columns, values, x, y, M, ROWS=8, STEP=16, num_warps=1)
