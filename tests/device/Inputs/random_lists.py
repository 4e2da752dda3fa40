"""Compiles modules for random lists of features, and checks that none needs more than its list.

Usage: random_lists.py ROOT SEED LISTS PATH...

A PATH is a module, or a folder of tests whose .ll files and parts are taken. Those that do not compile for any device
are skipped. For each of the others, and each of LISTS lists:

- If it compiles, it is valid, the list has all that --reflect names, and the table allows each declaration.
- If it does not, the error says what the device lacks, and the list does lack that.
"""

import json
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

NEWEST_SPIRV = {"1.0": "1.0", "1.1": "1.3", "1.2": "1.5", "1.3": "1.6", "1.4": "1.6"}
OP_MEMORY_MODEL = 14
INDEPENDENCE = "VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_"


class Table:
    def __init__(self, root: Path) -> None:
        vulkan = (root / "src/gen/vulkan.def").read_text()
        opencl = (root / "src/spirv/opencl_host.def").read_text()
        self.ways: dict[str, dict[str, list[tuple[int, set[str]]]]] = {"vulkan": {}, "opencl": {}}
        for subject, minor, extensions, member, value in re.findall(
            r'^ENABLE\("(.*)", (\d), "(.*)", ".*", "(.*)", "(.*)"\)', vulkan, re.MULTILINE
        ):
            name = value if value.startswith("VK_SUBGROUP") else member
            self.ways["vulkan"].setdefault(subject, []).append((int(minor), {*extensions.split(), *name.split()}))
        for subject, extensions, feature in re.findall(r'^OPENCL\("(.*)", "(.*)", "(.*)"\)', opencl, re.MULTILINE):
            self.ways["opencl"].setdefault(subject, []).append((0, {*extensions.split(), *feature.split()}))

    def names(self, environment: str) -> list[str]:
        names = {name for ways in self.ways[environment].values() for _, way in ways for name in way}
        return sorted(name for name in names if not re.search("Stages$|Independence$|^m(ax|in)", name))


def random_list(table: Table, environment: str, chance: random.Random) -> set[str]:
    share = chance.choice([0.1, 0.5, 0.8, 0.95])
    names = table.names(environment)
    if environment == "opencl":
        return {name for name in names if chance.random() < share} | {f"SPIR-V_1.{chance.randrange(7)}"}
    names += [
        f"{stages}Stages=VK_SHADER_STAGE_{stage}_BIT"
        for stages in ("subgroupSupported", "requiredSubgroupSize")
        for stage in ("COMPUTE", "FRAGMENT", "VERTEX")
    ]
    names += ["subgroupQuadOperationsInAllStages"]
    chosen = {name for name in names if chance.random() < share}
    for control in ("denormBehavior", "roundingMode"):
        chosen.add(f"{control}Independence={INDEPENDENCE}{chance.choice(['NONE', '32_BIT_ONLY', 'ALL'])}")
    return chosen | {f"VK_VERSION_1_{chance.randrange(5)}"}


def run(command: list[str], given: bytes) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(command, input=given, capture_output=True, check=False)


def addressing_model(module: bytes) -> int:
    """0 for a shader, 1 for 32-bit addresses and 2 for 64."""
    words, at = memoryview(module).cast("I"), 5
    while words[at] & 0xFFFF != OP_MEMORY_MODEL:
        at += words[at] >> 16
    return words[at + 1]


def needs_of(reflection: dict) -> set[str]:
    device = reflection["device"]
    needs = {*device["extensions"], *(feature["name"] for feature in device["features"])}
    for item in device["properties"]:
        name = re.sub("^supported", "subgroupSupported", re.sub("^quadOp", "subgroupQuadOp", item["name"]))
        if item["value"].startswith("VK_SUBGROUP"):
            needs.add(item["value"])
        elif item["value"].startswith("VK_"):
            needs.add(name if item["value"] == "VK_TRUE" else f"{name}={item['value']}")
    return needs


