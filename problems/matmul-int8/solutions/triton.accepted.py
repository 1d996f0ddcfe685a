# The tensor cores multiply the raw bytes, and sums of rows and columns put the zero points back.
import torch
import triton
import triton.language as tl
from triton.language.extra import libdevice


@triton.jit(do_not_specialize=["M", "zero_a", "zero_b", "zero_c"])
def matmul(a, b, c, M, N, K, scale: tl.float64, zero_a, zero_b, zero_c, TILE: tl.constexpr):
    m = tl.program_id(1) * TILE + tl.arange(0, TILE)[:, None]
    n = tl.program_id(0) * TILE + tl.arange(0, TILE)[None, :]
    sums = tl.zeros([TILE, TILE], tl.int32)
    row_sums = tl.zeros([TILE], tl.int32)
    col_sums = tl.zeros([TILE], tl.int32)
    for start in range(0, K, 32):
        k = start + tl.arange(0, 32)
        left = tl.load(a + m * K + k[None, :], mask=(m < M) & (k[None, :] < K), other=0)
        right = tl.load(b + k[:, None] * N + n, mask=(k[:, None] < K) & (n < N), other=0)
        sums = tl.dot(left, right, sums, out_dtype=tl.int32)
        row_sums += tl.sum(left.to(tl.int32), axis=1)
        col_sums += tl.sum(right.to(tl.int32), axis=0)
    sums += K * zero_a * zero_b - zero_b * row_sums[:, None] - zero_a * col_sums[None, :]
    rounded = libdevice.rint(sums.to(tl.float32) * scale.to(tl.float32)) + zero_c
    tl.store(c + m * N + n, tl.clamp(rounded, -128.0, 127.0).to(tl.int8), mask=(m < M) & (n < N))


def solve(
    A: torch.Tensor,
    B: torch.Tensor,
    C: torch.Tensor,
    M: int,
    N: int,
    K: int,
    scale_A: float,
    scale_B: float,
    scale_C: float,
    zero_point_A: int,
    zero_point_B: int,
    zero_point_C: int,
) -> None:
    grid = (triton.cdiv(N, 64), triton.cdiv(M, 64))
    zeros = (zero_point_A, zero_point_B, zero_point_C)
    matmul[grid](A, B, C, M, N, K, scale_A * scale_B / scale_C, *zeros, TILE=64)
