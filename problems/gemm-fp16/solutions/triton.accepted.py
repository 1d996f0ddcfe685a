# tl.dot on halves runs on the tensor cores, and Triton loads the next tiles meanwhile.
import torch
import triton
import triton.language as tl


@triton.autotune(
    configs=[
        triton.Config({"ROWS": 64, "COLS": 64, "STEP": 32}, num_warps=4, num_stages=3),
        triton.Config({"ROWS": 128, "COLS": 128, "STEP": 64}, num_warps=8, num_stages=3),
        triton.Config({"ROWS": 128, "COLS": 256, "STEP": 64}, num_warps=8, num_stages=3),
    ],
    key=["M", "N", "K"],
    restore_value=["c"],
)
@triton.jit(do_not_specialize=["M"])
def gemm(a, b, c, M, N, K, alpha, beta, ROWS: tl.constexpr, COLS: tl.constexpr, STEP: tl.constexpr):
    m = tl.program_id(1) * ROWS + tl.arange(0, ROWS)[:, None]
    n = tl.program_id(0) * COLS + tl.arange(0, COLS)[None, :]
    sums = tl.zeros([ROWS, COLS], tl.float32)
    for start in range(0, K, STEP):
        k = start + tl.arange(0, STEP)
        left = tl.load(a + m * K + k[None, :], mask=(m < M) & (k[None, :] < K), other=0.0)
        right = tl.load(b + k[:, None] * N + n, mask=(k[:, None] < K) & (n < N), other=0.0)
        sums = tl.dot(left, right, sums)
    inside = (m < M) & (n < N)
    old = tl.load(c + m * N + n, mask=inside).to(tl.float32)
    tl.store(c + m * N + n, alpha * sums + beta * old, mask=inside)


def solve(
    A: torch.Tensor,
    B: torch.Tensor,
    C: torch.Tensor,
    M: int,
    N: int,
    K: int,
    alpha: float,
    beta: float,
) -> None:
    def grid(meta):
        return triton.cdiv(N, meta["COLS"]), triton.cdiv(M, meta["ROWS"])

    gemm[grid](A, B, C, M, N, K, alpha, beta)
