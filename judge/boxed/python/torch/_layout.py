"""Where a view's elements lie. Nothing here touches memory."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import Any, NamedTuple

from warpjudge.errors import refuse


def sides_of(sizes: Sequence[Any]) -> tuple[int, ...]:
    """Takes both f(2, 3) and f((2, 3))."""
    if len(sizes) == 1 and isinstance(sizes[0], (tuple, list)):
        sizes = sizes[0]
    return tuple(map(operator.index, sizes))


def wrap(index: int, count: int, what: str = "dimension") -> int:
    if not -count <= index < count:
        raise IndexError(f"{what} {index} is out of range, where there are {count}")
    return index % count


class Layout(NamedTuple):
    """Strides and the offset count elements."""

    shape: tuple[int, ...]
    strides: tuple[int, ...]
    offset: int = 0

    @staticmethod
    def dense(shape: Sequence[int], offset: int = 0) -> Layout:
        strides = (math.prod(max(side, 1) for side in shape[i + 1 :]) for i in range(len(shape)))
        return Layout(tuple(shape), tuple(strides), offset)

    @staticmethod
    def of(axes: Sequence[tuple[int, int]], offset: int) -> Layout:
        return Layout(tuple(side for side, _ in axes), tuple(step for _, step in axes), offset)

    @property
    def axes(self) -> list[tuple[int, int]]:
        return list(zip(self.shape, self.strides, strict=True))

    @property
    def is_dense(self) -> bool:
        return 0 in self.shape or all(strides == (1,) for _, strides in runs_of(self))

    def permute(self, order: Sequence[int]) -> Layout:
        order = [wrap(dim, len(self.shape)) for dim in order]
        if sorted(order) != list(range(len(self.shape))):
            raise RuntimeError("permute needs each dimension once")
        return Layout.of([self.axes[dim] for dim in order], self.offset)

    def resolve(self, shape: Sequence[int]) -> tuple[int, ...]:
        """Fills in a side of -1."""
        count = math.prod(self.shape)
        known = math.prod(side for side in shape if side != -1)
        whole = tuple(count // known if side == -1 and known else side for side in shape)
        if math.prod(whole) != count or list(shape).count(-1) > 1 or min(whole, default=0) < 0:
            raise RuntimeError(f"shape '{list(shape)}' is invalid for input of size {count}")
        return whole

    def reshape(self, shape: tuple[int, ...]) -> Layout | None:
        """None where no strides give that shape."""
        if self.is_dense:
            return Layout.dense(shape, self.offset)
        runs = runs_of(self)
        left, step = 1, 1
        strides = []
        for side in reversed(shape):
            if left == 1 and side > 1:
                left, (step,) = runs.pop()
            if left % side:
                return None
            strides.append(step)
            left, step = left // side, step * side
        return Layout(shape, tuple(reversed(strides)), self.offset)

    def expand(self, shape: Sequence[int]) -> Layout:
        axes = [(1, 0)] * (len(shape) - len(self.shape)) + self.axes
        if len(axes) > len(shape) or any(
            side != 1 and wanted not in (-1, side)
            for (side, _), wanted in zip(axes, shape, strict=True)
        ):
            raise RuntimeError(f"a tensor of shape {list(self.shape)} does not fit {list(shape)}")
        return Layout.of(
            [
                axis if wanted in (-1, axis[0]) else (wanted, 0)
                for axis, wanted in zip(axes, shape, strict=True)
            ],
            self.offset,
        )

    def select(self, items: tuple[Any, ...]) -> Layout:
        """Indexes with integers, slices, None and an ellipsis."""
        spare = len(self.shape) - sum(item is not None and item is not ... for item in items)
        if spare < 0:
            raise IndexError(f"too many indices for tensor of dimension {len(self.shape)}")
        rest, axes, offset = self.axes, [], self.offset
        for item in items:
            if item is None:
                axes.append((1, math.prod(rest[0]) if rest else 1))
            elif item is ...:
                axes, rest, spare = axes + rest[:spare], rest[spare:], 0
            elif isinstance(item, slice):
                side, stride = rest.pop(0)
                taken = range(*item.indices(side))
                if taken.step < 0:
                    raise ValueError("step must be greater than zero")
                axes.append((len(taken), stride * taken.step))
                offset += taken.start * stride
            elif isinstance(item, (list, tuple, bool)) or getattr(item, "ndim", 0) > 0:
                raise refuse("indexing by a tensor or a list")
            else:
                side, stride = rest.pop(0)
                offset += wrap(operator.index(item), side, "index") * stride
        return Layout.of(axes + rest, offset)


def runs_of(*layouts: Layout) -> list[tuple[int, tuple[int, ...]]]:
    """The fewest axes that walk layouts of one shape: a side, and its stride in each."""
    runs: list[tuple[int, tuple[int, ...]]] = []
    for dim, side in enumerate(layouts[0].shape):
        strides = tuple(layout.strides[dim] for layout in layouts)
        if runs and runs[-1][1] == tuple(side * stride for stride in strides):
            runs[-1] = (runs[-1][0] * side, strides)
        elif side != 1:
            runs.append((side, strides))
    return runs
