# A program takes a few samples, each a row of its tile, and adds their share of the mean.
import torch
import triton
import triton.language as tl


@triton.jit(do_not_specialize=["samples"])
def cross_entropy(logits, labels, loss, samples, classes, ROWS: tl.constexpr, COLS: tl.constexpr):
    r = tl.program_id(0) * ROWS + tl.arange(0, ROWS)
    c = tl.arange(0, COLS)[None, :]
    row = tl.minimum(r, samples - 1)
    scores = tl.load(logits + row[:, None] * classes + c, mask=c < classes, other=-float("inf"))
    most = tl.max(scores, axis=1)
    spread = tl.log(tl.sum(tl.exp(scores - most[:, None]), axis=1))
    right = tl.load(logits + row * classes + tl.load(labels + row))
    losses = tl.where(r < samples, most - right + spread, 0.0)
    tl.atomic_add(loss, tl.sum(losses) / samples, sem="relaxed")


def solve(
    logits: torch.Tensor, true_labels: torch.Tensor, loss: torch.Tensor, N: int, C: int
) -> None:
    cols = 64 if C <= 64 else 1024
    rows = 4096 // cols
    cross_entropy[(triton.cdiv(N, rows),)](logits, true_labels, loss, N, C, ROWS=rows, COLS=cols)
