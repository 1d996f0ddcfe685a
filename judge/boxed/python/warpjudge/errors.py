"""Puts exceptions into words, at a line of the submitted file."""

import ast
import json
import linecache
import re
import traceback

from triton.compiler.errors import CompilationError, CompileTimeAssertionFailure

from warpjudge.host import Json

FILE_NAME = "solution.py"
MESSAGE_LETTERS = 500


class UnsupportedError(AttributeError):
    """Something that PyTorch has and our torch lacks. hasattr takes it for absence."""


class RejectedError(Exception):
    """The file, or one of its kernels, does not compile."""

    def __init__(self, error: Json) -> None:
        super().__init__(error["message"])
        self.error = error


def refuse(name: str) -> UnsupportedError:
    return UnsupportedError(
        f"Your code uses {name}, which this judge does not serve. Its torch only allocates, views, "
        "indexes, fills and copies tensors: compute in a Triton kernel, or read one number with "
        "item()."
    )


def error_at(line: int, column: int, message: str, *, skippable: bool = False) -> Json:
    """An autotuner passes over a config whose error is `skippable`."""
    plain = " ".join(message.encode("ascii", "replace").decode().split())
    plain = plain[:MESSAGE_LETTERS]
    while len(json.dumps(plain)) > MESSAGE_LETTERS:
        plain = plain[:-1]
    return {
        "line": line,
        "column": column,
        "message": plain,
        "skippable": skippable,
    }


def _place_of(error: CompilationError) -> tuple[int, int] | None:
    """Triton counts lines from a function's `def`, and does not say which file that is in."""
    lines = linecache.getlines(FILE_NAME)
    text = [line.strip() for line in (error.src or "").splitlines()]
    for node in ast.walk(ast.parse("".join(lines))):
        if isinstance(node, ast.FunctionDef) and text:
            first = node.lineno - 1
            if [line.strip() for line in lines[first : first + len(text)]] == text:
                return (
                    first + getattr(error.node, "lineno", 1),
                    node.col_offset + getattr(error.node, "col_offset", 0) + 1,
                )
    return None


def _without_repr(message: str) -> str:
    """Triton often gives the repr of an exception: NameError('x is not defined')."""
    found = re.fullmatch(r"\w+\((['\"].*['\"])\)", message, re.DOTALL)
    try:
        return str(ast.literal_eval(found[1])) if found else message
    except (SyntaxError, ValueError):
        return message


def describe_compile_error(error: BaseException, kernel_line: int) -> Json:
    """The innermost cause has the words, and the innermost in the file has the place."""
    place = (kernel_line, 0)
    message = ""
    skippable = False
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, CompilationError):
            place = _place_of(cause) or place
            message = _without_repr(cause.error_message or message)
        else:
            message = str(cause) or message or type(cause).__name__
        if isinstance(cause, CompileTimeAssertionFailure):
            skippable = True
            message = f"static_assert failed. {cause.error_message or ''}"
        cause = cause.__cause__
    if message.startswith("'int' object has no attribute"):
        message += ". Triton makes an argument of 1 a constant; tl.cast(n, dtype) takes either"
    return error_at(*place, message, skippable=skippable)


def own_frames(error: BaseException) -> list[traceback.FrameSummary]:
    frames = traceback.extract_tb(error.__traceback__)
    return [frame for frame in frames if frame.filename == FILE_NAME]


def _verdict_and_message(error: BaseException) -> tuple[str, str]:
    if isinstance(error, RejectedError):
        return "compile_error", str(error)
    if isinstance(error, UnsupportedError):
        return "unsupported", str(error)
    if isinstance(error, ModuleNotFoundError):
        return "unsupported", (
            f"Your code imports {error.name}, which this judge does not have. It has triton, a "
            "small torch, and Python's standard library."
        )
    if isinstance(error, MemoryError):
        return "memory_limit", ""
    if isinstance(error, SystemExit):
        return "runtime_error", f"Your code called exit({error.code!r}), where solve must return."
    message = f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, OSError):
        message += ". Submitted code has no files, network or other processes."
    return "runtime_error", message


def describe_failure(error: BaseException) -> Json:
    """The verdict for an exception that solve let out."""
    verdict, message = _verdict_and_message(error)
    frames = own_frames(error)
    line = error.error["line"] if isinstance(error, RejectedError) else 0
    line = line or (frames[-1].lineno if frames else 0)
    return {"verdict": verdict, **error_at(line or 0, 0, message)}
