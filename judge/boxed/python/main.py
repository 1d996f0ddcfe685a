"""Starts one of the three Python programs that run in boxes: `main.py ROLE TRITON_FOLDER`.

rehearsal   calls solve without a device, and compiles the kernels that it launches to PTX
assembler   runs ptxas on that PTX, in a box that no submitted Python has run in
runner      calls solve for a round, and sends its launches through the relay

Each reads its orders from job.json. docs/internals/triton.md describes how they work together.
"""

import importlib
import json
import sys
from pathlib import Path


def main() -> None:
    role, triton_folder = sys.argv[1:]
    if role != "assembler":
        # Only Triton is taken from its folder, so that a file runs the same on every judge.
        sys.path.append(triton_folder)
        importlib.import_module("triton")
        sys.path.remove(triton_folder)
    importlib.import_module(f"warpjudge.{role}").main(json.loads(Path("job.json").read_bytes()))


main()
