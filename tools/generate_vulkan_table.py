#!/usr/bin/env python3
"""Generates src/gen/vulkan.def, which says what a Vulkan host must enable for a module, from Khronos's vk.xml."""

import argparse
import itertools
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree import ElementTree

OUTPUT = Path(__file__).resolve().parent.parent / "src/gen/vulkan.def"
MACROS = ["ENABLE", "FORMAT", "IMPLIES"]

# The features, properties and limits that the specification demands in prose, for no capability. vulkan_rules.c and
# vulkan_limits.c in src/report say when. Members of VkPhysicalDeviceLimits need no row.
RULE_MEMBERS = [
    "fragmentStoresAndAtomics",
    "vertexPipelineStoresAndAtomics",
    "scalarBlockLayout",
    "uniformBufferStandardLayout",
    "shaderSubgroupExtendedTypes",
    "shaderZeroInitializeWorkgroupMemory",
    "maintenance4",
    "shaderMaximalReconvergence",
    "shaderBufferFloat16Atomics",
    "shaderBufferFloat32Atomics",
    "shaderBufferFloat64Atomics",
    "shaderSharedFloat16Atomics",
    "shaderSharedFloat32Atomics",
    "shaderSharedFloat64Atomics",
    "shaderImageFloat32Atomics",
    "workgroupMemoryExplicitLayoutScalarBlockLayout",
    "shaderUniformBufferUnsizedArray",
    "shaderStorageImageReadWithoutFormat",
    "shaderStorageImageWriteWithoutFormat",
    "dynamicRenderingLocalRead",
    "primitiveFragmentShadingRate",
    "shaderSubgroupClock",
    "shaderDeviceClock",
    "shaderSubgroupRotateClustered",
    "shaderSubgroupUniformControlFlow",
    "subgroupBroadcastDynamicId",
    "shaderEarlyAndLateFragmentTests",
    "shaderRelaxedExtendedInstruction",
    "maintenance8",
    "maintenance9",
    "subgroupSizeControl",
    "requiredSubgroupSizeStages",
    "minSubgroupSize",
    "maxSubgroupSize",
    "maxComputeWorkgroupSubgroups",
    "subgroupSupportedStages",
    "subgroupQuadOperationsInAllStages",
    "quadDivergentImplicitLod",
    "shaderSignedZeroInfNanPreserveFloat16",
    "shaderSignedZeroInfNanPreserveFloat32",
    "shaderSignedZeroInfNanPreserveFloat64",
    "denormBehaviorIndependence",
    "roundingModeIndependence",
    "maxVectorComponents",
]

# VkPhysicalDeviceVulkan11Properties came with Vulkan 1.2. Under 1.1 these are in VkPhysicalDeviceSubgroupProperties.
SUBGROUP_PROPERTIES = {
    "subgroupSupportedOperations": "supportedOperations",
    "subgroupSupportedStages": "supportedStages",
    "subgroupQuadOperationsInAllStages": "quadOperationsInAllStages",
}

# What the table "Required Limits" adds to each version's required features.
REQUIRED_PROPERTIES = {
    1: ["VK_SUBGROUP_FEATURE_BASIC_BIT"],
    4: ["shaderSignedZeroInfNanPreserveFloat16", "shaderSignedZeroInfNanPreserveFloat32"],
}


@dataclass(frozen=True)
class Way:
    """One way to meet a need: a version or an extension, and perhaps a feature or a property of it."""

    provider: str
    struct: str = ""
    member: str = ""
    value: str = ""


def with_subgroup_properties(ways: Iterable[Way]) -> Iterator[Way]:
    for way in ways:
        if way.member in SUBGROUP_PROPERTIES:
            if way.provider == "VK_VERSION_1_1":
                yield replace(way, provider="VK_VERSION_1_2")
            yield replace(way, struct="VkPhysicalDeviceSubgroupProperties", member=SUBGROUP_PROPERTIES[way.member])
        else:
            yield way


