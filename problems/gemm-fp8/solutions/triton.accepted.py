# Tensor descriptors take care of the edges. Each step's product is added in full precision.
import torch
import triton
import triton.language as tl
from triton.tools.tensor_descriptor import TensorDescriptor


@triton.jit(do_not_specialize=["M", "N"])
def gemm(a, b, scale_a, scale_b, c, M, N, K, TILE: tl.constexpr, STEP: tl.constexpr):
    top, left = tl.program_id(1) * TILE, tl.program_id(0) * TILE
    sums = tl.zeros([TILE, TILE], tl.float32)
    for k in range(0, K, STEP):
        sums = tl.dot(a.load([top, k]), b.load([left, k]).T, sums, max_num_imprecise_acc=STEP)
    m = top + tl.arange(0, TILE)[:, None]
    n = left + tl.arange(0, TILE)[None, :]
    sums *= tl.load(scale_a + m, mask=m < M) * tl.load(scale_b + n, mask=n < N)
    tl.store(c + m * N + n, sums, mask=(m < M) & (n < N))


def solve(
    A: torch.Tensor,
    B: torch.Tensor,
    scale_A: torch.Tensor,
    scale_B: torch.Tensor,
    C: torch.Tensor,
    M: int,
    N: int,
    K: int,
) -> None:
    a, b = (TensorDescriptor.from_tensor(matrix, [64, 32]) for matrix in (A, B))
    grid = (triton.cdiv(N, 64), triton.cdiv(M, 64))
    gemm[grid](a, b, scale_A, scale_B, C, M, N, K, TILE=64, STEP=32)
