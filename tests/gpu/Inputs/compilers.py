"""Intel's and AMD's GPU compilers, which need no GPU. Each builds a SPIR-V module, and gives its code's size."""

from __future__ import annotations

import json
import os
import re
import resource
import subprocess
from collections.abc import Mapping
from pathlib import Path

SECONDS, BYTES = 300, 2 << 30  # the most that a tool may take
LIBRARIES = "usr/lib/x86_64-linux-gnu"
UNBOUNDED_ARRAY_SIZE = 16


class Failure(Exception):
    pass


def run(*command: str | Path, environment: Mapping[str, str] | None = None) -> str:
    try:
        done = subprocess.run(
            command,
            env={**os.environ, **(environment or {})},
            capture_output=True,
            text=True,
            errors="replace",
            timeout=SECONDS,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (BYTES, BYTES)),
        )
    except subprocess.TimeoutExpired:
        raise Failure(f"{Path(command[0]).name} timed out") from None
    if done.returncode != 0:
        message = " ".join((done.stderr + done.stdout).split())[:400]
        raise Failure(f"{Path(command[0]).name} exits with {done.returncode}: {message}")
    return done.stdout + done.stderr


def build_for_intel(tools: Path, module: Path) -> int:
    """Tiger Lake has no doubles, so the compiler is told to emulate them."""
    root, binary = tools / "intel-gpu", module.with_suffix(".gen")
    environment = {"LD_LIBRARY_PATH": str(root / LIBRARIES), "IGC_EnableDPEmulation": "1"}
    flags = ["-spirv_input", "-device", "tgllp", "-output_no_suffix", "-out_dir", binary.parent, "-output", binary.name]
    run(root / "usr/bin/ocloc", "compile", "-file", module, *flags, environment=environment)
    return binary.stat().st_size


def build_for_amd(tools: Path, module: Path) -> int:
    """Builds a pipeline for each compute shader, with the layout that llspv's reflection gives."""
    libraries, manifest = tools / "amd-gpu" / LIBRARIES, module.with_name("radv.json")
    driver = {"api_version": "1.3.0", "library_path": str(libraries / "libvulkan_radeon.so")}
    manifest.write_text(json.dumps({"file_format_version": "1.0.0", "ICD": driver}))
    environment = {
        "VK_DRIVER_FILES": str(manifest),
        "LD_LIBRARY_PATH": str(libraries),
        "RADV_FORCE_FAMILY": "navi21",
        "RADV_DEBUG": "shaderstats,nocache",
    }
    reflection = json.loads(run("llspv", "--reflect", module, "-o", "-"))
    words = [f"push={block['size']}" for block in reflection["push_constants"]]
    for item in reflection["bindings"]:
        count = item["count"] or UNBOUNDED_ARRAY_SIZE
        words.append(f"binding={item['set']},{item['binding']},{count},{item['descriptor_type']}")
    size = 0
    for entry in reflection["entry_points"]:
        if entry["model"] == "GLCompute":
            command = ["build-pipeline", module, "unchecked", f"entry={entry['name']}", *words]
            if not (found := re.search(r"Code size: (\d+)", run(*command, environment=environment))):
                raise Failure(f"RADV made no code for {entry['name']}")
            size += int(found[1])
    return size