def faults_of(table: Table, module: bytes, reflection: dict, listed: set[str]) -> list[str]:
    environment = reflection["environment"]
    if environment == "opencl":
        listed = listed | {"__opencl_c_int64"} if addressing_model(module) == 2 else listed
        [newest], minor, validator = [name[-3:] for name in listed if name.startswith("SPIR-V_")], 0, []
    else:
        [minor] = [int(name[-1]) for name in listed if name.startswith("VK_VERSION_")]
        newest = "1.4" if minor == 1 and "VK_KHR_spirv_1_4" in listed else NEWEST_SPIRV[f"1.{minor}"]
        version = reflection["vulkan_version"]
        validator = ["--target-env", f"vulkan{version}" + "spv1.4" * (version == "1.1" and newest == "1.4")]
        validator += ["--scalar-block-layout"] * ("scalarBlockLayout" in listed)
        validator += ["--uniform-buffer-standard-layout"] * ("uniformBufferStandardLayout" in listed)
        validator += ["--relax-block-layout"] * ("VK_KHR_relaxed_block_layout" in listed)
        validator += ["--allow-offset-texture-operand"] * ("maintenance8" in listed)
        validator += ["--allow-localsizeid"] * ("maintenance4" in listed)
    faults = [f"needs {name}" for name in sorted(needs_of(reflection) - listed)]
    if reflection["spirv_version"] > newest or reflection.get("vulkan_version", "") > f"1.{minor}":
        faults.append("is too new")
    for limit in reflection["device"].get("limits", []):
        if "one_of" in limit and not any(f"{limit['name']}={value}" in listed for value in limit["one_of"]):
            faults.append(f"needs {limit['name']}")
    for need in reflection["requirements"]:
        ways = table.ways[environment].get(need["name"])
        if ways and not any(first <= minor and names <= listed for first, names in ways) and need["kind"] != "feature":
            faults.append(f"declares {need['name']}")
    is_library = any(need["name"] == "Linkage" for need in reflection["requirements"])
    verdict = run(["spirv-val", *([] if is_library else validator)], module)
    is_beyond_validator = "cl_khr_mipmap_image_writes" in reflection["device"]["extensions"]
    return faults + [verdict.stderr.decode()[:400]] * (verdict.returncode != 0 and not is_beyond_validator)


def judge(table: Table, source: bytes, listed: set[str], tally: Counter[str]) -> list[str]:
    command = ["llspv", "-", "-o", "-", f"--device-features={','.join(sorted(listed))}"]
    compiled = run(command, source)
    if compiled.returncode == 0:
        tally["compiled"] += 1
        return faults_of(table, compiled.stdout, json.loads(run([*command, "--reflect"], source).stdout), listed)
    error = compiled.stderr.decode(errors="replace").splitlines()[0]
    lacks = re.search(r" needs (.*), which the device lacks", error)
    tally[f"refused: {lacks[1] if lacks else error.split('error: ')[-1]}"] += 1
    if compiled.returncode != 1 or "internal error" in error or not lacks:
        return [error]
    return [error] * bool(listed & set(re.split(" and | or ", lacks[1])))


def sources_of(path: Path) -> list[tuple[str, bytes]]:
    if path.is_file():
        return [(str(path), path.read_bytes())]
    sources = []
    for test in sorted([*path.glob("*.ll"), *path.glob("*.test")]):
        first, *rest = re.split(rb"(?m)^(?:;|#|//)--- (.*)\n", test.read_bytes())
        parts = zip(rest[::2], rest[1::2], strict=True) if rest else [(test.suffix.encode(), first)]
        sources += [(f"{test} {name.decode()}", text) for name, text in parts if name.endswith(b".ll")]
    return sources


def main(root: str, seed: str, list_count: str, *paths: str) -> int:
    table, chance, tally, status = Table(Path(root)), random.Random(seed), Counter[str](), 0
    for name, source in (source for path in paths for source in sources_of(Path(path))):
        plain = run(["llspv", "-", "-o", "-"], source)
        if plain.returncode != 0 or not plain.stdout:
            continue
        environment = "opencl" if addressing_model(plain.stdout) in (1, 2) else "vulkan"
        for _ in range(int(list_count)):
            listed = random_list(table, environment, chance)
            if faults := judge(table, source, listed, tally):
                print(f"FAULT: {name}: {'; '.join(faults)}\n  with {','.join(sorted(listed))}")
                status = 1
    for outcome, count in tally.most_common():
        print(count, outcome)
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
