"""Intel's and AMD's GPU compilers, which need no GPU. Each builds SPIR-V modules, and describes their kernels' code.

AMD's needs llspv and build-pipeline on the path.
"""

import json
import os
import re
import resource
import struct
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

SECONDS, BYTES = 300, 2 << 30  # the most that a tool may take
LIBRARIES = "usr/lib/x86_64-linux-gnu"
UNBOUNDED_ARRAY_SIZE = 16
PIPELINES_AT_ONCE = 200
INTEL_REGISTER_BYTES = 128 * 32  # a thread has these, and the work-items that it runs share them


class Failure(Exception):
    def __init__(self, message: str, printed: str = "") -> None:
        super().__init__(message)
        self.printed = printed


@dataclass(frozen=True)
class Code:
    instructions: int
    registers: int  # of 32 bits, for each work-item
    spills: int  # the number of registers


Built = dict[str, Code] | Failure  # a module's code, by kernel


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
    printed = done.stdout + done.stderr
    if done.returncode != 0:
        raise Failure(
            f"{Path(command[0]).name} exits with {done.returncode}: {' '.join(printed.split())[-400:]}", printed
        )
    return printed


def elf_sections(file: bytes) -> dict[str, bytes]:
    table, entry_size, count, names = struct.unpack_from("<Q10xHHH", file, 0x28)
    entries = [struct.unpack_from("<I20xQQ", file, table + i * entry_size) for i in range(count)]
    strings = file[entries[names][1] :]
    return {strings[name : strings.index(0, name)].decode(): file[at : at + size] for name, at, size in entries}


def count_intel_instructions(code: bytes) -> int:
    """An instruction has 16 bytes, or 8 if its bit 29 says that it is compacted. Zeros pad the end."""
    at = count = 0
    while at < len(code):
        word = int.from_bytes(code[at : at + 4], "little")
        count += word & 0x7F != 0
        at += 8 if word >> 29 & 1 else 16
    return count


def build_one_for_intel(tools: Path, module: Path) -> Built:
    """Tiger Lake has no doubles, so the compiler is told to emulate them.

    It gives each thread as many work-items as fit in its registers: 32, 16 or 8.
    """
    root = tools / "intel-gpu"
    environment = {"LD_LIBRARY_PATH": str(root / LIBRARIES), "IGC_EnableDPEmulation": "1"}
    with tempfile.TemporaryDirectory() as folder:
        flags = ["-spirv_input", "-device", "tgllp", "--format", "zebin", "-output_no_suffix", "-output", "code"]
        try:
            log = run(
                root / "usr/bin/ocloc", "compile", "-file", module, *flags, "-out_dir", folder, environment=environment
            )
        except Failure as failure:
            return failure
        sections = elf_sections(Path(folder, "code").read_bytes())
    spills = dict(re.findall(r"kernel (\S+) +compiled SIMD.* spilled around (\d+)", log))
    widths = re.findall(
        r"(?s)- name: +(\S+)\s+(?:user_attributes:.*?)?execution_env:.*?simd_size: +(\d+)",
        sections[".ze_info"].decode(),
    )
    return {
        name: Code(
            count_intel_instructions(sections[f".text.{name}"]),
            INTEL_REGISTER_BYTES // 4 // int(width),
            int(spills.get(name, 0)),
        )
        for name, width in widths
        if f".text.{name}" in sections  # not a function that is called through a pointer
    }


def build_for_intel(tools: Path, modules: Sequence[Path]) -> list[Built]:
    return [build_one_for_intel(tools, module) for module in modules]


def compute_pipelines(module: Path) -> Iterator[tuple[str, list[str]]]:
    """The name of each compute shader, and its words for build-pipeline, with the layout that reflection gives."""
    reflection = json.loads(
        subprocess.check_output(["llspv", "--reflect", module, "-o", "-"], stderr=subprocess.DEVNULL)
    )
    layout = [f"push={block['size']}" for block in reflection["push_constants"]]
    for item in reflection["bindings"]:
        count = item["count"] or UNBOUNDED_ARRAY_SIZE
        layout.append(f"binding={item['set']},{item['binding']},{count},{item['descriptor_type']}")
    for entry in reflection["entry_points"]:
        if entry["model"] == "GLCompute":
            yield entry["name"], [str(module), "unchecked", f"entry={entry['name']}", *layout]


def run_radv(tools: Path, pipelines: Sequence[list[str]]) -> Iterator[Code | Failure]:
    """Gives the code of each pipeline, up to the first that fails."""
    libraries = tools / "amd-gpu" / LIBRARIES
    driver = {"api_version": "1.3.0", "library_path": str(libraries / "libvulkan_radeon.so")}
    with tempfile.TemporaryDirectory() as folder:
        manifest = Path(folder, "radv.json")
        manifest.write_text(json.dumps({"file_format_version": "1.0.0", "ICD": driver}))
        environment = {
            "VK_DRIVER_FILES": str(manifest),
            "LD_LIBRARY_PATH": str(libraries),
            "RADV_FORCE_FAMILY": "navi21",
            "RADV_DEBUG": "shaderstats,nocache",
        }
        failure = Failure("RADV made no code")
        try:
            printed = run("build-pipeline", *(word for words in pipelines for word in words), environment=environment)
        except Failure as raised:
            failure, printed = raised, raised.printed
    reports = printed.split("*** SHADER STATS ***")[1:]
    for report in reports:
        figures = {name: int(number) for name, number in re.findall(r"^([\w -]+): (\d+)$", report, re.MULTILINE)}
        yield Code(figures["Instructions"], figures["VGPRs"], figures["Spilled SGPRs"] + figures["Spilled VGPRs"])
    if len(reports) < len(pipelines):
        yield failure


def build_for_amd(tools: Path, modules: Sequence[Path]) -> list[Built]:
    """One process builds many modules, since opening the device takes longer than most shaders do."""
    entries = [(i, name, words) for i, module in enumerate(modules) for name, words in compute_pipelines(module)]
    results: list[Code | Failure] = []
    while len(results) < len(entries):
        results += run_radv(tools, [words for _, _, words in entries[len(results) :][:PIPELINES_AT_ONCE]])
    built: list[Built] = [{} for _ in modules]
    for (i, name, _), result in zip(entries, results, strict=True):
        if isinstance(codes := built[i], dict):
            built[i] = result if isinstance(result, Failure) else codes | {name: result}
    return built
