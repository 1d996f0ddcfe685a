# vector-add, with four configs: one that cannot compile, one that is very slow, and two others.
import triton
import triton.language as tl


@triton.autotune(
    configs=[triton.Config({"SPINS": spins}) for spins in (-1, 200000, 1, 100000)], key=["n"]
)
@triton.jit
def add(a, b, c, n, SPINS: tl.constexpr):
    tl.static_assert(SPINS > 0)
    i = tl.program_id(0) * 128 + tl.arange(0, 128)
    total = tl.load(a + i, mask=i < n) + tl.load(b + i, mask=i < n)
    waste = total
    for _ in range(SPINS):
        waste = waste * 0.5 + 1.0
    tl.store(c + i, tl.where(waste == 12345.678, waste, total), mask=i < n)


def solve(A, B, C, N):
    add[(triton.cdiv(N, 128),)](A, B, C, N)
    print("chose", add.best_config.kwargs["SPINS"])
