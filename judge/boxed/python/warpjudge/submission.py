"""Loads the submitted file, and calls its solve."""

import inspect
import linecache
import sys
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import torch

from warpjudge.errors import FILE_NAME, RejectedError, error_at
from warpjudge.host import Json


def _compile() -> CodeType:
    text = Path(FILE_NAME).read_text()
    # Triton reads a kernel's source from here. With no time of change, the entry is never dropped.
    linecache.cache[FILE_NAME] = (len(text), None, text.splitlines(keepends=True), FILE_NAME)
    try:
        return compile(text, FILE_NAME, "exec", dont_inherit=True)
    except SyntaxError as error:
        raise RejectedError(error_at(error.lineno or 0, error.offset or 0, error.msg)) from None
    except (MemoryError, RecursionError):
        raise RejectedError(error_at(0, 0, "an expression is nested too deeply")) from None


def _value_of(argument: Json) -> Any:
    if "shape" in argument:
        shape = [int(side) for side in argument["shape"]]
        return torch.Tensor.at(int(argument["address"]), getattr(torch, argument["dtype"]), shape)
    return int(argument["integer"]) if "integer" in argument else float(argument["real"])


def call_solve(arguments: list[Json]) -> None:
    module = sys.modules["solution"] = ModuleType("solution")
    module.__file__ = FILE_NAME
    exec(_compile(), vars(module))
    solve: Any = vars(module).get("solve")
    values = [_value_of(argument) for argument in arguments]
    try:
        inspect.signature(solve).bind(*values)
    except TypeError:
        names = ", ".join(argument["name"] for argument in arguments)
        line = solve.__code__.co_firstlineno if inspect.isfunction(solve) else 0
        message = f"the file must define solve, with these parameters in this order: {names}"
        raise RejectedError(error_at(line, 0, message)) from None
    solve(*values)
