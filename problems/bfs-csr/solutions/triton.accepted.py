# A launch for each level. A vertex joins the queue once, and item() tells the host how many have.
import torch
import triton
import triton.language as tl


@triton.jit(do_not_specialize=["first", "last", "level"])
def expand(
    offsets,
    targets,
    distances,
    queue,
    size,
    first,
    last,
    level,
    ROWS: tl.constexpr,
    STEP: tl.constexpr,
):
    place = first + tl.program_id(0) * ROWS + tl.arange(0, ROWS)
    vertex = tl.load(queue + place, mask=place < last)
    begin = tl.load(offsets + vertex, mask=place < last, other=0)
    end = tl.load(offsets + vertex + 1, mask=place < last, other=0)
    for step in range(0, tl.max(end - begin), STEP):
        edge = begin[:, None] + step + tl.arange(0, STEP)[None, :]
        inside = edge < end[:, None]
        target = tl.load(targets + edge, mask=inside)
        unseen = inside & (tl.load(distances + target, mask=inside) < 0)
        # Only one of those that find it unseen gets the -1 back.
        won = unseen & (tl.atomic_xchg(distances + target, level, mask=unseen, sem="relaxed") < 0)
        slot = tl.atomic_add(size + tl.zeros_like(edge), 1, mask=won, sem="relaxed")
        tl.store(queue + slot, target, mask=won)


def solve(
    offsets: torch.Tensor,
    targets: torch.Tensor,
    distances: torch.Tensor,
    V: int,
    E: int,
    source: int,
) -> None:
    distances.fill_(-1)
    distances[source] = 0
    queue = torch.empty_like(distances)
    queue[0] = source
    size = distances.new_ones(1)
    first, last, level = 0, 1, 1
    while first < last:
        grid = (triton.cdiv(last - first, 8),)
        expand[grid](offsets, targets, distances, queue, size, first, last, level, ROWS=8, STEP=16)
        first, last, level = last, size.item(), level + 1
