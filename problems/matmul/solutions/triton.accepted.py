# Each program owns a tile of C. tl.dot would round floats to TF32 unless it is told not to.
import torch
import triton
import triton.language as tl


@triton.jit(do_not_specialize=["rows"])
def matmul(a, b, c, rows, inner, cols, TILE: tl.constexpr, STEP: tl.constexpr):
    r = tl.program_id(1) * TILE + tl.arange(0, TILE)[:, None]
    col = tl.program_id(0) * TILE + tl.arange(0, TILE)[None, :]
    sums = tl.zeros([TILE, TILE], tl.float32)
    for start in range(0, inner, STEP):
        k = start + tl.arange(0, STEP)
        left = tl.load(
            a + r * inner + k[None, :], mask=(r < rows) & (k[None, :] < inner), other=0.0
        )
        right = tl.load(
            b + k[:, None] * cols + col, mask=(k[:, None] < inner) & (col < cols), other=0.0
        )
        sums = tl.dot(left, right, sums, input_precision="ieee")
    tl.store(c + r * cols + col, sums, mask=(r < rows) & (col < cols))


def solve(A: torch.Tensor, B: torch.Tensor, C: torch.Tensor, M: int, N: int, K: int) -> None:
    matmul[(triton.cdiv(K, 64), triton.cdiv(M, 64))](A, B, C, M, N, K, TILE=64, STEP=16)
