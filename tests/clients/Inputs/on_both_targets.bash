#!/usr/bin/env bash
# Usage: on_both_targets.bash EXPECTED IR...
# Runs the IR's function `program` 16 times in a kernel and in a shader, and compares what each prints with EXPECTED.
set -euo pipefail
expected=$1
shift
here=$(dirname "$0")

llspv "$here/kernel.ll" "$@" --target=spirv64 --entry=main -o kernel.spv
spirv-val kernel.spv
run-opencl kernel.spv kernel=main global=16 out:u32:16 | diff "$expected" -

llspv "$here/shader.ll" "$@" --target=spirv1.6-unknown-vulkan1.3-compute -o shader.spv
spirv-val --target-env vulkan1.3 shader.spv
# At lit's width of 256, lavapipe rounds a double's ties wrongly.
LP_NATIVE_VECTOR_WIDTH=128 GALLIVM_PERF=nopt run-vulkan shader.spv entry=main groups=4 0=out:u32:16 | diff "$expected" -
