#!/usr/bin/env bash
# Usage: libclc.bash TOOLS
# Compiles each library of libclc, and validates it. SPIR-V goes back to IR first, and the intrinsics of the bitcode's
# own targets become imports.
set -euo pipefail

count=0
for library in "$1"/libclc-*/usr/lib/clc/*.{spv,bc}; do
  [ ! -L "$library" ] || continue
  echo "$library"
  case $library in
  *.spv)
    llspv "$library" -o back.bc
    opt -passes=verify -disable-output back.bc 2>/dev/null
    llspv back.bc -o library.spv
    ;;
  */nvptx-* | *-r600-*) llspv "$library" --target=spirv32 --allow-unknown-intrinsics -o library.spv ;;
  *) llspv "$library" --target=spirv64 --allow-unknown-intrinsics -o library.spv ;;
  esac
  spirv-val library.spv
  count=$((count + 1))
done
echo "$count valid"
