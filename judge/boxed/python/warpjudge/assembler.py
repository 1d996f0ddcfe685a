"""Runs ptxas on each kernel's PTX, side by side. The PTX is hostile, and so is what ptxas says."""

import base64
import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from warpjudge.host import Json, die_if_killed

RECORDS_FD = 3
MESSAGE_LETTERS = 400
# Triton has variables only for what it prints and for libdevice's tables.
MOST_VARIABLE_BYTES = 256 << 10


def run(*command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)


def describe_error(said: str, ptx: str) -> Json:
    found = re.search(r"(?:line (\d+); )?(?:error|fatal) *: (.*)", said)
    before = "\n".join(ptx.splitlines()[: int(found[1] or 0) if found else 0])
    lines = re.findall(r"^\t\.loc\t1 (\d{1,6}) ", before, re.MULTILINE)
    words = found[2] if found else "it crashed, perhaps for lack of memory"
    return {
        "line": int(lines[-1]) if lines else 0,
        "column": 0,
        "message": "ptxas: " + words.encode("ascii", "replace").decode()[:MESSAGE_LETTERS],
        "skippable": True,
    }


def assemble(job: Json, number: int) -> Json:
    kernel = job["kernels"][number]
    ptx, cubin = Path(f"{number}.ptx"), Path(f"{number}.cubin")
    ptx.write_text(kernel["ptx"])
    tools = Path(job["tools"])
    done = run(
        *(str(tools / "ptxas"), "-v", "-lineinfo", f"--gpu-name={job['architecture']}"),
        *(f"--fmad={'true' if kernel['fuses'] else 'false'}", str(ptx), "-o", str(cubin)),
    )
    die_if_killed(done.returncode)
    if done.returncode:
        return {"error": describe_error(done.stderr, kernel["ptx"])}
    if any(
        int(size) > MOST_VARIABLE_BYTES for size in re.findall(r"(\d+) bytes gmem", done.stderr)
    ):
        return {"error": describe_error("error: its global variables are too large", "")}
    record = {"resources": done.stderr, "cubin": base64.b64encode(cubin.read_bytes()).decode()}
    if job["lists"] and (tools / "nvdisasm").exists():
        listed = run(str(tools / "nvdisasm"), "--print-code", "--print-line-info", str(cubin))
        record["sass"] = listed.stdout
    return record


def main(job: Json) -> None:
    with ThreadPoolExecutor(job["workers"]) as pool, open(RECORDS_FD, "w") as records:
        for record in pool.map(lambda number: assemble(job, number), range(len(job["kernels"]))):
            print(json.dumps(record), file=records)
