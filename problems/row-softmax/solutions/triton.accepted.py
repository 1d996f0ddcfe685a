# A program holds a whole row in registers, so it reads and writes each element once.
import torch
import triton
import triton.language as tl


@triton.heuristics({"BLOCK": lambda args: max(triton.next_power_of_2(args["cols"]), 256)})
@triton.jit
def softmax(x, y, cols, BLOCK: tl.constexpr):
    c = tl.arange(0, BLOCK)
    row = tl.program_id(0) * cols
    scores = tl.load(x + row + c, mask=c < cols, other=-float("inf"))
    weights = tl.exp(scores - tl.max(scores))
    tl.store(y + row + c, weights / tl.sum(weights), mask=c < cols)


def solve(input: torch.Tensor, output: torch.Tensor, rows: int, cols: int) -> None:
    softmax[(rows,)](input, output, cols, num_warps=4 if cols <= 2048 else 16)
