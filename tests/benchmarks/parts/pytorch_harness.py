"""pytorch_harness.py FILE: calls a Triton file's solve under the real PyTorch, as other judges do.

Each line of standard input is a call, as bench_calls prints it. The arrays hold zeros, and nothing
is checked or timed, which can only favour this side.
"""

import importlib
import json
import runpy
import sys
from typing import Any

# A plain import would make mypy take the judge's own small `torch` package for PyTorch.
torch: Any = importlib.import_module("torch")


def value_of(argument: dict[str, Any]) -> Any:
    if "shape" in argument:
        return torch.zeros(
            argument["shape"], dtype=getattr(torch, argument["dtype"]), device="cuda"
        )
    return int(argument["integer"]) if "integer" in argument else float(argument["real"])


def main() -> None:
    solve = runpy.run_path(sys.argv[1])["solve"]
    for line in sys.stdin:
        solve(*map(value_of, json.loads(line)))
        torch.cuda.synchronize()


if __name__ == "__main__":
    main()