class Registry:
    def __init__(self, path: Path) -> None:
        self.root = ElementTree.parse(path).getroot()
        structs = self.root.findall("types/type[@category='struct']")
        self.aliases = {s.attrib["name"]: s.attrib["alias"] for s in structs if "alias" in s.attrib}
        self.members = {s.attrib["name"]: {name.text for name in s.findall("member/name")} for s in structs}
        self.extensions = {
            extension.attrib["name"]: extension
            for extension in self.root.findall("extensions/extension")
            if "vulkan" in extension.attrib["supported"].split(",")
        }

    def struct_of_extension(self, extension: str, member: str) -> str | None:
        types = (required.attrib["name"] for required in self.extensions[extension].findall("require/type"))
        names = (name for name in types if name.startswith("VkPhysicalDevice"))
        return next((name for name in names if member in self.members.get(self.aliases.get(name, name), ())), None)

    def with_dependencies(self, extension: str, minor: int) -> list[str] | None:
        """The extension, after the device extensions that it needs on Vulkan 1.minor. None if that is too old."""
        tokens = re.findall(r"\w+|\S", self.extensions[extension].get("depends", "VK_VERSION_1_0"))
        names = self.evaluate(iter(tokens), minor)
        return None if names is None else list(dict.fromkeys([*names, extension]))

    def evaluate(self, tokens: Iterator[str], minor: int) -> list[str] | None:
        """Reads a `depends` expression, where "+" is and and "," is or, as far as its closing bracket."""
        names = self.evaluate_term(tokens, minor)
        while (operator := next(tokens, ")")) != ")":
            more = self.evaluate_term(tokens, minor)
            if operator == ",":
                choices = [choice for choice in (names, more) if choice is not None]
                names = min(choices, key=len) if choices else None
            else:
                names = None if names is None or more is None else names + more
        return names

    def evaluate_term(self, tokens: Iterator[str], minor: int) -> list[str] | None:
        name = next(tokens)
        if name == "(":
            return self.evaluate(tokens, minor)
        versions = [f"VK_VERSION_1_{older}" for older in range(minor + 1)]
        if name not in self.extensions:
            return [] if name in versions else None
        if self.extensions[name].get("type") != "device" or self.extensions[name].get("promotedto") in versions:
            return []
        return self.with_dependencies(name, minor)

    def settings(self, provider: str) -> list[tuple[int, str]]:
        """Each oldest version of Vulkan and the extensions to enable on it, the newest version first."""
        if provider not in self.extensions:
            return [(int(provider[-1]), "")]
        oldest: dict[str, int] = {}
        for minor in reversed(range(5)):
            if names := self.with_dependencies(provider, minor):
                oldest[" ".join(names)] = minor
        return [(minor, names) for names, minor in oldest.items()]

    def ways(self, entry: ElementTree.Element) -> Iterator[Way]:
        for enable in entry.findall("enable"):
            member = enable.get("feature", enable.get("member", ""))
            for provider in enable.get("requires", enable.get("version", enable.get("extension", ""))).split(","):
                struct = enable.get("struct", enable.get("property", ""))
                if provider in self.extensions and member:
                    struct = self.struct_of_extension(provider, member) or struct
                if provider in self.extensions or provider.startswith("VK_VERSION_"):
                    yield Way(provider, struct, member, enable.get("value", ""))

    def ways_to_member(self, member: str) -> Iterator[Way]:
        for minor, kind in itertools.product(range(5), ("Features", "Properties")):
            struct = f"VkPhysicalDeviceVulkan1{minor}{kind}" if minor else f"VkPhysicalDevice{kind}"
            if member in self.members[struct]:
                yield Way(f"VK_VERSION_1_{minor}", struct, member)
        for extension in self.extensions:
            if found := self.struct_of_extension(extension, member):
                yield Way(extension, found, member)

    def rows(self, subject: str, ways: Iterable[Way]) -> Iterator[str]:
        for way in dict.fromkeys(with_subgroup_properties(ways)):
            for minor, extensions in self.settings(way.provider):
                yield f'ENABLE("{subject}", {minor}, "{extensions}", "{way.struct}", "{way.member}", "{way.value}")'

    def enabling_rows(self) -> Iterator[str]:
        for entry in self.root.findall("spirvcapabilities/spirvcapability"):
            yield from self.rows(entry.attrib["name"], self.ways(entry))
        for entry in self.root.findall("spirvextensions/spirvextension"):
            yield from self.rows(entry.attrib["name"], self.ways(entry))
        for member in RULE_MEMBERS:
            yield from self.rows(member, self.ways_to_member(member))
        yield from self.rows("relaxedBlockLayout", [Way("VK_KHR_relaxed_block_layout")])
        yield from self.rows("spirv14", [Way("VK_KHR_spirv_1_4")])

    def required_features(self, minor: int) -> Iterator[str]:
        """Those that a version requires whatever else the device has. One with a comma is a choice."""
        for version in self.root.findall(f"feature[@number='1.{minor}']"):
            if "vulkan" in version.attrib["api"].split(","):
                for required in version.findall("require"):
                    if "depends" not in required.attrib:
                        yield from (feature.attrib["name"] for feature in required.findall("feature"))

    def minimum(self, minor: int, rows: list[str]) -> str:
        features = [name for name in self.required_features(minor) if any(f'"{name}"' in row for row in rows)]
        older = [f"vulkan1.{minor - 1}"] if minor else []
        names = dict.fromkeys([*older, *features, *REQUIRED_PROPERTIES.get(minor, [])])
        return f'IMPLIES("vulkan1.{minor}", "{" ".join(names)}")'

    def lines(self) -> Iterator[str]:
        yield "// Generated by tools/generate_vulkan_table.py from Khronos's vk.xml. Do not edit."
        yield "//"
        yield from (f"// {line}" for line in self.root.findtext("comment", "").splitlines() if line.strip())
        yield "//"
        yield "// ENABLE(capability, extension or member, Vulkan 1.x, extensions, struct, member, value): a way to it."
        yield "// The member is a feature to enable or a property to check. Only a capability's row has a value."
        yield "// FORMAT(SPIR-V's image format, Vulkan's)"
        yield "// IMPLIES(version, names): what every device of that version offers a module."
        yield "// clang-format off"
        for macro in MACROS:
            yield from (f"#ifndef {macro}", f"#define {macro}(...)", "#endif")
        rows = list(self.enabling_rows())
        yield from rows
        yield from (self.minimum(minor, rows) for minor in reversed(range(5)))
        for vulkan_format in self.root.findall("formats/format"):
            for image_format in vulkan_format.findall("spirvimageformat"):
                yield f'FORMAT(SpvImageFormat{image_format.attrib["name"]}, "{vulkan_format.attrib["name"]}")'
        yield from (f"#undef {macro}" for macro in MACROS)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("registry", type=Path, help="share/vulkan/registry/vk.xml of Vulkan-Headers")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if the table is out of date")
    arguments = parser.parse_args()
    text = "\n".join(Registry(arguments.registry).lines()) + "\n"
    if not arguments.check:
        OUTPUT.write_text(text)
    elif not OUTPUT.exists() or OUTPUT.read_text() != text:
        print("src/gen/vulkan.def differs from what the registry gives", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
