"""Measures what a module costs the driver: the CPU time to build it, and to run it."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

PROGRAMS = ("mandelbrot", "matrix_product", "gravity", "histogram", "bisection")
SIZE = 4096
REPEATS = 15


@dataclass(frozen=True)
class DriverCost:
    build: float
    run: float


def launch(is_vulkan: bool, module: Path, rounds: int) -> list[str]:
    buffers = [f"in:f32:1..{SIZE}", f"in:f32:0*{SIZE}", f"in:u32:{rounds}"]
    if is_vulkan:
        return [
            str(module),
            "entry=main",
            f"groups={SIZE // 64}",
            *(f"{i}={b}" for i, b in enumerate(buffers)),
            "clock",
        ]
    return [str(module), "kernel=run", f"global={SIZE}", "local=64", *buffers, "clock"]


def measure_on_driver(
    runners: Path, tools: Path, is_vulkan: bool, modules: list[Path], work: int = 0, repeats: int = REPEATS
) -> list[DriverCost]:
    """The modules take turns in one process, and each keeps its least time. A launch with no work costs the build."""
    environment = os.environ | {
        "OCL_ICD_VENDORS": str(tools / "intel/etc/OpenCL/vendors"),
        "VK_DRIVER_FILES": str(next((tools / "vulkan/share/vulkan/icd.d").glob("lvp_icd*.json"))),
        "MESA_SHADER_CACHE_DISABLE": "true",
        "LP_NUM_THREADS": "1",
        "DPCPP_CPU_NUM_CUS": "1",
    }
    runner = [str(runners / "run-vulkan"), "--no-validation"] if is_vulkan else [str(runners / "run-opencl")]
    work = work or (300 if is_vulkan else 2000)  # enough to stand out from the build; lavapipe cuts longer loops short
    turn = [word for module in modules for rounds in (0, work) for word in launch(is_vulkan, module, rounds)]
    printed = subprocess.check_output([*runner, *turn * repeats], env=environment, text=True)
    times = [float(time) for time in re.findall(r"^clock: (\S+)", printed, re.MULTILINE)]
    least = [min(times[i :: 2 * len(modules)]) for i in range(2 * len(modules))]
    return [DriverCost(idle, busy - idle) for idle, busy in zip(least[::2], least[1::2], strict=True)]
