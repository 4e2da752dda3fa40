#!/bin/bash
# Usage: like_llvm_link.bash FOLDER
# Links the OpenCL programs that FOLDER/programs.conf lists, with llspv and with llvm-link, and compares the results.
# Several programs define one name, so each gives its own symbols a suffix. Every other one stays text.
set -euo pipefail
inputs=()
while read -r name; do
  [ -f "$name.bc" ] || clang --target=spir64 -O2 -w -cl-std=CL1.2 -c -emit-llvm "-I$1" "$1/$name.cl" -o "$name.bc"
  own=$(llvm-dis "$name.bc" -o - | sed -nE 's/^(define [^@]*)?@([A-Za-z0-9_.]+).*/\2/p' | paste -sd'|')
  llvm-dis "$name.bc" -o - | sed -E "s/@($own)([^A-Za-z0-9_.])/@\1_$name\2/g" > "own-$name.ll"
  llvm-as "own-$name.ll"
  if ((${#inputs[@]} % 2)); then inputs+=("own-$name.ll"); else inputs+=("own-$name.bc"); fi
done < <(sed -nE 's/^(\w+)\.cl\s.*/\1/p' "$1/programs.conf")

llspv "${inputs[@]}" --llvm-version=22 -o ours.bc
llvm-link "${inputs[@]}" | llspv --llvm-version=22 -o theirs.bc # which drops the same hints
llvm-diff ours.bc theirs.bc
symbols() { llvm-dis "$1" -o - | grep -E '^(@|define|declare)' | sed -E 's/[#!][0-9]+//g; s/%struct[^ ,)]*/%struct/g' | sort; }
diff <(symbols ours.bc) <(symbols theirs.bc)
llspv "${inputs[@]}" -o ours.spv
spirv-val ours.spv
echo "${#inputs[@]} programs, $(spirv-dis ours.spv | grep -c OpEntryPoint) kernels"
