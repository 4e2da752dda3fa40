"""Checks the capabilities that llspv derives for the modules in a file of cases.

A case is "== NAME: CAPABILITY..." and then assembly: declarations, "--", and code, which go into the file's latest
"== preamble". The module is assembled with no capabilities, and llspv must report exactly the listed ones for it. With
them added, spirv-val must accept the module.
"""

import json
import re
import subprocess
import sys
from pathlib import Path


def assemble(text: str, path: Path) -> None:
    subprocess.run(["spirv-as", "--target-env", "spv1.6", "-", "-o", path], input=text, text=True, check=True)


def arranged(text: str) -> str:
    """Moves each decoration up to the line "; decorations"."""
    decoration = re.compile(r"(?m)^Op(Member)?Decorate.*\n")
    return decoration.sub("", text).replace("; decorations\n", "".join(m[0] for m in decoration.finditer(text)))


def main() -> int:
    cases, module = Path(sys.argv[1]), Path(sys.argv[2])
    preamble, failures = "", 0
    for title, body in re.findall(r"(?ms)^== ([^\n]*)\n(.*?)(?=^== |\Z)", cases.read_text()):
        if title == "preamble":
            preamble = body
            continue
        name, expected = title.split(":")
        declarations, _, code = body.rpartition("--\n")
        text = arranged(preamble.replace("; declarations\n", declarations).replace("; code\n", code))
        assemble(text, module)
        report = json.loads(subprocess.run(["llspv", "--reflect", module], capture_output=True, check=True).stdout)
        capabilities, extensions = (
            {need["name"] for need in report["requirements"] if need["kind"] == kind}
            for kind in ("capability", "extension")
        )
        found = capabilities - {"Shader", "Kernel", "Addresses"}
        if found != set(expected.split()):
            print(f"{name}: found {' '.join(sorted(found))}")
            failures += 1
        header = [f"OpCapability {name}" for name in capabilities]
        header += [f'OpExtension "{name}"' for name in extensions]
        assemble("\n".join([*header, text]), module)
        if subprocess.run(["spirv-val", module], check=False).returncode:
            print(f"{name}: invalid")
            failures += 1
    return failures


if __name__ == "__main__":
    sys.exit(main())
