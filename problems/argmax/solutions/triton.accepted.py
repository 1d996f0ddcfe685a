# Each lane keeps the best score that it has seen in the row, and where. One reduction ends it.
import torch
import triton
import triton.language as tl


@triton.jit
def argmax(logits, indices, cols, BLOCK: tl.constexpr):
    row = logits + tl.program_id(0) * cols
    best = tl.full([BLOCK], -float("inf"), tl.float32)
    where = tl.zeros([BLOCK], tl.int32)
    for start in range(0, cols, BLOCK):
        c = start + tl.arange(0, BLOCK)
        scores = tl.load(row + c, mask=c < cols, other=-float("inf"))
        where = tl.where(scores > best, c, where)
        best = tl.maximum(best, scores)
    tl.store(indices + tl.program_id(0), tl.max(tl.where(best == tl.max(best), where, 0)))


def solve(logits: torch.Tensor, indices: torch.Tensor, rows: int, cols: int) -> None:
    argmax[(rows,)](logits, indices, cols, BLOCK=2048, num_warps=8)
