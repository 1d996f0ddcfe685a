# A fixed number of programs stride through the vectors, and each reduces only once, at its end.
import torch
import triton
import triton.language as tl


@triton.jit
def dot(a, b, result, n, BLOCK: tl.constexpr):
    sums = tl.zeros([BLOCK], tl.float32)
    for start in range(tl.program_id(0) * BLOCK, n, tl.num_programs(0) * BLOCK):
        i = start + tl.arange(0, BLOCK)
        sums += tl.load(a + i, mask=i < n, other=0.0) * tl.load(b + i, mask=i < n, other=0.0)
    tl.atomic_add(result, tl.sum(sums), sem="relaxed")


def solve(A: torch.Tensor, B: torch.Tensor, result: torch.Tensor, N: int) -> None:
    resident = 16 * torch.cuda.get_device_properties(A.device).multi_processor_count
    dot[(min(triton.cdiv(N, 1024), resident),)](A, B, result, N, BLOCK=1024)
