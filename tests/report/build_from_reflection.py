"""Builds a pipeline from a reflection alone, and then again without each of its features in turn.

Usage: build_from_reflection.py MODULE.spv REFLECTION.json BUILD-PIPELINE...
"""

import json
import subprocess
import sys


def main(module: str, reflection_path: str, *driver: str) -> None:
    with open(reflection_path, encoding="utf-8") as file:
        reflection = json.load(file)
    [entry_point] = reflection["entry_points"]
    words = [f"entry={entry_point['name']}"]
    words += [f"extension={name}" for name in reflection["device"]["extensions"]]
    words += [f"push={block['size']}" for block in reflection["push_constants"]]
    words += ["binding={set},{binding},{count},{descriptor_type}".format(**item) for item in reflection["bindings"]]
    features = {item["name"]: "feature={struct}::{name}".format(**item) for item in reflection["device"]["features"]}

    def verdict(without: str | None) -> str:
        chosen = [word for name, word in features.items() if name != without]
        ran = subprocess.run([*driver, module, *words, *chosen], capture_output=True, text=True, check=False)
        if ran.returncode == 0:
            return "silent"
        return "complains of it" if without and "validation" in ran.stderr and without in ran.stderr else ran.stderr

    print("with all:", verdict(None))
    for name in sorted(features):
        print(f"without {name}:", verdict(name))


if __name__ == "__main__":
    main(*sys.argv[1:])
