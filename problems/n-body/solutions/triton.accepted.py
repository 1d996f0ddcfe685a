# A tile pairs a block of bodies with a block of those that pull on them. Padding has no mass.
import torch
import triton
import triton.language as tl


@triton.jit
def coordinate(bodies, index, n, which: tl.constexpr):
    return tl.load(bodies + 4 * index + which, mask=index < n, other=0.0)


@triton.jit(do_not_specialize=["n"])
def accelerate(bodies, output, n, softening, BLOCK: tl.constexpr, STEP: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    x, y, z = coordinate(bodies, i, n, 0), coordinate(bodies, i, n, 1), coordinate(bodies, i, n, 2)
    ax = tl.zeros([STEP, BLOCK], tl.float32)
    ay = tl.zeros([STEP, BLOCK], tl.float32)
    az = tl.zeros([STEP, BLOCK], tl.float32)
    for start in range(0, n, STEP):
        j = start + tl.arange(0, STEP)[:, None]
        dx = coordinate(bodies, j, n, 0) - x[None, :]
        dy = coordinate(bodies, j, n, 1) - y[None, :]
        dz = coordinate(bodies, j, n, 2) - z[None, :]
        near = tl.rsqrt(dx * dx + dy * dy + dz * dz + softening * softening)
        pull = coordinate(bodies, j, n, 3) * near * near * near
        ax += pull * dx
        ay += pull * dy
        az += pull * dz
    tl.store(output + 3 * i, tl.sum(ax, axis=0), mask=i < n)
    tl.store(output + 3 * i + 1, tl.sum(ay, axis=0), mask=i < n)
    tl.store(output + 3 * i + 2, tl.sum(az, axis=0), mask=i < n)


def solve(bodies: torch.Tensor, accelerations: torch.Tensor, N: int, softening: float) -> None:
    accelerate[(triton.cdiv(N, 64),)](bodies, accelerations, N, softening, BLOCK=64, STEP=16)
